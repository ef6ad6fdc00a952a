//! What could not be carried over as it was.

use std::collections::BTreeMap;

use crate::{Error, prose::printable};

/// The things concerned, under a sentence about what became of them.
#[derive(Default)]
pub struct Report {
    listed: BTreeMap<String, Vec<String>>,
    assumed: Vec<String>,
    /// What could not be stepped over. The reading goes on, so that all of it is told at once.
    pub(crate) mistakes: Vec<Error>,
}

impl Report {
    /// Where the whole list is, in the pack's folder.
    pub const FILE: &str = "not-imported.txt";

    pub fn note(&mut self, what: impl Into<String>, thing: impl Into<String>) {
        self.listed.entry(printable(&what.into())).or_default().push(thing.into());
    }

    /// Records a guess, in a sentence that says how to overrule it.
    pub(crate) fn assume(&mut self, sentence: impl Into<String>) {
        self.assumed.push(printable(&sentence.into()));
    }

    pub fn assumptions(&self) -> &[String] {
        &self.assumed
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.listed.iter().map(|(what, things)| (what.as_str(), things.as_slice()))
    }

    pub(crate) fn text(&self) -> String {
        let mut text =
            String::from("What has no equivalent in this game, or was changed to fit.\n");
        if !self.assumed.is_empty() {
            text += "\nAssumed\n";
            text.extend(self.assumed.iter().map(|it| format!("  {it}\n")));
        }
        for (what, things) in self.entries() {
            text += &format!("\n{what} ({})\n", things.len());
            text.extend(things.iter().map(|it| format!("  {}\n", printable(it))));
        }
        text
    }
}
