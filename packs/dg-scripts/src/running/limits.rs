//! Stops a script that runs away, and keeps its trigger from starting again.

use mudhost_pack_api::prelude::*;

use super::{Done, Run, problem, waiting::hash};
use crate::data::DgSource;

/// Each takes several of the 32 callbacks that the host lets nest.
const DEEPEST: u32 = 6;
/// Of a script and all that it sets off, until it ends or waits.
const MOST_LINES: u32 = 10_000;
/// By one trigger, on all its holders together.
const MOST_LOADS_A_MINUTE: u32 = 1000;

/// The scripts that are running inside each other. It is at its default between inputs.
#[derive(Resource, Serialize, Deserialize, Clone, Copy, Default)]
pub struct Nesting {
    depth: u32,
    lines: u32,
    /// Of the first run among them that has it. See [`super::waiting::Progress`].
    pub(super) private_to: Option<Entity>,
}

/// On a trigger that has run away. It lapses when the source changes.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
pub struct DgPaused {
    source: u64,
    pub reason: String,
}

/// How many things a trigger has loaded in the minute that it last did.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(incidental, reserved, yields)]
struct DgLoads {
    minute: u64,
    count: u32,
}

pub fn register(pack: &mut Pack) {
    pack.resource::<Nesting>();
    pack.component::<DgPaused>();
    pack.component::<DgLoads>();
}

fn source_hash(world: &World, trigger: Entity) -> u64 {
    world.get::<DgSource>(trigger).map_or(0, |it| hash(&it.text))
}

pub fn pause_of(world: &World, trigger: Entity) -> Option<DgPaused> {
    world.get::<DgPaused>(trigger).filter(|it| it.source == source_hash(world, trigger))
}

impl Run<'_> {
    /// False if it may not run.
    pub(super) fn enter(&mut self) -> Outcome<bool> {
        if pause_of(self.world, self.progress.trigger).is_some() {
            return Ok(false);
        }
        if self.nesting.depth >= DEEPEST {
            self.report(&format!("it did not run, as {DEEPEST} scripts had set each other off"));
            return Ok(false);
        }
        self.nesting.depth += 1;
        self.nesting.private_to = self.nesting.private_to.or(self.progress.private_to);
        Ok(true)
    }

    pub(super) fn leave(&mut self) -> Outcome {
        self.keep_trace()?;
        self.progress.private_to = self.nesting.private_to;
        self.world.set_resource(match self.nesting.depth - 1 {
            0 => Nesting::default(),
            depth => Nesting { depth, ..self.nesting },
        })
    }

    /// False if the script must end.
    pub(super) fn count_line(&mut self) -> bool {
        self.nesting.lines += 1;
        // Those that it has set off only end, since they may be another builder's.
        if self.nesting.lines > MOST_LINES && self.nesting.depth == 1 {
            self.pause(format!(
                "it ran {MOST_LINES} lines without a wait, with those that it set off"
            ));
        }
        self.nesting.lines <= MOST_LINES
    }

    pub fn count_load(&mut self) -> Done {
        let (trigger, minute) = (self.progress.trigger, self.world.now().as_secs() / 60);
        let so_far = self.world.get::<DgLoads>(trigger).filter(|it| it.minute == minute);
        let count = so_far.unwrap_or_default().count + 1;
        if count > MOST_LOADS_A_MINUTE {
            let reason = format!("it loaded {MOST_LOADS_A_MINUTE} things in a minute");
            self.pause(reason.clone());
            return problem(reason);
        }
        Ok(self.world.insert(trigger, DgLoads { minute, count })?)
    }

    fn pause(&mut self, reason: String) {
        let trigger = self.progress.trigger;
        if pause_of(self.world, trigger).is_none() {
            self.tell_staff(&format!("{reason}. It is paused until it is edited or resumed."));
            let source = source_hash(self.world, trigger);
            // The trigger may have been destroyed meanwhile, and then needs no pause.
            let _ = self.world.insert(trigger, DgPaused { source, reason });
        }
        self.progress.next = u32::MAX;
    }
}
