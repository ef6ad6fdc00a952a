//! Finds the lines of a script that will do nothing here.

use mudhost_diku_types::{IsSpell, OldSocial};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, Social};

use crate::{
    commands,
    data::{DgSource, DgTrigger, Sort, When},
    fields::is_field,
    language::{
        Owner, Scope,
        lines::{Line, Script},
        substitution::substitute,
        words::abbreviates,
    },
    running::is_statement,
};

/// It stands for a value that is known only when the script runs.
const UNKNOWN: &str = "\u{e000}";
const BUILT_IN: [&str; 7] =
    ["random", "time", "people", "findmob", "findobj", "global", "happyhour"];

pub fn register(pack: &mut Pack) {
    pack.on(check);
}

/// Fills in no values, and notes the fields that nothing has.
struct Reader {
    sort: Sort,
    problems: Vec<String>,
}

impl Scope for Reader {
    fn variable(&mut self, name: &str) -> String {
        commands::named_by_variable(self.sort, &name.to_ascii_lowercase()).unwrap_or(UNKNOWN.into())
    }

    fn field(&mut self, owner: Owner, field: &str, argument: &str) -> String {
        let is_built_in = matches!(owner, Owner::Variable(name) if BUILT_IN.contains(&name));
        // Without an argument it may be a variable that another script keeps there.
        if !is_built_in && !argument.is_empty() && !is_field(field) {
            self.problems.push(format!("there is no field `{field}`"));
        }
        UNKNOWN.into()
    }
}

/// Such a line does nothing in tbaMUD either, or nothing that the rest depends on. So it is a note.
fn check(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    let source = world.get::<DgSource>(checked.entity);
    let Some(DgSource { text }) = source.filter(|_| checked.component == "dg-scripts:DgSource")
    else {
        return Ok(());
    };
    let Some(trigger) = world.get::<DgTrigger>(checked.entity) else {
        checked.problems.push("it has no `DgTrigger`, so nothing sets it off".into());
        return Ok(());
    };
    let notes = notes(world, trigger.holder, &text);
    checked
        .notes
        .extend(notes.into_iter().map(|(line, note)| format!("line {line} of the script: {note}")));
    Ok(())
}

/// Each with its line, from 1.
pub fn notes(world: &mut World, sort: Sort, source: &str) -> Vec<(usize, String)> {
    let (script, mut notes) = (Script::read(source), Vec::new());
    for (at, &line) in script.lines.iter().enumerate() {
        let mut reader = Reader { sort, problems: Vec::new() };
        let problem = match line {
            Line::Statement(text) => command_problem(world, sort, &substitute(text, &mut reader)),
            Line::If(text) | Line::ElseIf(text) | Line::While(text) | Line::Switch(text) => {
                substitute(text, &mut reader);
                None
            }
            _ => None,
        };
        notes.extend(reader.problems.into_iter().chain(problem).map(|it| (at + 1, it)));
    }
    notes
}

fn command_problem(world: &mut World, sort: Sort, line: &str) -> Option<String> {
    let (word, rest) = commands::first_of(line);
    if word.eq_ignore_ascii_case("dg_cast") {
        let spell = rest.split('\'').nth(1).unwrap_or_default();
        let is_known =
            spell.contains(UNKNOWN) || world.call(IsSpell { spell: spell.into() }) == Ok(true);
        return (!is_known).then(|| format!("there is no spell `{spell}`"));
    }
    let is_known = word.is_empty()
        || word.contains(UNKNOWN)
        || is_statement(word)
        || commands::find(sort, word).is_some()
        || sort == Sort::Mob && (is_command_of_game(world, word) || is_awaited(world, word));
    (!is_known).then(|| format!("there is no command `{word}`"))
}

fn is_command_of_game(world: &World, word: &str) -> bool {
    world.is_command(word)
        || world.query::<&Social>().in_every_world().iter().any(|it| abbreviates(word, &it.1.name))
        || world
            .query::<&OldSocial>()
            .in_every_world()
            .iter()
            .any(|it| abbreviates(word, &it.1.name))
        || world.query::<&Channel>().in_every_world().iter().any(|it| abbreviates(word, &it.1.name))
}

/// Scripts signal to each other with made-up words, which a command trigger takes.
fn is_awaited(world: &World, word: &str) -> bool {
    let mut all = world.query::<&DgTrigger>().in_every_world().iter();
    all.any(|(_, it)| it.on.contains(&When::Command) && it.argument.eq_ignore_ascii_case(word))
}
