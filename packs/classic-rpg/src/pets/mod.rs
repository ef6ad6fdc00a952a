//! Pets: getting one, keeping it near, and letting it go.

mod orders;

use mudhost_classic_rpg_types::{MakePet, PetOf, SoldAsPet, Trading};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Find, Following, Npc, Position, Posture, RoomLeave, Scope, Spawn, StartingRoom, Teleport,
};

use crate::{
    combat::{is_player, leaving::disengage, opponent, together},
    holds,
    rules::numbers,
    tried,
};

/// `data/pets.toml` says what each is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct PetRules {
    #[data(max = 20)]
    most: u32,
    orders: Vec<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<PetRules>();
    pack.component::<SoldAsPet>();
    pack.relation::<PetOf>();
    pack.function(make_pet);
    // After every handler that wants to see the item.
    pack.on(hand_over_pet).priority(Priority::Lowest);
    pack.on(call_off_on_leaving).priority(Priority::Highest).reads_only();
    pack.on(take_pets_out_of_play).priority(Priority::Low);
    pack.on(bring_pets_back);
    pack.on(free_pets_of_deleted);
    pack.typed_command("dismiss <pet>", dismiss).yields();
    orders::register(pack);
}

fn pet_rules(world: &World) -> PetRules {
    numbers(world, "pet-rules")
}

pub fn is_pet(world: &World, entity: Entity) -> bool {
    world.target::<PetOf>(entity).is_some()
}

/// Who answers for somebody: a pet's master, or else they themself.
pub fn side_of(world: &World, entity: Entity) -> Entity {
    world.target::<PetOf>(entity).unwrap_or(entity)
}

fn make_pet(world: &mut World, MakePet { creature, master }: MakePet) -> Outcome {
    let is_free =
        world.has::<Npc>(creature) && !is_player(world, creature) && !is_pet(world, creature);
    holds(is_free && is_player(world, master))?;
    let most = pet_rules(world).most;
    if world.sources::<PetOf>(master).len() >= most as usize {
        return refuse(msg!(world, "pet-too-many", most));
    }
    disengage(world, creature)?;
    world.link(creature, PetOf, master)?;
    heel(world, creature, master)?;
    world.call(Act::new(creature, msg!(world, "pet-gained")).target(master).to_others(""))?;
    world.tell(master, msg!(world, "pet-hint"));
    Ok(())
}

/// Following cannot go round in a circle, so a master who follows the pet stops.
fn heel(world: &mut World, pet: Entity, master: Entity) -> Outcome {
    let mut leaders = std::iter::successors(Some(master), |&it| world.target::<Following>(it));
    if let Some(follower) = leaders.find(|&it| world.target::<Following>(it) == Some(pet)) {
        world.unlink::<Following>(follower, pet);
    }
    world.link(pet, Following, master)
}

fn hand_over_pet(world: &mut World, deal: &mut Event<Trading>) -> Outcome {
    let Some(SoldAsPet { creature }) = world.get(deal.item).filter(|_| deal.buying) else {
        return Ok(());
    };
    let at = world.target::<Position>(deal.customer).or_refuse(msg!(world, "deal-off"))?;
    world.destroy(deal.item)?;
    let creature = world.call(Spawn { template: creature, at })?;
    world.call(MakePet { creature, master: deal.customer })
}

/// A pet does not fight on without its master.
pub fn call_off(world: &mut World, master: Entity) -> Outcome {
    world.sources::<PetOf>(master).into_iter().try_for_each(|pet| disengage(world, pet))
}

fn call_off_on_leaving(world: &mut World, left: &mut Event<RoomLeave>) -> Outcome {
    call_off(world, left.entity)
}

/// Brings the pets that a recall or a death has left behind. None goes into another world, such as
/// an arena.
pub fn catch_up(world: &mut World, master: Entity, room: Entity) {
    for pet in world.sources::<PetOf>(master) {
        let is_lost = world.target::<Following>(pet) == Some(master)
            && !together(world, pet, master)
            && world.world_of(pet) == world.world_of(room)
            && Posture::of(world, pet) == Posture::Standing
            && opponent(world, pet).is_none();
        if is_lost && world.work_for(pet) {
            world.isolate(|world| {
                tried(world, |world| world.call(Teleport { entity: pet, to: room })).map(drop)
            });
        }
    }
}

/// They wait in the main world, which is never destroyed.
fn take_pets_out_of_play(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    if gone.departure.leaves_play() {
        for pet in world.sources::<PetOf>(gone.player) {
            world
                .target::<Position>(pet)
                .into_iter()
                .for_each(|it| _ = world.unlink::<Position>(pet, it));
            world.move_to_world(pet, world.main_world())?;
        }
    }
    Ok(())
}

fn bring_pets_back(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let Some(room) = world.target::<Position>(login.player) else { return Ok(()) };
    for pet in world.sources::<PetOf>(login.player) {
        if world.target::<Position>(pet).is_none() {
            world.link(pet, Position::default(), room)?;
            heel(world, pet, login.player)?;
        }
    }
    Ok(())
}

fn free_pets_of_deleted(world: &mut World, deleted: &mut Event<CharacterDeleted>) -> Outcome {
    let master = deleted.player;
    world.sources::<PetOf>(master).into_iter().try_for_each(|pet| let_go(world, pet, master))
}

/// What it carried is left where it stood.
fn let_go(world: &mut World, pet: Entity, master: Entity) -> Outcome {
    disengage(world, pet)?;
    world.unlink::<PetOf>(pet, master);
    world.unlink::<Following>(pet, master);
    match world.target::<Position>(pet) {
        _ if !world.has::<Key>(pet) => world.destroy(pet),
        // What a data file defines would never be made again.
        None => {
            let room = world.call(StartingRoom {})?;
            world.link(pet, Position::default(), room)
        }
        Some(_) => Ok(()),
    }
}

/// It works from anywhere, so that a pet that is out of reach can be replaced.
fn dismiss(world: &mut World, master: Entity, typed: String) -> Outcome {
    let query = Find::new(master, &typed).within(Scope::Among(world.sources::<PetOf>(master)));
    let pet = world.call(query.or_say(msg!(world, "pet-not-yours")).one())?[0];
    world.call(Act::new(master, msg!(world, "pet-dismissed")).target(pet))?;
    let_go(world, pet, master)
}
