//! Pausing a tree that has passed its budget, or all that a zone runs.

use mudhost_link::{Callback, CallbackId};
use mudhost_model::{grant_of, zone_name};
use mudhost_pack_api::{Color, Entity, Text};

use crate::Game;

/// Starts the reason of a pause for a budget.
const PAST_BUDGET: &str = "for passing its budget, with";
/// Explained for one input.
const MAX_DENIALS: usize = 10;

/// The key of the entry of a callback that data defines: `mill:tree trap` is in `mill:trap`.
pub(crate) fn entry_key(callback_key: &str) -> Option<String> {
    let (pack, rest) = callback_key.split_once(':')?;
    Some(format!("{pack}:{}", rest.split(' ').nth(1)?))
}

/// A tree that a zone only calls or inherits is paused for that zone alone.
pub(super) fn pause_key(callback: &Callback, zone: Option<&str>) -> String {
    match zone.filter(|&zone| callback.authority.as_deref() != Some(zone)) {
        Some(zone) => format!("{} for {}", callback.key, zone_name(zone)),
        None => callback.key.clone(),
    }
}

impl Game {
    /// Whether a tree may run now on behalf of these zones, or with none as the owner's.
    pub fn may_run(&self, id: CallbackId, zones: &[String]) -> bool {
        !self.is_halted(id, zones) && !zones.iter().any(|zone| self.is_spent(zone))
    }

    /// Whether it is paused, by itself or with its zone.
    pub(crate) fn is_halted(&self, id: CallbackId, zones: &[String]) -> bool {
        let (callback, overruns) = (&self.registry.callbacks[id], &self.turn.meters.overruns);
        if self.world.len(self.stores.paused) > 0 || !overruns.is_empty() {
            let key = pause_key(callback, zones.first().map(String::as_str));
            if !zones.is_empty() && self.is_paused(&key) || overruns.iter().any(|it| it.0 == key) {
                return true;
            }
        }
        self.paused_zones().any(|paused| {
            zones.iter().any(|zone| self.zone_covers_key(paused, zone))
                || entry_key(&callback.key).is_some_and(|key| self.zone_covers_key(paused, &key))
        })
    }

    pub fn paused_zones(&self) -> impl Iterator<Item = &str> {
        let records = self.world.records(self.stores.paused_zones, &[]);
        records.filter_map(|(zone, _)| str::from_utf8(zone).ok())
    }

    /// Returns whether it was paused.
    pub fn pause_zone(&mut self, zone: &str, is_paused: bool) -> bool {
        let was_paused = self.world.remove_record(self.stores.paused_zones, zone.as_bytes());
        if is_paused {
            self.world.put_record(self.stores.paused_zones, zone.as_bytes(), &[]);
        } else if was_paused {
            self.retry_delayed_calls("");
        }
        was_paused
    }

    /// The trees that a budget has paused in a zone, or for it, each with the reason.
    pub fn overruns_in(&self, zone: &str) -> Vec<(String, String)> {
        let keys = self.keys(self.stores.paused, "").into_iter();
        let paused =
            keys.filter(|key| self.zone_covers_key(zone, &answerable(key))).filter_map(|key| {
                let reason: String = self.load(self.stores.paused, key.as_bytes())?;
                reason.starts_with(PAST_BUDGET).then_some((key, reason))
            });
        paused.collect()
    }

    /// Ends the pauses that budgets have caused, for the keys that pass a test. Returns those keys.
    pub fn end_overruns(&mut self, zone: &str, is_meant: impl Fn(&str) -> bool) -> Vec<String> {
        let mut keys: Vec<_> = self.overruns_in(zone).into_iter().map(|(key, _)| key).collect();
        keys.retain(|key| entry_key(key).is_some_and(|it| is_meant(&it)));
        keys.iter()
            .for_each(|key| _ = self.world.remove_record(self.stores.paused, key.as_bytes()));
        if !keys.is_empty() {
            self.retry_delayed_calls("");
        }
        keys
    }

    /// Says what went wrong in a zone's code to whoever set it off, if they could mend it. They are
    /// told when the input ends, so that no rollback takes it back.
    pub fn tell_author(&mut self, actor: Option<Entity>, zone: &str, news: String) {
        let builder = actor.filter(|&it| self.may_edit(&self.own_rank(it), zone));
        let Some(builder) = builder.filter(|_| !self.is_dry_run()) else { return };
        let denial = (builder, news);
        if self.turn.denials.len() < MAX_DENIALS && !self.turn.denials.contains(&denial) {
            self.turn.denials.push(denial);
        }
    }

    /// Does what the budgets of an input leave for its end.
    pub fn settle_budgets(&mut self) {
        self.settle_things();
        for (builder, news) in std::mem::take(&mut self.turn.denials) {
            self.tell_notice(builder, &news);
        }
        for (key, excess) in std::mem::take(&mut self.turn.meters.overruns) {
            let reason = format!("{PAST_BUDGET} {excess}");
            if !self.is_paused(&key) {
                self.save(self.stores.paused, key.as_bytes(), &reason);
                self.notify_zone(&answerable(&key), &self.overrun_news(&key, &reason));
            }
        }
    }

    fn overrun_news(&self, key: &str, reason: &str) -> String {
        let zone = self.zone_of_key(&answerable(key));
        let zone = zone_name(&zone);
        format!(
            "{key} was undone and is paused {reason}, until it is changed or `@zone resume {zone}`"
        )
    }

    /// Tells a builder who arrives of the trees that were paused meanwhile.
    pub fn remind_of_overruns(&mut self, player: Entity) {
        for zone in self.grants(player).zones {
            for (key, reason) in self.overruns_in(&zone) {
                self.tell_notice(player, &self.overrun_news(&key, &reason));
            }
        }
    }

    /// Tells the admins, and the builders who may edit a key.
    pub(super) fn notify_zone(&mut self, key: &str, news: &str) {
        self.notify_admins(news);
        for builder in self.world.entities_with(self.stores.grants).collect::<Vec<_>>() {
            let has_key = self.grants(builder).zones.iter().any(|it| self.zone_covers_key(it, key));
            if has_key && !self.is_admin(builder) && self.session(builder).is_some() {
                self.tell_notice(builder, news);
            }
        }
    }

    /// Tells staff something that comes from the server, and not from the game.
    pub fn tell_notice(&mut self, to: Entity, news: &str) {
        self.tell(to, Text::new().styled(Color::Yellow, "[mudhost] ").plain(news));
    }
}

/// The key or grant whose builders answer for a pause.
fn answerable(pause_key: &str) -> String {
    match pause_key.split_once(" for ") {
        Some((_, zone)) => grant_of(zone),
        None => entry_key(pause_key).unwrap_or_default(),
    }
}
