//! What a builder may put in a component or an effect, by a command or by a tree.

use mudhost_link::LiveType;
use mudhost_model::DATA_VERSION;
use mudhost_pack_api::{
    Bases, Entity,
    abi::description::{Allowed, Kind, Mark},
};
use mudhost_runtime::Game;
use mudhost_schema::Value;

use crate::permit::entities_in;

fn components(game: &Game) -> impl Iterator<Item = &LiveType> {
    game.registry.types.iter().filter(|ty| ty.kind == Kind::Component && ty.owner() != "host")
}

pub(crate) fn check_at_most(name: &str, value: &Value, most: f64) -> Result<(), String> {
    match value.number().is_some_and(|number| number > most) {
        true => Err(format!("only an admin can set `{name}` above {most}")),
        false => Ok(()),
    }
}

/// An entity's rows of the types that limit builders, from before a change.
pub struct Before(Vec<Option<Vec<u8>>>);

impl Before {
    /// `None` for an entity that is yet to be made.
    pub fn of(game: &Game, entity: Option<Entity>) -> Self {
        let types = components(game).filter(|ty| ty.limits_builders());
        Self(types.map(|ty| game.row(ty.store, entity?).map(Vec::from)).collect())
    }

    /// Refuses a change that is not for builders. What the owner has put there may stay.
    pub(crate) fn check(
        self,
        game: &Game,
        entity: Entity,
        is_own: impl Fn(Entity) -> bool,
    ) -> Result<(), String> {
        for (ty, old) in components(game).filter(|ty| ty.limits_builders()).zip(self.0) {
            let new = game.row(ty.store, entity).filter(|&new| old.as_deref() != Some(new));
            let Some(Ok(new)) = new.map(|row| ty.record.decode(row)) else { continue };
            if old.is_none() && ty.marks.contains(&Mark::Reserved) {
                return Err(format!("only an admin can give something `{}`", ty.short_name()));
            }
            let old = old.and_then(|row| ty.record.decode(&row).ok()).unwrap_or_default();
            for (at, value) in new.iter().enumerate().filter(|&(at, it)| old.get(at) != Some(it)) {
                let name = format!("{}.{}", ty.short_name(), ty.record.fields[at].name);
                let known = entities_in(old.get(at));
                let is_foreign = |&it: &Entity| !known.contains(&it) && !is_own(it);
                match (ty.allowed(at), entities_in([value]).into_iter().find(is_foreign)) {
                    (Some(&Allowed::AtMost(most)), _) => check_at_most(&name, value, most)?,
                    (Some(Allowed::Own), Some(it)) => {
                        let it = game.handle_of(it);
                        return Err(format!("only an admin can put `{it}` in `{name}`"));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// For a change that a member of staff has made. The caller rolls back after an error.
    pub fn check_edit(self, game: &Game, actor: Entity, entity: Entity) -> Result<(), String> {
        if game.rank(actor).is_admin() {
            return Ok(());
        }
        let checked = self.check(game, entity, |it| game.check_may_change(actor, it).is_ok());
        checked
            .and_then(|()| check_effects_in_use(game, actor, entity))
            .map_err(|problem| format!("That is beyond your zones: {problem}."))
    }
}

/// Whether a component is one that data declares, in a pack that is wholly in these zones.
pub(crate) fn is_declared_in(zones: &[String], ty: &LiveType) -> bool {
    ty.version == DATA_VERSION && zones.iter().all(|it| it.strip_suffix(':') == Some(ty.owner()))
}

/// Refuses a template that would change more of its bearer than a zone may.
pub(crate) fn check_effect(game: &Game, zones: &[String], template: Entity) -> Result<(), String> {
    let unfit = components(game).filter(|ty| !ty.is_safe() && !is_declared_in(zones, ty));
    let mut stores = unfit.map(|ty| ty.store).chain(game.world.tag_stores());
    match stores.find(|&store| game.world.get(store, template).is_some()) {
        Some(store) => Err(format!(
            "the effect `{}` holds `{}`, which only an admin's effect may",
            game.handle_of(template),
            game.world.name(store)
        )),
        None => Ok(()),
    }
}

/// A change to a template reaches the visitors who have it, or one of its heirs, as an effect.
fn check_effects_in_use(game: &Game, actor: Entity, template: Entity) -> Result<(), String> {
    let heirs = game.heirs_by_family(template);
    let zones = [game.grant_over(actor, &game.handle_of(template)).unwrap_or_default()];
    for family in &heirs.families {
        let Bases { templates, .. } = game.get_host(family[0]).unwrap_or_default();
        for (at, &base) in templates.iter().enumerate() {
            let is_visitor = |&heir: &Entity| {
                game.is_protected(heir)
                    || at > 0
                        && game.own_key(heir).is_none()
                        && game.check_may_change(actor, heir).is_err()
            };
            if (base == template || heirs.templates.contains(&base))
                && game.check_may_change(actor, base).is_ok()
                && family.iter().any(is_visitor)
            {
                check_effect(game, &zones, base)?;
            }
        }
    }
    Ok(())
}
