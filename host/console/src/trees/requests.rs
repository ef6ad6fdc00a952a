//! What a script has asked of the game in a trial, in words.

use mudhost_pack_api::Text;
use mudhost_runtime::Game;
use mudhost_script::{Plain, TrialStep, api};

const MAX_SHOWN: usize = 200;
/// Of one value.
const MAX_CHARS: usize = 200;

/// Each with its line.
pub fn describe(game: &Game, steps: &[TrialStep]) -> Vec<(usize, String)> {
    let mut all: Vec<_> = steps.iter().take(MAX_SHOWN).map(|it| (it.line, one(game, it))).collect();
    all.extend(steps.get(MAX_SHOWN).map(|it| (it.line, "the rest is left out".into())));
    all
}

fn one(game: &Game, step: &TrialStep) -> String {
    let global = api::GLOBALS.iter().find(|it| it.1 == step.request).map(|it| it.0);
    let name = match (global, step.request) {
        (Some(name), _) | (_, name @ "print") => name.into(),
        (_, "random") => "math.random".into(),
        (_, method) => format!("world:{method}"),
    };
    let arguments: Vec<_> = step.arguments.iter().map(|it| shortened(game, it)).collect();
    let outcome = match &step.answer {
        Ok(Plain::Nil) => String::new(),
        Ok(value) => format!(" gave {}", shortened(game, value)),
        Err(why) if step.is_denied => format!(" was denied, as {why}"),
        Err(_) if step.is_last_wait && name == "ask" => " has no answer, so the trial ends".into(),
        Err(_) if step.is_last_wait => " would start it anew, so the trial ends".into(),
        Err(_) if name == "refuse" => String::new(),
        Err(why) if why.is_empty() => " failed".into(),
        Err(why) => format!(" failed: {}", unstyled(why)),
    };
    format!("{name}({}){outcome}", arguments.join(", "))
}

fn unstyled(text: &str) -> String {
    Text::from_encoded(text.into()).to_string()
}

fn shortened(game: &Game, value: &Plain) -> String {
    let text = written(game, value);
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// As Luau has it, but an entity by its handle.
fn written(game: &Game, value: &Plain) -> String {
    let field = |(key, value): &(Plain, Plain)| match key {
        Plain::String(name) => format!("{} = {}", unstyled(name), written(game, value)),
        key => format!("[{}] = {}", written(game, key), written(game, value)),
    };
    let members: Vec<_> = match value {
        Plain::String(text) => return format!("{:?}", unstyled(text)),
        Plain::Entity(entity) => return game.handle_of(*entity),
        Plain::List(items) => items.iter().take(MAX_CHARS).map(|it| written(game, it)).collect(),
        Plain::Table(fields) | Plain::Whole(fields) => {
            fields.iter().take(MAX_CHARS).map(field).collect()
        }
        other => return other.describe(),
    };
    if members.is_empty() { "{}".into() } else { format!("{{ {} }}", members.join(", ")) }
}
