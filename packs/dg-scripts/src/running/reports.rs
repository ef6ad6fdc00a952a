//! What staff are told of a running script.

use mudhost_pack_api::{Key, prelude::*};

use super::Run;
use crate::{language::words::as_typed, things::name};

/// A trigger that goes wrong at every run is reported this often.
const QUIET_FOR: Duration = Duration::from_secs(3600);

/// The source, a member of staff, is shown each line that the target runs.
#[derive(Relation, Serialize, Deserialize)]
#[data(incidental, yields)]
pub struct DgTracing;

pub fn register(pack: &mut Pack) {
    pack.relation::<DgTracing>();
}

/// Those who trace it and may still edit it.
pub fn tracers(world: &World, trigger: Entity) -> Vec<Entity> {
    let mut tracers = world.sources::<DgTracing>(trigger);
    tracers.retain(|&it| world.has::<InPlay>(it) && may_edit(world, it, trigger));
    tracers
}

fn may_edit(world: &World, player: Entity, trigger: Entity) -> bool {
    world.get::<Account>(player).is_some_and(|it| it.role >= Role::Builder)
        && world.check_may_change(player, trigger).is_ok()
}

impl Run<'_> {
    fn located(&self, message: &str) -> String {
        let key = self.world.get::<Key>(self.progress.trigger).map(|it| it.key).unwrap_or_default();
        let (line, holder) = (self.line + 1, name(self.world, self.holder));
        format!("{key}, line {line}, on {holder}: {}", as_typed(message))
    }

    pub(super) fn trace(&self, message: impl FnOnce() -> String) {
        if !self.tracers.is_empty() {
            let line = Text::new().styled(Color::BrightBlack, self.located(&message()));
            self.tracers.iter().for_each(|&it| self.world.tell(it, &line));
        }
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
