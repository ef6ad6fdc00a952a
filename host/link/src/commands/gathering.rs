//! Gives each declared command its words, usage and help from the catalogues. What is wrong in a
//! catalogue is passed over with a warning.

use foldhash::HashMap;
use mudhost_language::{Catalogue, HOST};
use mudhost_pack_api::Fallback;

use super::{
    Chain, Command, Commands, StaffCommand, Target,
    declared::{self, Declared, Fixed},
};
use crate::{
    Problem, Registry,
    forms::Forms,
    word::{Word, is_unspaced},
    wording::{Wording, items, usage_of},
};

const WORDS: &str = ".words";

struct Gathering<'r> {
    commands: Commands,
    registry: &'r Registry,
    catalogue: &'r Catalogue,
    /// As the code has them, which holds for English.
    fixed_in_code: Fixed<'r>,
    /// As far as the language lists them.
    fixed: Fixed<'r>,
    /// The name of the command that has each word within a pack.
    in_packs: HashMap<(&'r str, String), String>,
    warnings: &'r mut Vec<String>,
}

impl Commands {
    pub(crate) fn new(
        registry: &Registry,
        catalogue: &Catalogue,
        staff: &[StaffCommand],
        warnings: &mut Vec<String>,
    ) -> Result<Self, Problem> {
        let (all, fixed_in_code) = declared::all(registry, staff)?;
        let mut fixed = fixed_in_code.clone();
        fixed.retain(|_, (_, holder)| *holder == HOST);
        let (commands, in_packs) = Default::default();
        let mut gathering =
            Gathering { commands, registry, catalogue, fixed_in_code, fixed, in_packs, warnings };
        let all: Vec<_> = all.into_iter().map(|declared| gathering.read(declared)).collect();
        all.into_iter().try_for_each(|worded| gathering.add(worded))?;
        Ok(gathering.commands)
    }
}

struct Worded<'r> {
    declared: Declared<'r>,
    wording: Wording<'r>,
    /// What its `.words` lists in the game's language.
    listed: Option<Vec<Word>>,
    /// Its words where the language has none.
    default: Vec<Word>,
}

/// No command's word has a space, so one is as good as a comma.
fn words_in(list: String) -> Vec<Word> {
    items(&list).iter().flat_map(|it| it.split_whitespace()).map(Word::lower).collect()
}

/// The lines of a usage with the word that is shown in the place of the one that they were written
/// for, so that a change of `.words` needs none of `.usage`.
fn starting_with(shown: &Word, written: &str, usage: &str) -> Vec<String> {
    let is_other_word =
        Word::new(written).exact != shown.exact && !written.contains(['|', '[', '<']);
    let reworded = |line: &str| {
        let rest = line.strip_prefix(written).filter(|_| is_other_word)?;
        // Without spaces, the word may have its arguments joined to it.
        let is_whole = rest.starts_with(' ') || rest.is_empty() && !written.contains(is_unspaced);
        is_whole.then(|| [&shown.shown, rest].concat())
    };
    usage.lines().map(|line| reworded(line).unwrap_or_else(|| line.into())).collect()
}

/// Why a catalogue may not give this word to any command.
fn flaw(word: &Word) -> Option<&'static str> {
    if word.folded.is_empty() || word.folded.contains(char::is_whitespace) {
        Some("is not one word")
    } else {
        word.folded.contains('@').then_some("has an `@`, which is for the staff's commands")
    }
}

impl<'r> Gathering<'r> {
    fn read(&mut self, declared: Declared<'r>) -> Worded<'r> {
        let Declared { pack, command, words, .. } = &declared;
        let wording = Wording::new(self.catalogue, pack, "command", &command.name);
        let listed = wording.get(WORDS, Fallback::Never).map(words_in);
        let english = if listed.is_some() {
            wording.original(WORDS)
        } else {
            wording.get(WORDS, Fallback::Always)
        };
        let english = english.map(words_in).map(|mut words| {
            words.retain(|word| flaw(word).is_none());
            words
        });
        let in_code = || words.iter().map(|(word, _)| word.clone()).collect();
        let default: Vec<_> = english.filter(|it| !it.is_empty()).unwrap_or_else(in_code);
        // A command that is not translated has no other words, so a translation leaves it these.
        for word in default.iter().filter(|_| listed.is_none()) {
            self.in_packs.insert((*pack, word.exact.clone()), command.name.clone());
        }
        Worded { declared, wording, listed, default }
    }

    fn add(&mut self, worded: Worded<'r>) -> Result<(), Problem> {
        let (mut words, is_translated) = self.own_words(&worded);
        let Worded { declared, wording, .. } = worded;
        let (name, chains) = (declared.words[0].0.clone(), &mut self.commands.chains);
        let place = *self.commands.by_name.entry(name.shown.clone()).or_insert(chains.len());
        chains.extend((place == chains.len()).then(Chain::default));
        let mut shown = words.first().unwrap_or(&name).clone();
        let chain = &chains[place];
        let keeps_words = !is_translated && !declared.command.yields;
        if let Some(replaced) = chain.versions.last().filter(|_| keeps_words) {
            shown = replaced.word.clone();
            let is_listed = chain.words.iter().any(|it| it.exact == name.exact);
            words.retain(|word| is_listed || word.exact != name.exact);
        }
        let all_words = self.claim(&declared, &wording, &words, place);

        let Declared { pack, mut command, options, .. } = declared;
        let forms =
            Forms::new(options, &shown.shown, &wording, self.warnings).map_err(|problem| {
                Problem::of(pack, format!("{}: {problem}", self.describe(&command)))
            })?;
        command.usage = self.usage(&wording, &forms, &command, &shown);
        command.help = wording.value().unwrap_or(command.help);
        (command.word, command.words, command.forms) = (shown, all_words, forms.into());
        let versions = &mut self.commands.chains[place].versions;
        if command.yields {
            let reachable = Command { yields: false, ..command.clone() };
            self.commands.full_names.insert(format!("{pack}:{}", command.name), reachable);
            versions.insert(versions.iter().take_while(|it| it.yields).count(), command);
        } else {
            // A replacement is given the same words, and may pass them on.
            command.is_private |= versions.iter().any(|it| it.is_private);
            versions.push(command);
        }
        Ok(())
    }

    /// The words that a command gets in the game's language, and whether that has any for it.
    fn own_words(&mut self, worded: &Worded<'r>) -> (Vec<Word>, bool) {
        let Worded { declared, wording, listed, default } = worded;
        let Declared { pack, command, .. } = declared;
        let mut words = Vec::new();
        for word in listed.iter().flatten() {
            let key = (*pack, word.exact.clone());
            let rival = self.in_packs.get(&key).filter(|name| **name != command.name);
            let why = match (flaw(word), declared.holder_of(&word.exact, &self.fixed), rival) {
                (Some(flaw), ..) => flaw.into(),
                (_, Some(holder), _) if command.yields && ![HOST, *pack].contains(&holder) => {
                    continue;
                }
                (_, Some(holder), _) => format!("{holder} keeps"),
                (.., Some(rival)) => format!("the command `{rival}` has too"),
                _ => {
                    self.in_packs.insert(key, command.name.clone());
                    words.push(word.clone());
                    continue;
                }
            };
            let text = format!("lists `{}`, which {why}; it is passed over", word.shown);
            self.warnings.push(wording.problem(WORDS, &text));
        }
        if !words.is_empty() {
            return (words, true);
        } else if listed.as_ref().is_some_and(Vec::is_empty) {
            self.warnings.push(wording.problem(WORDS, "lists no word"));
        }
        for word in default {
            let rival = self.in_packs.get(&(*pack, word.exact.clone()));
            match declared.holder_of(&word.exact, &self.fixed) {
                None if listed.is_some() && rival.is_some_and(|it| *it != command.name) => {}
                None => words.push(word.clone()),
                Some(_) if command.yields || listed.is_some() => {}
                Some(holder) => self.warnings.push(format!(
                    "{} cannot be typed as `{}`, which {holder} keeps in this language; \
                     give it other words in `command-{}.words`",
                    self.describe(command),
                    word.shown,
                    command.name
                )),
            }
        }
        (words, false)
    }

    /// Returns all the words that it claims, in either language.
    fn claim(
        &mut self,
        declared: &Declared<'r>,
        wording: &Wording,
        own: &[Word],
        place: usize,
    ) -> Vec<String> {
        let Declared { pack, command, words: in_code, .. } = declared;
        let Commands { chains, own: own_claims, english: english_claims, .. } = &mut self.commands;
        for word in own {
            let is_fixed =
                *pack == HOST || in_code.iter().any(|it| it.1 && it.0.exact == word.exact);
            if is_fixed && !command.yields {
                self.fixed.insert(word.exact.clone(), (command.name.clone(), *pack));
            }
            own_claims.add(word, place);
            let listed = &mut chains[place].words;
            if listed.iter().all(|it| it.exact != word.exact) {
                listed.push(word.clone());
            }
        }
        if *pack == HOST {
            // Or a word that differs from `quit` only by an accent would take it.
            own_claims.add(&in_code[0].0, place);
        }
        let original = wording.original(WORDS).map(words_in).unwrap_or_default();
        let english = (in_code.iter().map(|(word, _)| word))
            .chain(original.iter().filter(|word| flaw(word).is_none()))
            .filter(|word| declared.holder_of(&word.exact, &self.fixed_in_code).is_none());
        let mut all = Vec::new();
        for word in english.inspect(|word| english_claims.add(word, place)).chain(own) {
            if !all.contains(&word.exact) {
                all.push(word.exact.clone());
            }
        }
        all
    }

    fn usage(&self, wording: &Wording, forms: &Forms, command: &Command, shown: &Word) -> String {
        // The language's forms say more than an English usage.
        let fallback = if forms.is_translated() { Fallback::Never } else { Fallback::IfMissing };
        match wording.get(".usage", fallback) {
            Some(usage) => {
                let written = usage.split_whitespace().next().unwrap_or_default();
                usage_of(self.catalogue, &starting_with(shown, written, &usage))
            }
            None if !command.usage.is_empty() && !forms.is_translated() => {
                starting_with(shown, &command.name, &command.usage).join("\n")
            }
            None if forms.is_empty() => shown.shown.clone(),
            None => forms.usage(self.catalogue),
        }
    }

    fn describe(&self, command: &Command) -> String {
        match command.target {
            Target::Pack(id) => self.registry.describe(id),
            Target::Host(_) => format!("the host's `{}`", command.name),
        }
    }
}
