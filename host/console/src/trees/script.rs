//! `@script`: a draft that has lines of Luau, where a tree has nodes.

use std::ops::Range;

use mudhost_model::{
    Toml,
    data::script::{SCRIPT, normalize, text_of},
    nodes,
};
use mudhost_runtime::CommandError;

use super::{Draft, act, catalogue, paste, start};
use crate::{Answer, ConsoleContext, count, first_word};

pub const HELP: &str = "Edits scripts in Luau, in a draft that changes nothing until it is saved.
To look things up: list [WORD], events [WORD].
To start and end a draft: new PACK:KEY [EVENT [THING]], open KEY, close.
To see it with line numbers: show [KEY].
To change a line: add TEXT, insert LINE TEXT, replace LINE TEXT. A | before TEXT keeps its spaces.
To change several, such as 2-5 or all: delete LINES, paste [LINES]. A lone . ends a paste.
To change on, for, priority, doc, zone or params.NAME: set KEY VALUE, unset KEY.
To take back a change: undo.
To run it and undo the run: try [FIELD=VALUE...] [ask=ANSWER...].
To change the game: save, destroy KEY.";

pub fn script(context: &mut ConsoleContext, args: &str) -> Answer {
    let answer = match first_word(args) {
        _ if let Some(line) = args.strip_prefix('|') => paste::take(context, line),
        ("list", word) => {
            context.game.note_only_reading();
            Ok(catalogue::trees(context.game, word, true))
        }
        ("new", args) if !args.is_empty() => {
            start(context, args, (SCRIPT, Toml::String(String::new())))
        }
        ("paste", lines) => paste::begin(context, lines),
        (action @ ("add" | "insert" | "replace" | "delete"), args) => change(context, action, args),
        ("" | "show" | "check" | "save" | "try" | "undo" | "close", "") | ("set" | "unset", _) => {
            open_script(context)?;
            act(context, args)
        }
        ("nodes" | "move" | "copy", _) => Err(CommandError::Misuse),
        _ => act(context, args),
    };
    answer.map_err(|error| match error {
        CommandError::Misuse => HELP.into(),
        refused => refused,
    })
}

/// The actor's draft, with the number of its lines.
pub(super) fn open_script(context: &ConsoleContext) -> Result<(Draft, usize), String> {
    let draft = Draft::of(context).map_err(
        |_| "No script is open. `@script new PACK:KEY` or `@script open KEY` starts a draft.",
    )?;
    match text_of(&draft.tree).map(|text| text.lines().count()) {
        Some(length) => Ok((draft, length)),
        None => Err(format!("Your draft, {}, is a tree. `@tree` edits it.", draft.id.key())),
    }
}

/// `3`, `3-5` or `all`, counted from 0.
pub(super) fn range(typed: &str, length: usize) -> Result<Range<usize>, String> {
    let (first, last) = typed.split_once('-').unwrap_or((typed, typed));
    match (first.parse::<usize>(), last.parse()) {
        _ if typed == "all" => Ok(0..length),
        (Ok(first), Ok(last)) if 1 <= first && first <= last && last <= length => {
            Ok(first - 1..last)
        }
        (Ok(_), Ok(_)) => {
            Err(format!("There is no line {typed}. It has {}.", count(length, "line", "lines")))
        }
        _ => Err("Say which lines, as in 3, 3-5 or all.".into()),
    }
}

fn change(context: &mut ConsoleContext, action: &str, args: &str) -> Answer {
    let ((draft, length), (lines, text)) = (open_script(context)?, first_word(args));
    let (range, text, news) = match action {
        _ if args.is_empty() => return Err(CommandError::Misuse),
        "add" => (length..length, Some(args), "Added."),
        "delete" => (range(args, length)?, None, "Deleted."),
        _ if text.is_empty() => return Err(CommandError::Misuse),
        "replace" => (range(lines, length)?, Some(text), "Replaced."),
        _ if lines.parse() == Ok(length + 1) => (length..length, Some(text), "Inserted."),
        _ => (range(lines, length).map(|it| it.start..it.start)?, Some(text), "Inserted."),
    };
    let text = text.map(|it| format!("{}\n", it.strip_prefix('|').unwrap_or(it)));
    splice(context, draft, range, &text.unwrap_or_default(), news)
}

/// Puts whole lines in the place of some of the draft's.
pub(super) fn splice(
    context: &mut ConsoleContext,
    mut draft: Draft,
    range: Range<usize>,
    new: &str,
    news: &str,
) -> Answer {
    let lines = || text_of(&draft.tree).unwrap_or_default().split_inclusive('\n');
    let text: String =
        lines().take(range.start).chain([new]).chain(lines().skip(range.end)).collect();
    draft.remember();
    nodes::put(&mut draft.tree, &[SCRIPT], Some(nodes::text(normalize(&text))));
    draft.keep(context, news)
}
