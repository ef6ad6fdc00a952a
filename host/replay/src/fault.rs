//! The journal's faults: listing them, saving one to a file, and running that file in a test.
//!
//! The file is `MAGIC`, then a `SavedFault` as postcard in gzip.

use std::{
    fmt::Write as _,
    fs,
    io::{Read, Write},
    ops::ControlFlow,
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use mudhost_config::{Config, Folder};
use mudhost_deploy::HistoryReader;
use mudhost_engine::{ReplayEngine, redact};
use mudhost_journal::{self as journal, Cause, Entry, RedactedConfig, Turn};
use mudhost_model::Clock;
use mudhost_pack_api::Text;
use mudhost_wire::{Input, Output};
use mudhost_world::{Changes, World};
use serde::{Deserialize, Serialize};

use super::{
    ReplayContext, count, describe, pack_sets,
    privacy::hide_turn,
    rerun::{NOTHING_RECORDED, Observer, anchor_before, rerun},
    when,
};

const MAGIC: &[u8] = b"mudfault 1\n";
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const FAULTS_LISTED: usize = 20;

#[derive(Serialize, Deserialize)]
struct SavedFault {
    /// Just before the transaction.
    world: Changes,
    config: RedactedConfig,
    turn: Turn,
}

fn turns(context: &ReplayContext, mut visit: impl FnMut(Turn)) -> Result<(), String> {
    for index in 0..context.past.row_count() {
        for entry in context.past.inputs(index)?.1 {
            if let Entry::Turn(turn) = entry {
                visit(turn);
            }
        }
    }
    Ok(())
}

/// The latest transaction with each different fault, newest first.
fn faulty_turns(context: &ReplayContext) -> Result<Vec<(Turn, String)>, String> {
    let mut latest = std::collections::HashMap::new();
    let title =
        |turn: &Turn| turn.faults.first().map(|it| format!("{}: {}", it.suspect.doing, it.message));
    turns(context, |turn| latest.extend(title(&turn).map(|title| (title, turn))))?;
    // They are told apart before they are hidden, so that `--private` changes no number.
    let shown = latest.into_values().filter_map(|mut turn| {
        if context.hides(&turn) {
            hide_turn(&mut turn);
        }
        title(&turn).map(|title| (turn, title))
    });
    let mut all: Vec<_> = shown.collect();
    all.sort_by_key(|(turn, _)| std::cmp::Reverse(turn.clock.input));
    Ok(all)
}

pub fn outline(context: &ReplayContext) -> Result<String, String> {
    let (mut span, mut inputs) = (None, 0);
    turns(context, |turn| {
        span.get_or_insert((turn.clock, turn.clock)).1 = turn.clock;
        inputs += 1;
    })?;
    let (first, last) = span.ok_or(NOTHING_RECORDED)?;
    let mut text = format!(
        "The journal holds {}, from {} to {}.",
        count(inputs, "input"),
        when(first),
        when(last)
    );
    let faults = faulty_turns(context)?;
    text += if faults.is_empty() { "\nNo faults." } else { "\nFaults, newest first:" };
    for (number, (turn, fault)) in (1..).zip(faults.iter().take(FAULTS_LISTED)) {
        let _ = write!(
            text,
            "\n{number:3}  {}\n     in {}",
            Text::from(fault.as_str()),
            describe(turn, None)
        );
    }
    if faults.len() > FAULTS_LISTED {
        let _ = write!(text, "\n     and {} more", faults.len() - FAULTS_LISTED);
    }
    Ok(text)
}

struct Until(Clock);

impl Observer for Until {
    fn before(&mut self, _: &mut ReplayEngine, turn: &Turn) -> ControlFlow<()> {
        if turn.clock == self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub fn save(context: &ReplayContext, number: Option<usize>, file: &Path) -> Result<String, String> {
    let (faults, number) = (faulty_turns(context)?, number.unwrap_or(1));
    let total = count(faults.len(), "fault");
    let chosen = number.checked_sub(1).and_then(|index| faults.into_iter().nth(index));
    let (turn, fault) =
        chosen.ok_or(format!("there is no fault {number}; the journal holds {total}"))?;
    if !matches!(
        turn.cause,
        Cause::Gateway { .. }
            | Cause::Tick { .. }
            | Cause::Job(_)
            | Cause::ViewFaults(_)
            | Cause::LinkLost(..)
    ) {
        return Err(format!(
            "that fault came with {}; `mudhost rehearse` runs a swap again",
            describe(&turn, None)
        ));
    }
    if context.hides(&turn) {
        return Err("that fault came with a private line; add --private to save it".into());
    }
    let from = anchor_before(context, |it| it.clock == turn.clock)?;
    let mut ending = rerun(
        context,
        &mut context.history("stage")?,
        from,
        &mut Until(turn.clock),
        context.progress,
    )?;
    let replay_engine = ending.replay_engine.as_mut().filter(|_| ending.was_stopped);
    let replay_engine =
        replay_engine.ok_or("the journal does not hold what led up to that fault")?;
    let registry = replay_engine.game().registry.clone();
    let config = redact(replay_engine.config(), &[&registry]);
    // No pack can read the audit log, and it is none of an author's business.
    let game = replay_engine.game();
    game.world.reset(game.stores.audit, game.world.layout(game.stores.audit));
    let left_out = context.strip(game);
    let saved = SavedFault { world: game.world.snapshot(), config, turn };
    let mut packer = GzEncoder::new(MAGIC.to_vec(), Compression::best());
    let bytes = postcard::to_stdvec(&saved).map_err(|error| error.to_string())?;
    let written = packer.write_all(&bytes).and_then(|()| packer.finish()).and_then(|bytes| {
        fs::File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(file)?
            .write_all(&bytes)
            .map(|()| bytes.len())
    });
    let size = written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    Ok(format!(
        "Wrote {} ({} kB): {}{left_out}",
        file.display(),
        size.div_ceil(1000),
        Text::from(fault)
    ))
}

/// Runs a saved fault's transaction with a folder's packs. Returns what its player or the console
/// was told (or for a tick, what anybody was), and the faults.
pub fn replay_fault(
    file: &Path,
    folder: &Folder,
    today: &Config,
) -> Result<(String, Vec<String>), String> {
    let cannot = |why: String| format!("cannot read {}: {why}", file.display());
    let (packed, mut bytes) = (fs::read(file).map_err(|it| cannot(it.to_string()))?, Vec::new());
    let packed =
        packed.strip_prefix(MAGIC).ok_or_else(|| cannot("it is not a saved fault".into()))?;
    let unpacked = GzDecoder::new(packed).take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes);
    unpacked.map_err(|error| cannot(error.to_string()))?;
    let SavedFault { world: snapshot, config, turn } =
        postcard::from_bytes(&bytes).map_err(|error| cannot(error.to_string()))?;
    let mut world = World::new();
    journal::apply(&mut world, snapshot)?;

    let (history, config) =
        (HistoryReader::new(&folder.state(), &folder.state())?, config.complete(today)?);
    let scan = pack_sets::in_folder(folder, &config.game.language, &[], &history);
    let mut replay_engine = ReplayEngine::pinned(world, turn.clock, &history, &config);
    let mut faults = replay_engine.force_packs(&scan)?;
    let outputs = match replay_engine.replay_pinned(&turn) {
        Some(played) => {
            faults.extend(played.turn.faults);
            played.outputs
        }
        None => {
            replay_engine
                .sessions()
                .into_iter()
                .for_each(|it| faults.extend(replay_engine.show_views(it)));
            vec![]
        }
    };
    let actor = match turn.cause {
        Cause::Gateway {
            input: Input::Line { session, .. } | Input::Action { session, .. },
            ..
        } => Some(session),
        _ => None,
    };
    let told = outputs.iter().filter_map(|output| match output {
        Output::Text { session, text } if actor.is_none_or(|it| it == *session) => {
            Some(text.to_string())
        }
        Output::ConsoleText { text, .. } => Some(text.to_string()),
        _ => None,
    });
    let faults = faults.iter().map(|it| format!("fault in {}: {}", it.suspect.doing, it.message));
    Ok((told.collect::<Vec<_>>().join("\n"), faults.collect()))
}
