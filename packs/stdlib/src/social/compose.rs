//! The editor for text of several lines. A draft is an open question, so it outlasts swaps,
//! restarts and a dropped link. A copy outlasts leaving the game, which closes questions.

use mudhost_pack_api::prelude::*;

use super::{boards, mail, writing};

pub const LONGEST: usize = 8000;

#[derive(Data, Clone, Serialize, Deserialize)]
pub enum Purpose {
    Mail { to: Entity, subject: String },
    Post { board: Entity, subject: String },
    Describe { thing: Entity },
    Write { paper: Entity },
}

#[derive(Question, Serialize, Deserialize)]
#[data(private)]
struct Draft {
    purpose: Purpose,
    lines: Vec<String>,
}

/// The copy of a draft, until that is delivered or thrown away.
#[derive(Component, Serialize, Deserialize)]
#[data(private, yields)]
struct Unsent {
    purpose: Purpose,
    lines: Vec<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Unsent>();
    pack.on(resume_draft).priority(Priority::Lowest);
    pack.question(take_line);
}

pub fn begin(world: &mut World, writer: Entity, purpose: Purpose) -> Outcome {
    world.tell(writer, msg!(world, "editor-begin"));
    ask(world, writer, Draft { purpose, lines: vec![] })
}

fn resume_draft(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let unsent = world.get(login.player).filter(|_| login.arrival == Arrival::Returning);
    let Some(Unsent { purpose, lines }) = unsent else { return Ok(()) };
    world.tell(login.player, msg!(world, "editor-resume"));
    ask(world, login.player, Draft { purpose, lines })
}

fn ask(world: &mut World, writer: Entity, draft: Draft) -> Outcome {
    if draft.lines.is_empty() {
        world.remove::<Unsent>(writer);
    } else {
        world.insert(
            writer,
            Unsent { purpose: draft.purpose.clone(), lines: draft.lines.clone() },
        )?;
    }
    let prompt = Text::from(format!("{}] ", draft.lines.len() + 1))
        .choice(msg!(world, "choice-editor-finish"), ".")
        .choice(msg!(world, "choice-editor-cancel"), words!(world, "input-editor-cancel").first());
    world.ask(writer, prompt, draft)
}

/// A refusal leaves the draft open as it was, so no text is lost.
fn take_line(world: &mut World, answer: Answer<Draft>) -> Outcome {
    let Answer { player: writer, line, question: mut draft, .. } = answer;
    let text = draft.lines.join("\n").trim().to_string();
    let is_show = words!(world, "input-editor-show").contains(&line);
    match &*line {
        key if (key == "." || is_show) && text.is_empty() => {
            return refuse(msg!(world, "editor-empty"));
        }
        "." => {
            if deliver(world, writer, draft.purpose.clone(), text)? {
                world.remove::<Unsent>(writer);
                return Ok(());
            }
            world.tell(writer, msg!(world, "editor-stopped"));
        }
        key if words!(world, "input-editor-cancel").contains(key) => {
            world.remove::<Unsent>(writer);
            world.tell(writer, msg!(world, "editor-cancelled"));
            return Ok(());
        }
        _ if is_show => world.tell(writer, text),
        key if words!(world, "input-editor-undo").contains(key) => {
            _ = draft.lines.pop().or_refuse(msg!(world, "editor-no-line"))?
        }
        _ if draft.lines.iter().chain([&line]).map(|it| it.len() + 1).sum::<usize>() > LONGEST => {
            return refuse(msg!(world, "editor-too-long", most = LONGEST));
        }
        _ => draft.lines.push(line),
    }
    ask(world, writer, draft)
}

/// False if a handler of `Speaking` has cancelled it.
fn deliver(world: &mut World, writer: Entity, purpose: Purpose, text: String) -> Outcome<bool> {
    match purpose {
        Purpose::Mail { to, subject } => mail::send(world, writer, to, subject, &text),
        Purpose::Post { board, subject } => boards::post(world, writer, board, subject, &text),
        Purpose::Write { paper } => writing::add(world, writer, paper, &text),
        Purpose::Describe { thing } => {
            crate::building::rewrite(world, writer, thing, &text).map(|()| true)
        }
    }
}
