//! Runs the history with the builds that ran it, and compares each batch with the record.

use std::{ops::ControlFlow, rc::Rc};

use mudhost_deploy::Shelf;
use mudhost_engine::{Played, Understudy};
use mudhost_journal::{self as journal, Cause, Entry, Turn};
use mudhost_model::checksum;
use mudhost_runtime::LoadedRegistry;
use mudhost_wire::Output;
use mudhost_world::{Changes, Savepoint, World};

use super::Studio;

pub const NOTHING_RECORDED: &str = "the journal holds no play to run again; see journal.keep_hours";

/// The transactions that were stored together.
pub struct Batch {
    /// Each as it was recorded, and as it came out.
    pub turns: Vec<(Turn, Played)>,
    pub mismatch: Option<Mismatch>,
}

pub struct Mismatch {
    pub stores: Vec<String>,
    /// `None` where the journal has only its checksum, or where some of it is private.
    pub said: Option<Vec<Output>>,
}

pub trait Audience {
    fn before(&mut self, _: &mut Understudy, _: &Turn) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// If it goes on after a mismatch, it is from the world as recorded.
    fn after(&mut self, _: &mut Understudy, _: &Batch) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub struct Ending {
    /// `None` if the history ends in a gap.
    pub understudy: Option<Understudy>,
    pub was_stopped: bool,
    /// Transactions that no anchor leads to.
    pub unreached: usize,
}

struct Rerun {
    /// While there is no understudy to hold it.
    world: World,
    understudy: Option<Understudy>,
    turns: Vec<(Turn, Played)>,
    /// Whether any of them has been hidden as private.
    has_hidden: bool,
    /// As the open batch began.
    registry: Rc<LoadedRegistry>,
}

/// Starts at the first anchor in or after the row `from`.
pub fn rerun(
    studio: &Studio,
    shelf: &mut Shelf,
    from: usize,
    audience: &mut impl Audience,
    progress: impl Fn(f64),
) -> Result<Ending, String> {
    let (past, mut unreached) = (&studio.past, 0);
    let world = past.world_before(from)?.0;
    let mut run = Rerun {
        world,
        understudy: None,
        turns: Vec::new(),
        has_hidden: false,
        registry: Rc::default(),
    };
    let mut was_stopped = false;
    'rows: for index in from..past.row_count() {
        progress((index - from) as f64 / (past.row_count() - from) as f64);
        let row = past.row(index)?;
        for entry in row.inputs {
            match (entry, &mut run.understudy) {
                (Entry::Gap, _) => run.dismiss(),
                (Entry::Anchor(clock, name), None) => {
                    let world = std::mem::take(&mut run.world);
                    let mut understudy =
                        Understudy::at_anchor(world, clock, &name, shelf, studio.today)?;
                    run.registry = understudy.game().registry.clone();
                    run.understudy = Some(understudy);
                }
                (Entry::Turn(_), None) => unreached += 1,
                (Entry::Turn(mut turn), Some(understudy)) => {
                    was_stopped = audience.before(understudy, &turn).is_break();
                    if !was_stopped {
                        let mut played = understudy.perform(&turn)?;
                        run.has_hidden |= studio.hide_if_private(&mut turn, &mut played);
                        run.turns.push((turn, played));
                    }
                }
                (Entry::Survey(name), Some(understudy)) => {
                    understudy.set_survey(shelf.survey(shelf.read(&name)?)?)
                }
                (Entry::Unchanged { output }, _) => {
                    was_stopped = run.end_batch(Changes::default(), Err(output), audience)?
                }
                (Entry::Anchor(..) | Entry::Survey(_) | Entry::Swapped, _) => {}
            }
            if was_stopped {
                break 'rows;
            }
        }
        was_stopped = run.end_batch(row.changes, Ok(row.outputs), audience)?;
        if was_stopped {
            break;
        }
    }
    Ok(Ending { understudy: run.understudy, was_stopped, unreached })
}

/// The row of the last anchor that comes before a transaction, if `is_it` picks any.
pub fn anchor_before(
    studio: &Studio,
    mut is_it: impl FnMut(&Turn) -> bool,
) -> Result<usize, String> {
    let mut anchored = 0;
    for index in 0..studio.past.row_count() {
        for entry in studio.past.inputs(index)?.1 {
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
        if let Some(understudy) = self.understudy.take() {
            self.world = understudy.into_world();
            self.world.roll_back(Savepoint::START);
            self.turns.clear();
        }
    }

    /// `said` is the recorded output, or its checksum. Returns whether to stop.
    fn end_batch(
        &mut self,
        recorded: Changes,
        said: Result<Vec<Output>, u32>,
        audience: &mut impl Audience,
    ) -> Result<bool, String> {
        let Some(understudy) = &mut self.understudy else {
            return journal::apply(&mut self.world, recorded).map(|()| false);
        };
        let game = understudy.game();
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
        if audience.after(understudy, &Batch { turns, mismatch }).is_break() {
            return Ok(true);
        }
        let game = understudy.game();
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
        understudy.commit();
        Ok(false)
    }
}
