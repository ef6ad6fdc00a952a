//! How far a builder's tree reaches, and what it may give to each port of a node.

use std::cell::Cell;

use mudhost_link::LiveType;
use mudhost_model::Permit;
use mudhost_pack_api::{
    Entity,
    abi::description::{Allowed, Kind},
};
use mudhost_runtime::Game;
use mudhost_schema::Value;

use crate::{
    limits::{check_at_most, check_effect},
    permit::{check_event, entities_in},
};

pub struct Reach<'a> {
    pub game: &'a Game,
    pub permit: &'a Permit,
    /// The steps that checks have taken are added to this.
    pub owed: &'a Cell<u64>,
}

pub fn check_node(node: &LiveType) -> Result<(), String> {
    match node.is_safe() {
        true => Ok(()),
        false => Err(format!("only an admin's tree can use `{}`", node.snake_name)),
    }
}

impl Reach<'_> {
    fn guests(&self) -> &[Entity] {
        if self.game.clock.now <= self.permit.until { &self.permit.guests } else { &[] }
    }

    /// The zone's things among the guests. They count for as long as they exist.
    fn own_guests(&self) -> impl Iterator<Item = Entity> {
        self.permit.guests.iter().copied().filter(|&it| self.covers(it))
    }

    pub(crate) fn covers(&self, entity: Entity) -> bool {
        self.permit.zones.iter().all(|zone| self.game.zone_covers(zone, entity))
    }

    /// A change to a template or a world would reach all that is in it.
    pub(crate) fn owns(&self, entity: Entity) -> bool {
        self.covers(entity) && !self.game.is_template(entity) && !self.game.is_world(entity)
    }

    /// Whether it may hurt, heal, move or reward something.
    fn may_affect(&self, entity: Entity) -> bool {
        let game = self.game;
        let has_come = || self.guests().contains(&entity) || self.covers(game.outermost(entity));
        if game.is_protected(entity) {
            let is_in_play = game.world.get(game.stores.in_play, entity).is_some();
            return (is_in_play || game.is_dry_run()) && has_come();
        }
        let is_written = game.world.get(game.stores.key, entity).is_some() || game.is_world(entity);
        // What is in somebody else's container, such as a player's body, may be under its rules.
        let is_loose = || {
            game.surroundings(entity).into_iter().all(|it| self.covers(it))
                || self.guests().contains(&entity) && game.carrier(entity).is_none()
        };
        self.owns(entity) || !is_written && has_come() && is_loose()
    }

    /// So that no effect or trinket can kill, rob or drag back somebody who has left.
    fn is_present(&self, entity: Entity) -> bool {
        let game = self.game;
        let is_acting =
            game.actor() == Some(entity) || game.is_dry_run() && game.is_protected(entity);
        // A potion may have destroyed itself already.
        let is_used = |&it: &Entity| self.owns(it) || !game.world.is_alive(it);
        self.covers(entity)
            || self.covers(game.outermost(entity))
            || is_acting && self.guests().iter().any(is_used)
    }

    /// Whether it may talk to something, or about it.
    fn is_near(&self, entity: Entity) -> bool {
        let place = self.game.outermost(entity);
        let mut others = self.guests().iter().copied().chain(self.own_guests());
        self.covers(place) || others.any(|it| self.game.outermost(it) == place)
    }

    /// For somebody else's template, whose trees keep their own authority. It must have been made to
    /// be an effect, and none of those trees may hear what its bearer types.
    fn is_harmless_effect(&self, template: Entity) -> bool {
        let (game, registry) = (self.game, &self.game.registry);
        let mut safe =
            registry.types.iter().filter(|ty| ty.kind == Kind::Component && ty.is_safe());
        let mut private = registry
            .types
            .iter()
            .filter(|ty| matches!(ty.kind, Kind::Event { .. }) && check_event(ty).is_err());
        safe.any(|ty| game.row(ty.store, template).is_some())
            && !private.any(|event| game.handles(registry, event, template))
    }

    fn refuse(&self, entity: Entity, problem: &str) -> Result<(), String> {
        Err(format!("`{}` {problem}", self.game.handle_of(entity)))
    }

    pub fn check_owned(&self, entity: Entity) -> Result<(), String> {
        match entity {
            _ if self.owns(entity) => Ok(()),
            _ if self.game.is_template(entity) => self.refuse(entity, "is a template"),
            _ => self.refuse(entity, "is not one of the zone's things"),
        }
    }

    pub fn check_affected(&self, entity: Entity) -> Result<(), String> {
        match entity {
            _ if self.may_affect(entity) => Ok(()),
            _ if self.game.is_template(entity) => self.refuse(entity, "is a template"),
            _ => self.refuse(entity, "is neither the zone's nor a visitor to it"),
        }
    }

    /// What is moved or destroyed takes along all that is inside it, but a character's belongings are
    /// its own affair.
    pub(crate) fn check_movable(&self, entity: Entity) -> Result<(), String> {
        let game = self.game;
        let is_carried = game.carrier(entity).is_some();
        let is_foreign = |&it: &Entity| {
            game.is_protected(it)
                || (is_carried || game.world.get(game.stores.key, it).is_some()) && !self.covers(it)
        };
        let inside = if game.is_protected(entity) { vec![] } else { game.with_contents(entity) };
        self.owed.set(self.owed.get() + inside.len() as u64);
        match inside.into_iter().find(is_foreign) {
            Some(it) => self.refuse(entity, &format!("has `{}` inside it", game.handle_of(it))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_present(&self, entity: Entity) -> Result<(), String> {
        match self.is_present(entity) {
            true => Ok(()),
            false => self.refuse(entity, "is outside the zone, and is not using one of its things"),
        }
    }

    pub fn check_near(&self, entity: Entity) -> Result<(), String> {
        if self.is_near(entity) {
            Ok(())
        } else {
            self.refuse(entity, "is not near the zone's things")
        }
    }

    pub(crate) fn check_call(&self, node: &LiveType, inputs: &[Value]) -> Result<(), String> {
        check_node(node)?;
        let affected = (0..inputs.len())
            .filter(|&port| matches!(node.allowed(port), None | Some(Allowed::Present)));
        let affected = entities_in(affected.map(|port| &inputs[port]));
        let moves_character = affected.iter().any(|&it| self.game.is_protected(it));
        for (port, value) in inputs.iter().enumerate() {
            self.check_port(node, port, value, moves_character)?;
            if let Some(Allowed::Place(_)) = node.allowed(port) {
                affected.iter().try_for_each(|&it| self.check_movable(it))?;
            }
        }
        Ok(())
    }

    /// A port with no mark takes what the tree may affect.
    pub fn check_port(
        &self,
        node: &LiveType,
        port: usize,
        value: &Value,
        moves_character: bool,
    ) -> Result<(), String> {
        let (game, allowed) = (self.game, node.allowed(port));
        if let Some(&Allowed::AtMost(most)) = allowed {
            return check_at_most(&node.record.fields[port].name, value, most);
        }
        // A node fails by itself on what has been destroyed.
        let mut living = entities_in([value]).into_iter().filter(|&it| game.world.is_alive(it));
        living.try_for_each(|entity| match allowed {
            Some(Allowed::Any) => Ok(()),
            Some(Allowed::Near) => self.check_near(entity),
            Some(need @ (Allowed::Present | Allowed::Harmed))
                if (*need == Allowed::Present || game.is_protected(entity))
                    && self.may_affect(entity) =>
            {
                self.check_present(entity)
            }
            Some(Allowed::Own) if self.covers(entity) => Ok(()),
            Some(Allowed::Own) => self.refuse(entity, "is outside the zone"),
            Some(Allowed::Effect) if !self.covers(entity) && !self.is_harmless_effect(entity) => {
                self.refuse(entity, "is an effect that only an admin's tree can give")
            }
            Some(Allowed::Effect) => check_effect(game, &self.permit.zones, entity),
            Some(Allowed::Place(component)) if moves_character => {
                let ty = game.registry.type_named(component).filter(|_| !game.is_template(entity));
                match ty.and_then(|ty| game.row(ty.store, entity)) {
                    Some(_) => Ok(()),
                    None => self.refuse(entity, "is no place for a character"),
                }
            }
            _ => self.check_affected(entity),
        })
    }
}
