//! Play as a player saw it, or as it would go with other packs.

use std::{fmt::Write, ops::ControlFlow};

use mudhost_engine::ReplayEngine;
use mudhost_journal::{Cause, Entry, Turn};
use mudhost_pack_api::{Text, fold};
use mudhost_wire::{Input, Output};

use super::{
    ReplayContext, Report, count, describe, pack_sets,
    rehearsal::Faults,
    rerun::{Batch, NOTHING_RECORDED, Observer, rerun},
    when,
};

struct Transcript<'a> {
    player: &'a str,
    text: String,
}

impl Transcript<'_> {
    /// Says whether the input was the player's.
    fn note_input(&mut self, replay_engine: &ReplayEngine, turn: &Turn) -> bool {
        let (session, line) = match &turn.cause {
            Cause::Gateway { input, rescanned: false, .. } => match input {
                Input::Arrive { session, .. } => {
                    (session, format!("[arrives after {}]", when(turn.clock)))
                }
                Input::LinkLost { session, .. } => (session, "[loses the link]".into()),
                Input::Line { session, line, .. } => (session, format!("> {line}")),
                Input::Action { session, name, args, .. } => {
                    (session, format!("> [{name} {args}]"))
                }
                _ => return false,
            },
            Cause::UnclaimedLine(Some(session)) => {
                (session, "[a line that reached no command]".into())
            }
            _ => return false,
        };
        let is_theirs = fold(replay_engine.name(*session)) == fold(self.player);
        if is_theirs {
            let _ = writeln!(self.text, "{}", Text::from(line));
        }
        is_theirs
    }

    fn note_outputs(&mut self, replay_engine: &ReplayEngine, outputs: &[Output]) {
        for output in outputs {
            if let Output::Text { session, text } | Output::Prompt { session, prompt: Some(text) } =
                output
                && fold(replay_engine.name(*session)) == fold(self.player)
            {
                let _ = writeln!(self.text, "{text}");
            }
        }
    }

    fn finish(self) -> Result<String, String> {
        match self.text.trim_end() {
            "" => Err(format!("the journal holds no play of {}", Text::from(self.player))),
            text => Ok(text.into()),
        }
    }
}

impl Observer for Transcript<'_> {
    fn after(&mut self, replay_engine: &mut ReplayEngine, batch: &Batch) -> ControlFlow<()> {
        let mut has_typed = false;
        for (turn, played) in &batch.turns {
            has_typed |= self.note_input(replay_engine, turn);
            if batch.mismatch.is_none() {
                self.note_outputs(replay_engine, &played.outputs);
            }
        }
        match batch.mismatch.as_ref().map(|mismatch| &mismatch.said) {
            Some(Some(said)) => self.note_outputs(replay_engine, said),
            Some(None) if has_typed => self.text += "[the answer does not replay; see --verify]\n",
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

pub fn as_it_was(context: &ReplayContext, player: &str) -> Result<String, String> {
    let mut transcript = Transcript { player, text: String::new() };
    rerun(context, &mut context.history("stage")?, 0, &mut transcript, context.progress)?;
    transcript.finish()
}

pub fn with_folder_packs(context: &ReplayContext, player: Option<&str>) -> Result<Report, String> {
    let (past, history) = (&context.past, context.history("stage")?);
    let scan = pack_sets::in_folder(
        context.folder,
        &context.today.game.language,
        &context.today.packs.disabled,
        &history,
    );
    // A new world's first row holds its seed.
    let from = past.row_count().min(1);
    let (world, clock) = past.world_before(from)?;
    let mut replay_engine = ReplayEngine::pinned(world, clock, &history, context.today);
    replay_engine
        .force_packs(&scan)
        .map_err(|why| format!("the folder's packs do not load:\n{why}"))?;
    let mut transcript = Transcript { player: player.unwrap_or_default(), text: String::new() };
    let (mut ran, mut skipped, mut faults) = (0, 0, Faults::default());
    for index in from..past.row_count() {
        (context.progress)(index as f64 / past.row_count() as f64);
        for entry in past.inputs(index)?.1 {
            let Entry::Turn(mut turn) = entry else { continue };
            let Some(mut played) = replay_engine.replay_pinned(&turn) else { continue };
            context.hide_if_private(&mut turn, &mut played);
            if played.turn.flags.failed && !turn.flags.failed && played.turn.faults.is_empty() {
                skipped += 1;
            } else {
                ran += 1;
            }
            faults.note(&played.turn.faults, || describe(&turn, Some(&replay_engine)));
            transcript.note_input(&replay_engine, &turn);
            transcript.note_outputs(&replay_engine, &played.outputs);
        }
    }
    if ran + skipped == 0 {
        return Err(NOTHING_RECORDED.into());
    }
    let mut text = match player {
        Some(_) => transcript.finish()? + "\n\n",
        None => String::new(),
    };
    let _ = write!(
        text,
        "With the folder's packs, {} ran. Skipped, as they do not apply any more: {skipped}.",
        count(ran, "input")
    );
    text += &faults.list("Faults");
    Ok(Report { text, failure: faults.first() })
}
