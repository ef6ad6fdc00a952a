//! Scripts, compiled. A program is plain bytes, which any thread's interpreter can load.

use std::{fmt, sync::Arc};

use mlua::chunk::Compiler;
use mudhost_model::SourceFile;
use serde::{Deserialize, Serialize};

use crate::lexer::{self, ITERATE};

/// All that a waiting script needs to be compiled again. The world keeps it.
#[derive(Serialize, Deserialize)]
pub struct Source {
    pub files: Vec<SourceFile>,
    /// The full name and the version of each type that it declares.
    pub versions: Vec<(String, u32)>,
}

pub struct Program {
    pub hash: String,
    pub source: Source,
    /// For each file.
    pub bytecode: Arc<[Vec<u8>]>,
    /// Whether its runs must keep a record.
    pub may_wait: bool,
}

#[derive(Debug)]
pub struct Mistake {
    pub path: String,
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.message)
    }
}

impl Mistake {
    /// At the first use of a name.
    pub fn at_name(file: &SourceFile, name: &str, message: String) -> Self {
        let names = lexer::names(&file.text);
        let offset = names.iter().find(|it| it.text == name && !it.is_member).map(|it| it.offset);
        let line = 1 + file.text[..offset.unwrap_or(0)].matches('\n').count();
        Self { path: file.path.clone(), line, message }
    }
}

impl Program {
    pub fn compile(hash: String, source: Source) -> Result<Self, Mistake> {
        let (mut bytecode, mut may_wait) = (Vec::new(), false);
        for file in &source.files {
            let names = lexer::names(&file.text);
            if names.iter().any(|it| it.text == ITERATE) {
                let message = format!("the name `{ITERATE}` is the host's");
                return Err(Mistake::at_name(file, ITERATE, message));
            }
            may_wait |= names.iter().any(|it| !it.is_member && matches!(it.text, "wait" | "ask"));
            let compiled = compile(file, &lexer::with_ordered_loops(&file.text, &names));
            // A message about the author's own text is the clearer.
            bytecode.push(compiled.or_else(|mistake| compile(file, &file.text).and(Err(mistake)))?);
        }
        Ok(Self { hash, source, bytecode: bytecode.into(), may_wait })
    }
}

fn compile(file: &SourceFile, text: &str) -> Result<Vec<u8>, Mistake> {
    let mistake =
        |line, message: &str| Mistake { path: file.path.clone(), line, message: message.into() };
    // The parser would take it for the end of the file.
    if let Some(offset) = text.find('\0') {
        return Err(mistake(1 + text[..offset].matches('\n').count(), "it holds a zero byte"));
    }
    // The compiler would go straight to Luau's own, which can catch a limit.
    let compiler = Compiler::new().set_mutable_globals(["pcall", "xpcall"]);
    compiler.compile(text).map_err(|error| match &error {
        mlua::Error::SyntaxError { message, .. }
            if let Some((line, rest)) = message.split_once(": ") =>
        {
            mistake(line.parse().unwrap_or(1), rest)
        }
        _ => mistake(1, &error.to_string()),
    })
}
