//! What `check` says of the catalogues, beyond what a running game tells its admins.

use std::collections::BTreeSet;

use mudhost_deploy::{FolderScan, Scanner};
use mudhost_language::{Catalogue, ENGLISH};
use mudhost_link::Registry;

pub fn missing(catalogue: &Catalogue) -> Vec<String> {
    let note = |(pack, keys): (&str, Vec<&str>)| {
        let (language, count, keys) = (catalogue.language(), keys.len(), keys.join(" "));
        format!(
            "{pack} has no `{language}` for {count} of its messages, which stay in English: {keys}"
        )
    };
    catalogue.missing().into_iter().map(note).collect()
}

/// The folders of dialects of the game's language, which it does not read.
pub fn unused_dialects(
    scanner: &mut Scanner,
    scan: &FolderScan,
    catalogue: &Catalogue,
) -> Vec<String> {
    let language = catalogue.language();
    let found = scanner.find_locales(ENGLISH, scan.packs.keys()).languages.into_iter();
    let dialects = found.filter(|it| it.starts_with(&format!("{language}-")));
    dialects
        .map(|it| format!("the messages for `{it}` are not used, as game.language is `{language}`"))
        .collect()
}

/// A translator may work in a game of another language.
pub fn in_other_languages(
    scanner: &mut Scanner,
    scan: &FolderScan,
    registry: &Registry,
) -> BTreeSet<String> {
    let mut problems = BTreeSet::new();
    for language in scanner.find_locales(ENGLISH, scan.packs.keys()).languages {
        let locales = scanner.find_locales(&language, scan.packs.keys()).locales;
        let english = registry.packs.iter().map(|pack| (pack.name(), pack.revision.english()));
        let catalogue = Catalogue::new(locales.into(), english, &registry.catalogue);
        problems.extend(catalogue.problems());
        problems.extend(registry.wording_problems(&catalogue));
    }
    problems.retain(|it| !registry.warnings.contains(it));
    problems
}
