//! A builder's draft of one trigger's source. It is world data, so it outlasts a dropped link, a
//! logout and a restart, and it changes nothing until it is saved.

use std::ops::Range;

use mudhost_pack_api::prelude::*;

use super::{handle, own_trigger, showing, usage};
use crate::{
    data::DgSource,
    language::{
        lines::{Line, Script},
        words::first_word,
    },
    running::waiting::hash,
};

/// As `DgSource` has it.
const LONGEST_SOURCE: usize = 65_536;
const DEEPEST_INDENT: usize = 20;

#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
pub struct DgDraft {
    /// The trigger's, since the draft must outlast that too.
    pub key: String,
    /// A hash of the source that it began as.
    began_as: u64,
    pub text: String,
}

/// The next line takes the place of these lines of the draft.
#[derive(Question, Serialize, Deserialize)]
#[data(yields)]
struct DgPasting {
    key: String,
    start: u32,
    end: u32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgDraft>();
    pack.question(take_line);
}

/// Whether the last line ends with a line break makes no difference.
fn fingerprint(source: &str) -> u64 {
    hash(source.trim_end())
}

impl DgDraft {
    pub fn of(world: &World, builder: Entity) -> Outcome<Self> {
        world.get(builder).or_refuse("You have no draft. `@trigger edit TRIGGER` opens one.")
    }

    fn is_changed(&self) -> bool {
        fingerprint(&self.text) != self.began_as
    }

    fn length(&self) -> usize {
        self.text.lines().count()
    }

    /// From `3`, `3-5` or `all`.
    fn lines(&self, typed: &str) -> Outcome<Range<usize>> {
        let (first, last) = typed.split_once('-').unwrap_or((typed, typed));
        match (first.parse::<usize>(), last.parse()) {
            _ if typed == "all" => Ok(0..self.length()),
            (Ok(first @ 1..), Ok(last)) if (first..=self.length()).contains(&last) => {
                Ok(first - 1..last)
            }
            _ => refuse(format!(
                "Give lines as `3`, `3-5` or `all`. The draft has {}.",
                self.length()
            )),
        }
    }
}

fn source_of(world: &World, trigger: Entity) -> String {
    world.get::<DgSource>(trigger).map(|it| it.text).unwrap_or_default()
}

pub fn open(world: &mut World, builder: Entity, word: &str) -> Outcome<String> {
    let trigger = own_trigger(world, builder, word)?;
    let (key, text) = (handle(world, trigger), source_of(world, trigger));
    match world.get::<DgDraft>(builder).filter(DgDraft::is_changed) {
        Some(draft) if draft.key == key => {}
        Some(DgDraft { key, .. }) => {
            return refuse(format!(
                "Your draft of {key} is not saved. Use `@trigger save` or `@trigger close anyway`."
            ));
        }
        None => world.insert(builder, DgDraft { key, began_as: fingerprint(&text), text })?,
    }
    let shown = showing::show(world, builder, "")?;
    Ok(format!("{shown}\n`@trigger paste all` takes a whole source, and `@trigger save` saves it."))
}

/// The game takes the spaces off a typed line, so it is indented by the blocks that are open.
fn indented(before: &[&str], line: &str) -> String {
    let source = before.iter().chain([&line]).map(|it| format!("{it}\n")).collect::<String>();
    let (mut open, mut depth) = (0usize, 0);
    for line in Script::read(&source).lines {
        (depth, open) = match line {
            Line::If(_) | Line::While(_) | Line::Switch(_) => (open, open + 1),
            Line::Else | Line::ElseIf(_) => (open.saturating_sub(1), open),
            Line::End | Line::Done => (open.saturating_sub(1), open.saturating_sub(1)),
            _ => (open, open),
        };
    }
    format!("{}{line}", "  ".repeat(depth.min(DEEPEST_INDENT))).trim_end().into()
}

fn splice(world: &mut World, builder: Entity, old: Range<usize>, new: Option<&str>) -> Outcome {
    let mut draft = DgDraft::of(world, builder)?;
    let mut lines: Vec<_> = draft.text.lines().collect();
    // Another window may have shortened it during a paste.
    let old = old.start.min(lines.len())..old.end.min(lines.len());
    let new = new.map(|it| indented(&lines[..old.start], it));
    lines.splice(old, new.as_deref());
    draft.text = lines.iter().map(|it| format!("{it}\n")).collect();
    if draft.text.chars().count() > LONGEST_SOURCE {
        return refuse(format!(
            "That line is left out. A source can have {LONGEST_SOURCE} letters."
        ));
    }
    world.insert(builder, draft)
}

/// Answers with the draft's notes.
fn change(
    world: &mut World,
    builder: Entity,
    old: Range<usize>,
    new: Option<&str>,
) -> Outcome<String> {
    splice(world, builder, old, new)?;
    state(world, builder)
}

fn state(world: &mut World, builder: Entity) -> Outcome<String> {
    let draft = DgDraft::of(world, builder)?;
    let notes = showing::notes_on(world, &draft.key, &draft.text);
    Ok(format!(
        "The draft of {} ends at line {}, and is not saved.{notes}",
        draft.key,
        draft.length()
    ))
}

pub fn add(world: &mut World, builder: Entity, text: &str) -> Outcome<String> {
    let end = DgDraft::of(world, builder)?.length();
    change(world, builder, end..end, Some(text))
}

pub fn insert(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let (line, text) = first_word(rest);
    let before = DgDraft::of(world, builder)?.lines(line)?.start;
    change(world, builder, before..before, Some(text))
}

pub fn replace(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let (lines, text) = first_word(rest);
    if text.is_empty() {
        return usage("replace LINES TEXT");
    }
    let old = DgDraft::of(world, builder)?.lines(lines)?;
    change(world, builder, old, Some(text))
}

pub fn delete(world: &mut World, builder: Entity, lines: &str) -> Outcome<String> {
    let old = DgDraft::of(world, builder)?.lines(lines)?;
    change(world, builder, old, None)
}

pub fn paste(world: &mut World, builder: Entity, lines: &str) -> Outcome<String> {
    let draft = DgDraft::of(world, builder)?;
    let old = if lines.is_empty() { draft.length()..draft.length() } else { draft.lines(lines)? };
    let pasting = DgPasting { key: draft.key, start: old.start as u32, end: old.end as u32 };
    match ask(world, builder, pasting) {
        // The host refuses to ask a question of a tool or of `mudhost ctl`.
        Err(Stop::Refusal(_)) => {
            refuse("A paste works only in the game. Use `@trigger add TEXT`, or the world editor.")
        }
        asked => asked.map(|()| "Paste or type the lines, and then a lone . to end.".into()),
    }
}

fn ask(world: &mut World, builder: Entity, pasting: DgPasting) -> Outcome {
    world.ask(builder, Text::from(format!("{}] ", pasting.start + 1)).choice("End", "."), pasting)
}

/// A refusal leaves the question open, so the rest of a paste never runs as commands.
fn take_line(world: &mut World, answer: Answer<DgPasting>) -> Outcome {
    let Answer { player: builder, line, question: DgPasting { key, start, end }, .. } = answer;
    let is_open = world.get::<DgDraft>(builder).is_some_and(|it| it.key == key);
    if line == "." {
        let news = if is_open { state(world, builder)? } else { "The paste has ended.".into() };
        world.tell(builder, news);
        return Ok(());
    }
    if !is_open {
        return refuse("The draft has been closed. A lone . ends the paste.");
    }
    splice(world, builder, start as usize..end as usize, Some(&line))?;
    ask(world, builder, DgPasting { key, start: start + 1, end: start + 1 })
}

pub fn save(world: &mut World, builder: Entity, how: &str) -> Outcome<String> {
    let DgDraft { key, began_as, text } = DgDraft::of(world, builder)?;
    let trigger = own_trigger(world, builder, &key)?;
    let live = fingerprint(&source_of(world, trigger));
    if live != began_as && how != "anyway" {
        return refuse(format!(
            "Somebody has changed {key} since you opened it. `@trigger show {key}` shows theirs, and \
             `@trigger save anyway` replaces it."
        ));
    }
    // To save the owner's trigger unchanged would still bring it down to the builder's authority.
    if live != fingerprint(&text) {
        world.edit_text(builder, trigger, "DgSource.text", &text)?;
    }
    let news = format!("Saved {key}.{}", showing::notes_on(world, &key, &text));
    // It stays open, so that `@undo` loses no text.
    world.insert(builder, DgDraft { key, began_as: fingerprint(&text), text }).map(|()| news)
}

pub fn close(world: &mut World, builder: Entity, how: &str) -> Outcome<String> {
    let draft = DgDraft::of(world, builder)?;
    if draft.is_changed() && how != "anyway" {
        return refuse("The draft is not saved. `@trigger close anyway` throws it away.");
    }
    world.remove::<DgDraft>(builder);
    Ok(format!("Closed the draft of {}.", draft.key))
}
