//! Load triggers, and readying a thing for the triggers that need no event to name it.

use mudhost_diku_types::Attribute;
use mudhost_pack_api::{Attach, prelude::*};
use mudhost_stdlib_types::{Room, TAKES_GIFTS, Witnessed};

use super::{by_chance, clock, fire, talk::WATCH};
use crate::{
    attaching::attached,
    data::{DgAttached, DgTrigger, When},
};

/// A thing with triggers has been made, by something else than a script.
#[derive(Timer, Serialize, Deserialize)]
struct Loaded {
    entity: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.resource::<ScriptIsLoading>();
    pack.on(made).reads_only();
    pack.on_change(|world, change: Change<DgAttached>| prepare(world, change.entity))
        .named("reattached");
    pack.on_change(retyped);
    pack.timer(|world, Loaded { entity }| load(world, entity));
    pack.on_load(|world, _| {
        let holders = world.query::<()>().with::<DgAttached>().in_every_world().entities();
        holders.into_iter().try_for_each(|it| prepare(world, it))
    });
}

fn types(world: &World, holder: Entity) -> Vec<When> {
    let triggers = attached(world, holder).into_iter().filter_map(|it| world.get::<DgTrigger>(it));
    triggers.flat_map(|it| it.on).collect()
}

fn prepare(world: &mut World, holder: Entity) -> Outcome {
    if !world.exists(holder) {
        return Ok(());
    }
    let types = types(world, holder);
    match (types.contains(&When::Act), world.handles::<Witnessed>(holder)) {
        (true, false) => world.attach(WATCH, Attach::to(holder).as_field("watcher"))?,
        (false, true) => world.detach(WATCH, holder)?,
        _ => {}
    }
    let takes_gifts = types.contains(&When::Receive) || types.contains(&When::Bribe);
    if takes_gifts && !world.has_tag(holder, TAKES_GIFTS) {
        world.tag(holder, TAKES_GIFTS)?;
    }
    clock::enrol(world, holder, &types)
}

fn retyped(world: &mut World, change: Change<DgTrigger>) -> Outcome {
    // A new one is on nothing yet, or comes with its holders.
    if change.old.is_none_or(|old| change.new.is_some_and(|new| new.on == old.on)) {
        return Ok(());
    }
    let holders = world.query::<&DgAttached>().in_every_world().iter();
    let holders = holders.filter(|(_, it)| it.triggers.contains(&change.entity));
    holders.map(|it| it.0).try_for_each(|holder| prepare(world, holder))
}

/// Its load trigger waits for the next tick, when its room and its things are all there.
fn made(world: &mut World, created: &mut Event<EntityCreated>) -> Outcome {
    let entity = created.entity;
    if !world.has::<DgAttached>(entity) {
        return Ok(());
    }
    prepare(world, entity)?;
    let types = types(world, entity);
    if types.contains(&When::Timer) {
        let hours = world.call(Attribute { entity, name: "timer".into() }).unwrap_or(0);
        clock::set_timer(world, entity, hours)?;
    }
    let is_due = types.contains(&When::Load) || types.contains(&When::Reset);
    if is_due && !world.resource::<ScriptIsLoading>().0 {
        world.after(Duration::ZERO, Loaded { entity })?;
    }
    Ok(())
}

fn load(world: &mut World, entity: Entity) -> Outcome {
    match world.has::<Room>(entity) {
        true => clock::reset(world, entity),
        false => fire(world, entity, When::Load, by_chance, &[]).map(drop),
    }
}

/// True only inside [`after_loading`].
#[derive(Resource, Serialize, Deserialize, Default)]
pub struct ScriptIsLoading(bool);

/// What a script loads runs its load trigger at once, before the script's next line.
pub fn after_loading(
    world: &mut World,
    make: impl FnOnce(&mut World) -> Outcome<Entity>,
) -> Outcome<Entity> {
    world.set_resource(ScriptIsLoading(true))?;
    let made = make(world)?;
    world.set_resource(ScriptIsLoading(false))?;
    load(world, made).map(|()| made)
}
