//! A script pack's tests.
//!
//! Each runs on a thread of its own, and so in an interpreter of its own. The game's callbacks then
//! have their usual globals and limits, and what they spend is not counted against the test.

mod expect;
mod game;

use std::{
    sync::mpsc::{Receiver, Sender, channel},
    thread,
    time::Duration,
};

use mudhost_model::SourceFile;

use crate::{
    Plain,
    failure::{Answer, Failure},
    machine::{self, Ended, Entry, Limits, Output, Outside, Site, Start},
    program::{Program, Source},
    run::Arguments,
    styles,
};
pub use game::{TestGame, Transaction};

const LIMITS: Limits = Limits { bytes: 256 << 20, time: Duration::from_secs(30), cut_after: None };
/// As much as the world's own thread has.
const STACK_BYTES: usize = 8 << 20;

pub struct Tests {
    pack: String,
    program: Program,
    pub all: Vec<Test>,
}

pub struct Test {
    pub name: String,
    /// Its file and line.
    place: String,
    entry: Entry,
}

/// From a test to the game's thread, which answers each.
enum Message {
    Request(&'static str, Vec<Plain>),
    BeginAttempt,
    EndAttempt { is_kept: bool },
}

impl Tests {
    /// `scripts` are the pack's own, which a test may `require`. The error starts with a file and a line.
    pub fn find(
        pack: &str,
        mut files: Vec<SourceFile>,
        scripts: Vec<SourceFile>,
    ) -> Result<Self, String> {
        let count = files.len();
        files.extend(scripts);
        let program = Program::compile("tests".into(), Source { files, versions: vec![] });
        let program = program.map_err(|mistake| mistake.to_string())?;
        let list = || {
            machine::check(&program).map_err(|mistake| mistake.to_string())?;
            let mut lister = Lister { all: vec![], entry: Entry { file: 0, number: 0 } };
            for (file, source) in program.source.files[..count].iter().enumerate() {
                lister.entry = Entry { file: file as u32, number: 0 };
                let ended = machine::run(&program, Start::Describe { file }, LIMITS, &mut lister);
                verdict(ended, &source.path)?;
            }
            Ok(lister.all)
        };
        let all = beside(list, || {})?;
        Ok(Self { pack: pack.into(), program, all })
    }

    /// `print` is given what the test prints. The error starts with a file and a line.
    pub fn run(&self, test: &Test, game: &mut dyn TestGame, print: fn(&str)) -> Result<(), String> {
        let ((messages, received), (answers, answered)) = (channel(), channel());
        let script = move || {
            let start = Start::Call { entry: test.entry, arguments: &[], output: Output::Nothing };
            let mut tester = Tester { messages, answered, print };
            verdict(machine::run(&self.program, start, LIMITS, &mut tester), &test.place)
        };
        let mut fault = None;
        beside(script, || fault = game::serve(self, game, received, answers))?;
        fault.map_or(Ok(()), |fault| Err(format!("{}: {fault}", test.place)))
    }
}

/// Runs `script` in a new interpreter that has the tests' globals, while this thread does `meanwhile`.
fn beside<T: Send>(
    script: impl FnOnce() -> Result<T, String> + Send,
    meanwhile: impl FnOnce(),
) -> Result<T, String> {
    thread::scope(|scope| {
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            machine::add_test_globals();
            script()
        });
        let started = started.map_err(|error| format!("cannot start a thread: {error}"))?;
        meanwhile();
        started.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// `start` is the place to name if the failure has none.
fn verdict(ended: Ended, start: &str) -> Result<(), String> {
    let Some((failure, place)) = ended.failure else { return Ok(()) };
    let place = place.map_or(start.into(), |it| it.to_string());
    Err(match failure {
        Failure::Refused(words) => format!("{place}: it was refused: {words}"),
        other => format!("{place}: {}", other.message()),
    })
}

struct Lister {
    all: Vec<Test>,
    entry: Entry,
}

impl Outside for Lister {
    fn request(&mut self, request: &'static str, arguments: Vec<Plain>, site: &Site) -> Answer {
        match (request, &arguments[..]) {
            ("print", _) => {}
            ("on_load", [Plain::String(name), Plain::Function]) => {
                self.entry.number += 1;
                let place = site.place().to_string();
                self.all.push(Test { name: name.clone(), place, entry: self.entry });
            }
            _ => return Err(format!("`pack.{request}` belongs in the pack's scripts/").into()),
        }
        Ok(Plain::Nil)
    }
}

struct Tester {
    messages: Sender<Message>,
    answered: Receiver<Answer>,
    print: fn(&str),
}

impl Tester {
    fn send(&self, message: Message) -> Answer {
        let answer = self.messages.send(message).ok().and_then(|()| self.answered.recv().ok());
        answer.unwrap_or_else(|| Err(Failure::Fatal("the game has stopped".into())))
    }
}

impl Outside for Tester {
    fn request(&mut self, name: &'static str, arguments: Vec<Plain>, _: &Site) -> Answer {
        let given = &mut Arguments::new(name, &arguments);
        match name {
            "print" => (self.print)(&styles::without_styles(given.string()?)),
            "expect" => expect::equal(&arguments)?,
            "expect_in" => expect::contained(&arguments)?,
            "wait" | "wait for answer" | "again" => {
                return Err("a test cannot wait; `game:pass` lets time go by".into());
            }
            _ => return self.send(Message::Request(name, arguments)),
        }
        Ok(Plain::Nil)
    }

    fn begin_attempt(&mut self) {
        let _ = self.send(Message::BeginAttempt);
    }

    fn end_attempt(&mut self, is_kept: bool) {
        let _ = self.send(Message::EndAttempt { is_kept });
    }
}
