//! Chooses one wording for each key among a pack's files, and passes over those that cannot work.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::PatternElement;
use mudhost_messages::{Pattern, Uses, Wording, is_mark, parse, uses};
use mudhost_text::is_printable;
use mudhost_wire::{LocaleFile, Locales};

use crate::{ENGLISH, Embedded, OpenKey, built_in, languages_for};

/// The linker reads these by the name of a command, view or action, so English need not have them.
const OPEN_PREFIXES: [&str; 3] = ["command-", "view-", "action-"];
/// Each costs a comparison with every key.
const MOST_HINTS: usize = 50;

/// A pack's files, the one that wins last.
pub fn sources(pack: &str, embedded: &Embedded, locales: &Locales) -> Vec<LocaleFile> {
    let on_disk = locales.files.iter().filter(|file| file.pack == pack);
    let embedded = embedded.iter().map(|&(file, text)| LocaleFile {
        pack: pack.into(),
        language: ENGLISH.into(),
        is_owners: false,
        path: format!("{pack}'s library, in {file}"),
        text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
    });
    let (languages, mut files) = (languages_for(&locales.language), Vec::<LocaleFile>::new());
    for file in built_in::of(pack).chain(embedded).chain(on_disk.cloned()) {
        // Nearly always, the English files are as the library was built with.
        let is_copy = !file.is_owners
            && files.iter().any(|it| (&it.language, &it.text) == (&file.language, &file.text));
        files.extend((!is_copy && languages.contains(&file.language.as_str())).then_some(file));
    }
    files
        .sort_by_key(|file| (languages.iter().position(|it| *it == file.language), file.is_owners));
    files
}

#[derive(Clone)]
pub struct Candidate<'s> {
    pub wording: Wording<'s>,
    pub file: &'s LocaleFile,
}

impl Candidate<'_> {
    /// Whether the pack's author wrote it, in English.
    fn is_original(&self) -> bool {
        self.file.language == ENGLISH && !self.file.is_owners
    }

    fn problem(&self, text: &str) -> String {
        format!("{}:{}: `{}` {text}", self.file.path, self.wording.line, self.wording.key)
    }
}

/// The wordings of each key, the one that wins last.
#[derive(Clone, Default)]
pub struct Layers<'s> {
    keys: BTreeMap<String, Vec<Candidate<'s>>>,
    /// What the pack's code gives each of its messages.
    given: BTreeMap<String, BTreeSet<String>>,
}

/// A wording that has been chosen.
pub struct Chosen<'l, 's> {
    pub candidate: &'l Candidate<'s>,
    pub uses: Uses,
    pub is_original_key: bool,
}

impl<'s> Layers<'s> {
    pub fn read(files: &'s [LocaleFile], problems: &mut BTreeSet<String>) -> Self {
        let mut layers = Self::default();
        for file in files {
            let (wordings, mistakes) = parse(&file.text);
            problems.extend(
                mistakes.iter().map(|it| format!("{}:{}: {}", file.path, it.line, it.text)),
            );
            for wording in wordings {
                let candidate = Candidate { wording, file };
                if is_mark(&candidate.wording.key) {
                    problems
                        .insert(candidate.problem("is the name of a mark, and cannot be reworded"));
                    continue;
                }
                let earlier = layers.keys.entry(candidate.wording.key.clone()).or_default();
                if let Some(twin) = earlier.last().filter(|it| std::ptr::eq(it.file, file)) {
                    problems.insert(twin.problem(&format!(
                        "is given again on line {}; keep one",
                        candidate.wording.line
                    )));
                }
                earlier.push(candidate);
            }
        }
        let original = |key: &str| layers.keys.get(key)?.first().filter(|it| it.is_original());
        let given = layers.keys.keys().filter(|key| !key.starts_with('-')).filter_map(|key| {
            let Wording { pattern, declared, .. } = &original(key)?.wording;
            let mut given =
                uses(pattern, &|key| Some(&original(key)?.wording.pattern)).ok()?.inputs;
            given.extend(declared.iter().cloned());
            // Every sentence that is told has somebody who acts.
            given.extend(given.iter().any(|it| it.starts_with('{')).then(|| "{actor}".into()));
            Some((key.clone(), given))
        });
        layers.given = given.collect();
        layers
    }

    pub fn only_english(&self) -> Self {
        let mut english = self.clone();
        english.keys.values_mut().for_each(|it| it.retain(|it| it.file.language == ENGLISH));
        english
    }

    fn pattern(&self, key: &str) -> Option<&Pattern<'s>> {
        Some(&self.keys.get(key)?.last()?.wording.pattern)
    }

    fn check(&self, key: &str, pattern: &Pattern) -> Result<Uses, String> {
        let uses = uses(pattern, &|key| self.pattern(key))?;
        if let Some(bad) = uses.text.chars().find(|&it| it != '\n' && !is_printable(it)) {
            return Err(format!(
                "has a tab or another control character, U+{:04X}",
                u32::from(bad)
            ));
        }
        let has_marks = uses.keys.iter().any(|it| is_mark(it));
        if has_marks && uses.text.matches('[').count() != uses.text.matches(']').count() {
            return Err("has a verb whose `[` and `]` do not pair up".into());
        }
        let Some(given) = self.given.get(key) else { return Ok(uses) };
        match uses.inputs.difference(given).next() {
            Some(input) if given.is_empty() => Err(format!("uses `{input}`, but is given nothing")),
            Some(input) => Err(format!(
                "uses `{input}`, but is given only {}",
                Vec::from_iter(given.iter().cloned()).join(", ")
            )),
            None => Ok(uses),
        }
    }

    /// Drops each wording that cannot be formatted, so that the one before it is used.
    pub fn drop_malformed(&mut self, problems: &mut BTreeSet<String>) {
        loop {
            let winners = self.keys.values().filter_map(|it| it.last());
            let mut failed: Vec<_> = winners
                .filter_map(|it| {
                    Some((it, self.check(&it.wording.key, &it.wording.pattern).err()?))
                })
                .collect();
            // An original fails with the rewording of a message that it names, and is not to blame.
            if failed.iter().any(|(it, _)| !it.is_original()) {
                failed.retain(|(it, _)| !it.is_original());
            } else if let Some(rewording) =
                failed.iter().find_map(|(it, _)| self.rewording_under(it))
            {
                failed = vec![(rewording, "does not fit a message that names it".into())];
            }
            problems.extend(failed.iter().map(|(it, why)| it.problem(why)));
            let keys: Vec<_> = failed.iter().map(|(it, _)| it.wording.key.clone()).collect();
            if keys.is_empty() {
                return;
            }
            keys.iter().for_each(|key| _ = self.keys.get_mut(key).and_then(Vec::pop));
        }
    }

    fn rewording_under(&self, original: &Candidate) -> Option<&Candidate<'s>> {
        let first = |key: &str| Some(&self.keys.get(key)?.first()?.wording.pattern);
        let named = uses(&original.wording.pattern, &first).ok()?.keys;
        named.iter().filter_map(|key| self.keys.get(key)?.last()).find(|it| !it.is_original())
    }

    /// After [`Self::drop_malformed`], one for each key.
    pub fn chosen(&self) -> Vec<Chosen<'_, 's>> {
        let chosen = self.keys.iter().filter_map(|(key, candidates)| {
            let candidate = candidates.last()?;
            let uses = self.check(key, &candidate.wording.pattern).ok()?;
            Some(Chosen { candidate, uses, is_original_key: self.given.contains_key(key) })
        });
        chosen.collect()
    }

    pub fn open_keys(&self, chosen: &[Chosen]) -> BTreeMap<String, OpenKey> {
        let named: BTreeSet<_> = chosen.iter().flat_map(|it| &it.uses.keys).collect();
        let open = chosen.iter().filter_map(|Chosen { candidate, .. }| {
            let Wording { key, line, .. } = &candidate.wording;
            OPEN_PREFIXES.iter().find(|it| key.starts_with(**it))?;
            let original = self.keys[key].iter().rfind(|it| it.is_original());
            let plain_original = original.and_then(|it| {
                let texts = it.wording.pattern.elements.iter().map(|element| match element {
                    PatternElement::TextElement { value } => Some(*value),
                    PatternElement::Placeable { .. } => None,
                });
                texts.collect()
            });
            let place = format!("{}:{line}", candidate.file.path);
            let (is_named, is_original) = (named.contains(key), original.is_some());
            Some((key.clone(), OpenKey { place, is_named, is_original, plain_original }))
        });
        open.collect()
    }

    /// Each form that a mark asks for, such as `acc`, with what to say if no grammar has it.
    pub fn forms(chosen: &[Chosen]) -> Vec<(String, String)> {
        let reworded = chosen.iter().filter(|it| !it.candidate.is_original());
        let forms = reworded.flat_map(|Chosen { candidate, uses, .. }| {
            let marks = uses.keys.iter().filter(|key| is_mark(key));
            marks.filter_map(|key| {
                Some((
                    key.split_once('.')?.1.into(),
                    candidate.problem(&format!("has `{{{key}}}`")),
                ))
            })
        });
        forms.collect()
    }

    /// A language may add messages of its own, as long as others name them.
    pub fn unknown(&self, chosen: &[Chosen]) -> Vec<String> {
        let named: BTreeSet<_> = chosen.iter().flat_map(|it| &it.uses.keys).collect();
        let unknown =
            chosen.iter().filter(|it| !it.is_original_key).map(|it| it.candidate).filter(|it| {
                let key = &it.wording.key;
                // A pack of data may be written in one language alone.
                let is_packs_own =
                    self.given.is_empty() && self.keys[key].iter().any(|it| !it.file.is_owners);
                !(is_packs_own
                    || named.contains(key)
                    || key.starts_with('-')
                    || OPEN_PREFIXES.iter().any(|it| key.starts_with(it)))
            });
        let describe = |(index, it): (usize, &Candidate)| {
            let distances = self
                .given
                .keys()
                .take_while(|_| index < MOST_HINTS)
                .map(|key| (strsim::osa_distance(key, &it.wording.key), key));
            let near = distances.min().filter(|(distance, _)| *distance <= 2);
            let elsewhere = "; `mudhost messages` says which file each belongs in".into();
            let hint = near.map_or(elsewhere, |(_, key)| format!("; did you mean `{key}`?"));
            it.problem(&format!("is no message of {}{hint}", it.file.pack))
        };
        unknown.enumerate().map(describe).collect()
    }
}
