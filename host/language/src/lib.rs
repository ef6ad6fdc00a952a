//! All that players read: each pack's messages, and the host's, in the game's language.

mod built_in;
pub mod files;
mod layers;
pub mod listing;
mod messages;

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;
pub use messages::{Arguments, Messages, OpenKey};
#[doc(hidden)]
pub use mudhost_pack_macros::message_id;
#[doc(hidden)]
pub use mudhost_text::__argument;
use mudhost_text::{Fallback, Text, Words, fold};
pub use mudhost_wire::{LocaleFile, Locales};

/// Stands in the place of a pack, for the server's own messages.
pub const HOST: &str = "host";
/// Likewise for the web client's.
pub const WEB: &str = "web";
pub const ENGLISH: &str = "en";
/// The messages that list what may follow a mark's dot.
const FORM_LISTS: [&str; 2] = ["grammar-cases", "grammar-pronoun-forms"];

/// One of the host's messages, checked as `msg!` checks a pack's: `text!(catalogue, "id", name = value)`.
#[macro_export]
macro_rules! text {
    ($catalogue:expr, $id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $catalogue.text(
            $crate::message_id!(host $id $(, $name)*),
            &[$($crate::__argument!($name $(= $value)?)),*],
        )
    };
}

/// One of the host's messages that lists what a player may type.
#[macro_export]
macro_rules! words {
    ($catalogue:expr, $id:literal) => {
        $catalogue.words($crate::message_id!(host $id))
    };
}

/// The names and texts of the English files inside a pack's library.
pub type Embedded<'a> = Vec<(&'a str, &'a str)>;

#[derive(Default)]
pub struct Catalogue {
    pub locales: Arc<Locales>,
    packs: HashMap<String, Arc<Messages>>,
}

impl Catalogue {
    /// With no pack's messages.
    pub fn of_host(locales: Locales) -> Self {
        Self::new(locales.into(), [], &Self::default())
    }

    /// It shares with `earlier` the packs whose files are the same.
    pub fn new<'a>(
        locales: Arc<Locales>,
        packs: impl IntoIterator<Item = (&'a str, Embedded<'a>)>,
        earlier: &Self,
    ) -> Self {
        // A pack may itself be called `web`, and then adds its messages to the client's.
        let packs = [(HOST, vec![]), (WEB, vec![])].into_iter().chain(packs);
        let packs = packs.map(|(pack, embedded)| {
            let sources = layers::sources(pack, &embedded, &locales);
            let same =
                earlier.packs.get(pack).filter(|it| it.is_made_of(&locales.language, &sources));
            let make = || Messages::new(&locales.language, sources).into();
            (pack.to_string(), same.cloned().unwrap_or_else(make))
        });
        Self { packs: packs.collect(), locales }
    }

    pub fn language(&self) -> &str {
        &self.locales.language
    }

    pub fn pack(&self, name: &str) -> Option<&Messages> {
        self.packs.get(name).map(Arc::as_ref)
    }

    /// `id` is `PACK:KEY`, and stands for itself if there is no such message.
    pub fn text(&self, id: &str, arguments: &Arguments) -> Text {
        let found = id
            .split_once(':')
            .and_then(|(pack, key)| self.pack(pack)?.format(key, arguments, Fallback::IfMissing));
        found.unwrap_or_else(|| id.into())
    }

    /// A list of what players may type. It is empty if there is no such message.
    pub fn words(&self, id: &str) -> Words {
        let list = |fallback| {
            id.split_once(':').and_then(|(pack, key)| self.pack(pack)?.format(key, &[], fallback))
        };
        Words::new(
            list(Fallback::IfMissing).unwrap_or_default(),
            list(Fallback::Always).unwrap_or_default(),
        )
    }

    /// Each file that is not read, and each message that is malformed or unknown.
    pub fn problems(&self) -> Vec<String> {
        let of_packs = self.packs.values().flat_map(|it| &it.problems);
        let mut problems: Vec<_> = self.locales.problems.iter().chain(of_packs).cloned().collect();
        problems.extend(self.unknown_forms());
        problems.sort_by_cached_key(|problem| {
            let mut place = problem.split(':');
            (
                place.next().map(String::from),
                place.next().and_then(|line| line.parse::<usize>().ok()),
                problem.clone(),
            )
        });
        problems
    }

    /// The pack that fills marks in lists the forms that it knows. Any other shows the plain name.
    fn unknown_forms(&self) -> Vec<String> {
        let lists = self
            .packs
            .keys()
            .flat_map(|pack| FORM_LISTS.map(|key| self.words(&format!("{pack}:{key}"))));
        let known: BTreeSet<_> =
            lists.flat_map(|it| Vec::from_iter(it.understood().map(fold))).collect();
        let forms = self.packs.values().flat_map(|it| &it.forms);
        let unknown = forms.filter(|(form, _)| !known.is_empty() && !known.contains(&fold(form)));
        let known = Vec::from_iter(known.iter().cloned()).join(", ");
        unknown.map(|(_, place)| format!("{place}, but the grammar's forms are {known}")).collect()
    }

    /// For each pack that has any, the keys that are shown in English for want of a translation.
    pub fn missing(&self) -> Vec<(&str, Vec<&str>)> {
        let missing = self.packs.iter().map(|(pack, it)| (pack.as_str(), it.missing()));
        let mut missing: Vec<_> = missing.filter(|(_, keys)| !keys.is_empty()).collect();
        missing.sort();
        missing
    }
}

/// `en`, then `de`, then `de-at`: the languages whose files count, the one that wins last.
fn languages_for(language: &str) -> Vec<&str> {
    let wider = language.match_indices('-').map(|(at, _)| &language[..at]);
    let mut languages: Vec<_> = [ENGLISH].into_iter().chain(wider).chain([language]).collect();
    languages.dedup();
    languages
}
