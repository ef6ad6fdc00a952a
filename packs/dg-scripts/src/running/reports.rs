//! What staff are told of a running script.

use mudhost_pack_api::{Key, prelude::*};

use super::{Given, Run};
use crate::{
    data::DgTrigger,
    fields::{diku_command, rooms::DIRECTIONS},
    firing::talk::is_open_to_builders,
    language::words::as_typed,
    things::{is_character, name},
};

/// A trigger that goes wrong at every run is reported this often.
const QUIET_FOR: Duration = Duration::from_secs(3600);
/// Of a trace, for `@trigger trace`.
const KEPT_LINES: usize = 200;

/// The source, a member of staff, is shown each line that the target runs.
#[derive(Relation, Serialize, Deserialize)]
#[data(incidental, yields)]
pub struct DgTracing;

/// The newest lines of a builder's trace, since the web tools get only answers to their commands.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(incidental, private, reserved, yields)]
pub struct DgTraced {
    pub lines: Vec<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgTraced>();
    pack.relation::<DgTracing>();
}

/// Those who trace it and are still staff.
pub fn tracers(world: &World, trigger: Entity) -> Vec<Entity> {
    let mut tracers = world.sources::<DgTracing>(trigger);
    tracers.retain(|&it| is_staff(world, it));
    tracers
}

/// The player whose words a run is given, if those may be private: a command that no builder's
/// trigger could take, or what is said to the holder alone.
pub(super) fn private_to(
    world: &World,
    holder: Entity,
    trigger: Entity,
    given: &[(&str, Given)],
) -> Option<Entity> {
    let is_private = |(name, value): &(&str, Given)| match (*name, value) {
        ("cmd", Given::Text(word)) => {
            let is_step =
                world.is_command(word) && DIRECTIONS.contains(&&*diku_command(world, word));
            let trigger = world.get::<DgTrigger>(trigger);
            !is_step && !trigger.is_some_and(|it| is_open_to_builders(world, word, &it))
        }
        ("victim", Given::Thing(victim)) => *victim == holder,
        _ => false,
    };
    let actor = given.iter().find_map(|it| match it {
        ("actor", Given::Thing(actor)) => Some(*actor),
        _ => None,
    });
    actor.filter(|&it| is_character(world, it) && given.iter().any(is_private))
}

fn is_staff(world: &World, player: Entity) -> bool {
    world.get::<Account>(player).is_some_and(|it| it.role >= Role::Builder)
}

fn may_edit(world: &World, player: Entity, trigger: Entity) -> bool {
    is_staff(world, player) && world.check_may_change(player, trigger).is_ok()
}

impl Run<'_> {
    fn located(&self, message: &str) -> String {
        let key = self.world.get::<Key>(self.progress.trigger).map(|it| it.key).unwrap_or_default();
        let (line, holder) = (self.line + 1, name(self.world, self.holder));
        format!("{key}, line {line}, on {holder}: {}", as_typed(message))
    }

    pub(super) fn trace(&self, message: impl FnOnce() -> String) {
        if self.tracers.is_empty() {
            return;
        }
        let line = self.located(&message());
        for &tracer in &self.tracers {
            if self.nesting.private_to.is_none_or(|it| it == tracer) {
                self.world.tell(tracer, Text::new().styled(Color::BrightBlack, &line));
                self.traced.borrow_mut().push((tracer, line.clone()));
            }
        }
    }

    pub(super) fn keep_trace(&mut self) -> Outcome {
        let traced = self.traced.take();
        for &tracer in self.tracers.iter().filter(|_| !traced.is_empty()) {
            let DgTraced { mut lines } = self.world.get(tracer).unwrap_or_default();
            lines.extend(traced.iter().filter(|it| it.0 == tracer).map(|it| it.1.clone()));
            lines.drain(..lines.len().saturating_sub(KEPT_LINES));
            self.world.insert(tracer, DgTraced { lines })?;
        }
        Ok(())
    }

    /// For a line that did nothing. Old worlds have many, so only those who trace are told.
    pub fn complain(&self, why: &str) {
        self.trace(|| format!("nothing was done: {why}"));
        tracing::debug!("{}", self.located(why));
    }

    pub fn log(&self, message: &str) {
        self.trace(|| message.into());
        tracing::info!("{}", self.located(message));
    }

    /// For a script that was cut short.
    pub(super) fn report(&mut self, why: &str) {
        let (trigger, quiet) = (self.progress.trigger, "dg-scripts:reported");
        self.trace(|| why.into());
        if self.world.cooldown(trigger, quiet).is_zero()
            && self.world.start_cooldown(trigger, quiet, QUIET_FOR).is_ok()
        {
            self.tell_staff(&format!("{why}."));
        }
    }

    pub(super) fn tell_staff(&self, message: &str) {
        let (world, message) = (&*self.world, self.located(message));
        tracing::warn!("{message}");
        for player in world.players() {
            if may_edit(world, player, self.progress.trigger) {
                world.tell(
                    player,
                    Text::new().styled(Color::Yellow, format!("[dg-scripts] {message}")),
                );
            }
        }
    }
}
