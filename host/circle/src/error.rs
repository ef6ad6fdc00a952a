//! Why a world cannot be converted.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::prose::printable;

/// A mistake, and any others that were found after it.
#[derive(Debug)]
pub struct Error {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub problem: String,
    pub others: Vec<Error>,
}

impl Error {
    pub(crate) fn about(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.into(), line: None, problem: problem.to_string(), others: Vec::new() }
    }

    /// Fails with all of them, if there are any.
    pub(crate) fn unless_none(mistakes: Vec<Self>) -> Result<(), Self> {
        let mut mistakes = mistakes.into_iter();
        mistakes.next().map_or(Ok(()), |first| Err(Self { others: mistakes.collect(), ..first }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", printable(&self.path.to_string_lossy()), self.problem)?;
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}

impl std::error::Error for Error {}
