//! A message that is put into a language only where it is shown.

use std::{fmt, sync::LazyLock};

use mudhost_language::{Catalogue, Locales};
use mudhost_text::{MessageValue, Text};

pub(crate) static ENGLISH: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::of_host(Locales::default()));

/// It displays in English, for the staff.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Refusal {
    id: &'static str,
    arguments: Vec<(&'static str, MessageValue)>,
}

impl Refusal {
    pub fn text(&self, catalogue: &Catalogue) -> Text {
        catalogue.text(self.id, &self.arguments)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text(&ENGLISH).fmt(f)
    }
}

/// Stands for the catalogue in `text!`, which then makes a [`Refusal`].
pub(crate) struct AnyLanguage;

impl AnyLanguage {
    pub fn text(self, id: &'static str, arguments: &[(&'static str, MessageValue)]) -> Refusal {
        Refusal { id, arguments: arguments.into() }
    }
}
