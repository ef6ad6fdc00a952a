//! An expression apart from any game, for `tests/fuzz`.

use mudhost_model::SourceFile;

use crate::{
    Plain,
    failure::Answer,
    machine::{self, Entry, Output, Outside, Site, Start},
    program::{Program, Source},
    run,
};

struct NoGame;

impl Outside for NoGame {
    fn request(&mut self, _: &'static str, _: Vec<Plain>, _: &Site) -> Answer {
        Err("there is no game".into())
    }
}

/// The value of `expression`, in which `it` is what is given.
pub fn evaluate(expression: &str, given: Plain) -> Result<Plain, String> {
    let text = format!("local _, it = ...; return {expression}");
    let files = vec![SourceFile { path: "expression.luau".into(), text }];
    let program = Program::compile(String::new(), Source { files, versions: vec![] });
    let (entry, arguments) = (Entry { file: 0, number: 0 }, &[given]);
    let start = Start::Call { entry, arguments, output: Output::Returned };
    let ended =
        machine::run(&program.map_err(|it| it.to_string())?, start, run::LOADING, &mut NoGame);
    ended.failure.map_or(Ok(ended.output), |(failure, _)| Err(failure.message().into()))
}
