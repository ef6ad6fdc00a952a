//! Runs the history with the builds that ran it, and compares each batch with the record.

use std::{ops::ControlFlow, rc::Rc};

use mudhost_deploy::HistoryReader;
use mudhost_engine::{ReplayEngine, Replayed};
use mudhost_journal::{self as journal, Cause, Entry, Turn};
use mudhost_model::checksum;
use mudhost_runtime::LoadedRegistry;
use mudhost_wire::Output;
use mudhost_world::{Changes, Savepoint, World};

use super::ReplayContext;

pub const NOTHING_RECORDED: &str = "the journal holds no play to run again; see journal.keep_hours";

/// The transactions that were stored together.
pub struct Batch {
    /// Each as it was recorded, and as it came out.
    pub turns: Vec<(Turn, Replayed)>,
    pub mismatch: Option<Mismatch>,
}

pub struct Mismatch {
    pub stores: Vec<String>,
    /// `None` where the journal has only its checksum, or where some of it is private.
    pub said: Option<Vec<Output>>,
}

pub trait Observer {
    fn before(&mut self, _: &mut ReplayEngine, _: &Turn) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// If it goes on after a mismatch, it is from the world as recorded.
    fn after(&mut self, _: &mut ReplayEngine, _: &Batch) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub struct Ending {
    /// `None` if the history ends in a gap.
    pub replay_engine: Option<ReplayEngine>,
    pub was_stopped: bool,
    /// Transactions that no anchor leads to.
    pub unreached: usize,
}

struct Rerun {
    /// While there is no replay engine to hold it.
    world: World,
    replay_engine: Option<ReplayEngine>,
    turns: Vec<(Turn, Replayed)>,
    /// Whether any of them has been hidden as private.
    has_hidden: bool,
    /// As the open batch began.
    registry: Rc<LoadedRegistry>,
}

/// Starts at the first anchor in or after the row `from`.
pub fn rerun(
    context: &ReplayContext,
    history: &mut HistoryReader,
    from: usize,
    observer: &mut impl Observer,
    progress: impl Fn(f64),
) -> Result<Ending, String> {
    let (past, mut unreached) = (&context.past, 0);
    let world = past.world_before(from)?.0;
    let mut run = Rerun {
        world,
        replay_engine: None,
        turns: Vec::new(),
        has_hidden: false,
        registry: Rc::default(),
    };
    let mut was_stopped = false;
    'rows: for index in from..past.row_count() {
        progress((index - from) as f64 / (past.row_count() - from) as f64);
        let row = past.row(index)?;
        for entry in row.inputs {
            match (entry, &mut run.replay_engine) {
                (Entry::Gap, _) => run.dismiss(),
                (Entry::Anchor(clock, name), None) => {
                    let world = std::mem::take(&mut run.world);
                    let mut replay_engine =
                        ReplayEngine::at_anchor(world, clock, &name, history, context.today)?;
                    run.registry = replay_engine.game().registry.clone();
                    run.replay_engine = Some(replay_engine);
                }
                (Entry::Turn(_), None) => unreached += 1,
                (Entry::Turn(mut turn), Some(replay_engine)) => {
                    was_stopped = observer.before(replay_engine, &turn).is_break();
                    if !was_stopped {
                        let mut played = replay_engine.perform(&turn)?;
                        run.has_hidden |= context.hide_if_private(&mut turn, &mut played);
                        run.turns.push((turn, played));
                    }
                }
                (Entry::FolderScan(name), Some(replay_engine)) => {
                    replay_engine.set_scan(history.scan(history.read(&name)?)?)
                }
                (Entry::Unchanged { output }, _) => {
                    was_stopped = run.end_batch(Changes::default(), Err(output), observer)?
                }
                (Entry::Anchor(..) | Entry::FolderScan(_) | Entry::Swapped, _) => {}
            }
            if was_stopped {
                break 'rows;
            }
        }
        was_stopped = run.end_batch(row.changes, Ok(row.outputs), observer)?;
        if was_stopped {
            break;
        }
    }
    Ok(Ending { replay_engine: run.replay_engine, was_stopped, unreached })
}

/// The row of the last anchor that comes before a transaction, if `is_it` picks any.
pub fn anchor_before(
    context: &ReplayContext,
    mut is_it: impl FnMut(&Turn) -> bool,
) -> Result<usize, String> {
    let mut anchored = 0;
    for index in 0..context.past.row_count() {
        for entry in context.past.inputs(index)?.1 {
            match entry {
                Entry::Anchor(..) => anchored = index,
                Entry::Turn(turn) if is_it(&turn) => return Ok(anchored),
                _ => {}
            }
        }
    }
    Ok(anchored)
}

impl Rerun {
    fn dismiss(&mut self) {
        if let Some(replay_engine) = self.replay_engine.take() {
            self.world = replay_engine.into_world();
            self.world.roll_back(Savepoint::START);
            self.turns.clear();
        }
    }

    /// `said` is the recorded output, or its checksum. Returns whether to stop.
    fn end_batch(
        &mut self,
        recorded: Changes,
        said: Result<Vec<Output>, u32>,
        observer: &mut impl Observer,
    ) -> Result<bool, String> {
        let Some(replay_engine) = &mut self.replay_engine else {
            return journal::apply(&mut self.world, recorded).map(|()| false);
        };
        let game = replay_engine.game();
        let changes = game.world.changes();
        let said_the_same = match &said {
            Ok(outputs) => *outputs == game.outputs,
            Err(sum) => *sum == checksum(&game.outputs),
        };
        let differs = changes != recorded || !said_the_same;
        let (turns, has_hidden) =
            (std::mem::take(&mut self.turns), std::mem::take(&mut self.has_hidden));
        // A test's closure cannot be recorded, so its outcome is taken on trust.
        let is_checked = !turns.iter().any(|(turn, _)| matches!(turn.cause, Cause::Test));
        let mismatch = (differs && is_checked).then(|| {
            let stores = changes.stores_that_differ(&recorded);
            let known = game.world.store_ids().filter(|id| stores.contains(id));
            Mismatch {
                stores: known.map(|id| game.world.name(id).into()).collect(),
                said: said.ok().filter(|_| !has_hidden),
            }
        });
        if observer.after(replay_engine, &Batch { turns, mismatch }).is_break() {
            return Ok(true);
        }
        let game = replay_engine.game();
        let before = std::mem::replace(&mut self.registry, game.registry.clone());
        if differs && !Rc::ptr_eq(&before, &game.registry) {
            // Its builds may not be those that the recorded world is for.
            self.dismiss();
            return journal::apply(&mut self.world, recorded).map(|()| false);
        } else if differs {
            game.take_authors();
            game.world.roll_back(Savepoint::START);
            journal::apply(&mut game.world, recorded)?;
        }
        replay_engine.commit();
        Ok(false)
    }
}
