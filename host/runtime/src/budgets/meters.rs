//! Counts the work of one input or tick, and undoes whatever passes its budget.

use std::collections::BTreeMap;

use mudhost_link::CallbackId;
use mudhost_pack_api::{Entity, Role};

use super::{Budget, pausing::pause_key, things::Unpaid};
use crate::{Game, Mark};

/// In steps. A node is one, and so is a pack's call to the host.
pub mod cost {
    pub const CALLBACK: u64 = 4;
    pub const ENTITY: u64 = 16;
    pub const DELAYED_CALL: u64 = 32;

    pub fn of_data(bytes: usize) -> u64 {
        bytes as u64 / 64
    }

    /// Dearer, since a client has to keep up with it.
    pub fn of_text(bytes: usize) -> u64 {
        bytes as u64 / 8
    }
}

/// For the owner's trees, by pack.
const OWNER: Usage = Usage { steps: 2_000_000, spawns: 20_000 };
/// A command comes once, where a tree may run on every tick.
const COMMAND_FACTOR: u64 = 4;

#[derive(Clone, PartialEq)]
enum Payer {
    /// Builders' trees, by their grant.
    Zone(String),
    /// The owner's trees, by their pack's place.
    Owner(usize),
    /// A builder's command, by their first grant.
    Builder(String),
    Admin,
    /// What packs do for builders' things. It is never undone: the rest of the things wait.
    Things(String),
}

#[derive(Clone, Copy, Default)]
struct Usage {
    steps: u64,
    spawns: u64,
}

struct Meter {
    payer: Payer,
    limit: Usage,
    used: Usage,
    by_tree: BTreeMap<Option<CallbackId>, Usage>,
    /// A limit of its own that a script has passed.
    runaway: Option<String>,
}

impl Meter {
    fn excess(&self) -> Option<String> {
        let Usage { steps, spawns } = self.limit;
        if self.runaway.is_some() {
            self.runaway.clone()
        } else if self.used.spawns > spawns {
            Some(format!("more than {spawns} entities made at once"))
        } else {
            (self.used.steps > steps).then(|| format!("more than {steps} steps at once"))
        }
    }

    /// The last tree to run may only have taken the last step.
    fn heaviest(&self) -> Option<CallbackId> {
        let has_spawned_too_many = self.used.spawns > self.limit.spawns;
        let weight = |it: &Usage| if has_spawned_too_many { it.spawns } else { it.steps };
        self.by_tree.iter().max_by_key(|(_, used)| weight(used)).and_then(|(&tree, _)| tree)
    }
}

#[derive(Default)]
pub struct Meters {
    all: Vec<Meter>,
    pub(crate) running: Option<usize>,
    /// A load runs trees for a whole world, so each run has a budget to itself.
    is_loading: bool,
    /// The trees to pause when the input ends, so that no rollback undoes it, each with its reason.
    pub(super) overruns: Vec<(String, String)>,
    pub(super) unpaid: Unpaid,
}

impl Meters {
    pub(crate) fn begin_tick(&mut self) {
        if self.running.is_none() {
            self.all.clear();
        }
    }

    /// The zone for whose thing a pack is working.
    pub(crate) fn things_zone(&self) -> Option<&String> {
        if let Payer::Things(zone) = &self.all[self.running?].payer { Some(zone) } else { None }
    }

    pub(crate) fn is_for_builder(&self) -> bool {
        let payer = self.running.map(|at| &self.all[at].payer);
        matches!(payer, Some(Payer::Zone(_) | Payer::Builder(_)))
    }
}

/// Work that is being counted.
pub struct Metered {
    meter: usize,
    outer: Option<usize>,
    before: Usage,
    mark: Mark,
    faults: usize,
    was_aborted: bool,
    /// `None` for a draft or a command, which cannot be paused.
    tree: Option<CallbackId>,
}

impl Game {
    #[inline]
    pub fn spend(&mut self, steps: u64) {
        if let Some(running) = self.turn.meters.running {
            self.add_usage(running, Usage { steps, spawns: 0 });
        }
    }

    /// For a builder's script that has passed a limit.
    pub fn exhaust_budget(&mut self, why: &str) {
        if let Some(running) = self.turn.meters.running {
            let why = format!("a script that ran away: {why}");
            self.turn.meters.all[running].runaway = Some(why.clone());
            self.turn.abort_reason = Some(why);
            self.spend(u32::MAX.into());
        }
    }

    pub(crate) fn count_spawn(&mut self) {
        if let Some(running) = self.turn.meters.running {
            self.add_usage(running, Usage { steps: cost::ENTITY, spawns: 1 });
        }
    }

    fn add_usage(&mut self, running: usize, more: Usage) {
        let meter = &mut self.turn.meters.all[running];
        meter.used.steps = meter.used.steps.saturating_add(more.steps);
        meter.used.spawns += more.spawns;
        if self.turn.abort_reason.is_none() && !matches!(meter.payer, Payer::Things(_)) {
            self.turn.abort_reason = meter.excess();
        }
    }

    /// Whether a zone has done all that it may in this input.
    pub(crate) fn is_spent(&self, zone: &str) -> bool {
        let Meters { all, is_loading, .. } = &self.turn.meters;
        let is_of_zone = |it: &&Meter| matches!(&it.payer, Payer::Zone(other) if other == zone);
        !is_loading && all.iter().find(is_of_zone).is_some_and(|it| it.excess().is_some())
    }

    /// Counts what the running callback does next as a thing's. False if the thing must wait.
    pub(crate) fn work_for(&mut self, thing: Entity) -> bool {
        if self.turn.meters.running.is_some() && self.turn.meters.things_zone().is_none() {
            return true;
        }
        self.turn.meters.running = None;
        let Some(zone) = self.paying_zone(thing).map(String::from) else { return true };
        let metered = self.begin_metering(Payer::Things(zone.clone()));
        let excess = metered.and_then(|it| self.turn.meters.all[it.meter].excess());
        let Some(excess) = excess else { return true };
        self.turn.meters.running = None;
        self.hold_back(zone, excess);
        false
    }

    /// Starts to count a tree of a pack, or a draft, for a zone or else as the owner's.
    pub fn begin_tree(
        &mut self,
        tree: Option<CallbackId>,
        pack: usize,
        zone: Option<&String>,
    ) -> Option<Metered> {
        let metered = self.begin_metering(zone.cloned().map_or(Payer::Owner(pack), Payer::Zone));
        metered.map(|it| Metered { tree, ..it })
    }

    /// `None` if it goes on the meter that is running. The owner's code always does.
    fn begin_metering(&mut self, payer: Payer) -> Option<Metered> {
        let outer = self.turn.meters.running;
        let is_nested = |at: usize| self.turn.meters.all[at].payer == payer;
        let is_on_caller =
            matches!(payer, Payer::Owner(_)) && self.turn.meters.things_zone().is_none();
        if outer.is_some_and(|at| is_on_caller || is_nested(at)) {
            return None;
        }
        if outer.is_none() && self.turn.meters.is_loading {
            self.turn.meters.all.clear();
        }
        let known = self.turn.meters.all.iter().position(|it| it.payer == payer);
        let meter = known.unwrap_or_else(|| {
            let (limit, used, by_tree) = (self.limit(&payer), Usage::default(), BTreeMap::new());
            self.turn.meters.all.push(Meter { payer, limit, used, by_tree, runaway: None });
            self.turn.meters.all.len() - 1
        });
        self.turn.meters.running = Some(meter);
        Some(Metered {
            meter,
            outer,
            before: self.turn.meters.all[meter].used,
            mark: self.mark(),
            faults: self.faults.len(),
            was_aborted: self.turn.abort_reason.is_some(),
            tree: None,
        })
    }

    fn limit(&self, payer: &Payer) -> Usage {
        let of_zone = |zone, factor| {
            let Budget { steps, spawns, .. } = self.budget(zone);
            Usage { steps: steps.saturating_mul(factor), spawns }
        };
        match payer {
            Payer::Zone(zone) | Payer::Things(zone) => of_zone(zone, 1),
            Payer::Builder(zone) => of_zone(zone, COMMAND_FACTOR),
            Payer::Owner(_) => OWNER,
            Payer::Admin => Usage { steps: u64::MAX, ..OWNER },
        }
    }

    /// If the tree has passed a budget, it is undone, and is paused when the input ends.
    pub fn end_tree(&mut self, metered: Metered, is_kept: bool) -> Result<(), String> {
        let meter = &mut self.turn.meters.all[metered.meter];
        let own = meter.by_tree.entry(metered.tree).or_default();
        own.steps += meter.used.steps - metered.before.steps;
        own.spawns += meter.used.spawns - metered.before.spawns;
        let culprit = meter.excess().map_or(metered.tree, |_| meter.heaviest());
        self.end_metering(&metered, is_kept).inspect_err(|reason| {
            // A player must not be able to pause one of the owner's rules, as by casting it on a crowd.
            let is_of_zone = matches!(self.turn.meters.all[metered.meter].payer, Payer::Zone(_));
            let is_real = !self.is_dry_run() && (is_of_zone || self.turn.actor.is_none());
            let Meters { all, overruns, .. } = &mut self.turn.meters;
            let meter = &mut all[metered.meter];
            let zone =
                if let Payer::Zone(zone) = &meter.payer { Some(zone.as_str()) } else { None };
            let culprit = culprit.filter(|_| is_real).map(|id| &self.registry.callbacks[id]);
            overruns.extend(culprit.map(|it| (pause_key(it, zone), reason.clone())));
            // The owner's other trees may be the game's rules, so they go on.
            if zone.is_none() {
                (meter.used, meter.by_tree, meter.runaway) = Default::default();
            }
        })
    }

    fn end_metering(&mut self, metered: &Metered, is_kept: bool) -> Result<(), String> {
        self.turn.meters.running = metered.outer;
        let meter = &self.turn.meters.all[metered.meter];
        let is_outer_abort = metered.was_aborted || self.turn.steps_left == Some(0);
        let result = match (meter.excess(), &meter.payer, &self.turn.abort_reason) {
            _ if is_outer_abort => Ok(()),
            (Some(excess), ..) => Err(excess),
            // A runaway chain must not fail the system or command that set the tree off.
            (_, Payer::Zone(_), Some(reason)) => Err(reason.clone()),
            (_, Payer::Zone(zone) | Payer::Builder(zone), _)
                if is_kept && self.world.savepoint() != metered.mark.world =>
            {
                let changes = self.world.differences(metered.mark.world).unwrap_or_default();
                self.charge(&zone.clone(), &changes)
            }
            _ => Ok(()),
        };
        if result.is_err() {
            self.roll_back(metered.mark);
            self.turn.abort_reason = None;
            // The libraries that were cut short are not to blame.
            self.faults.truncate(metered.faults);
        }
        result
    }

    /// Starts to count a command, if the role that it asks for is that of a builder.
    pub fn begin_command(&mut self, actor: Entity, least: Role) -> Option<Metered> {
        let payer = match least {
            Role::Builder if self.is_admin(actor) => Payer::Admin,
            Role::Builder => {
                Payer::Builder(self.grants(actor).zones.into_iter().next().unwrap_or_default())
            }
            _ => return None,
        };
        self.begin_metering(payer)
    }

    /// After an error, the command has been undone.
    pub fn end_command(&mut self, metered: Option<Metered>, is_kept: bool) -> Result<(), String> {
        metered.map_or(Ok(()), |it| self.end_metering(&it, is_kept).map_err(|it| past_budget(&it)))
    }

    /// Refuses a command at once if the rest of it would pass its budget, to judge by `done` parts.
    pub fn check_pace(&self, done: usize, parts: usize) -> Result<(), String> {
        let Some(meter) = self.turn.meters.running.map(|at| &self.turn.meters.all[at]) else {
            return Ok(());
        };
        let whole = |used: u64| used.saturating_mul(parts as u64) / done as u64;
        let used = Usage { steps: whole(meter.used.steps), spawns: whole(meter.used.spawns) };
        let foreseen =
            Meter { used, payer: Payer::Admin, by_tree: BTreeMap::new(), runaway: None, ..*meter };
        foreseen.excess().map_or(Ok(()), |excess| Err(past_budget(&excess)))
    }

    /// Runs a swap, whose hooks and data are on nobody's budget.
    pub fn loading<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let meters = &mut self.turn.meters;
        let outer = (std::mem::take(&mut meters.all), meters.running.take(), meters.is_loading);
        meters.is_loading = true;
        let result = work(self);
        let meters = &mut self.turn.meters;
        (meters.all, meters.running, meters.is_loading) = outer;
        // The trees may have other places now.
        meters.all.iter_mut().for_each(|meter| meter.by_tree.clear());
        result
    }
}

fn past_budget(excess: &str) -> String {
    format!("Nothing was changed. That would pass the budget, with {excess}.")
}
