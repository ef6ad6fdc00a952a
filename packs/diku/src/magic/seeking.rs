//! Spells that reach beyond the room.

use mudhost_classic_rpg_types::{Fighting, PetOf, Shop};
use mudhost_diku_types::Vnum;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CharacterNamed, Description, Item, Notices, Npc, Player, Position, Room, RoomOf, Teleport,
    Zone,
};

use super::{
    is_in, name_of,
    nodes::{is_ally, saves},
};
use crate::{attributes::level_of, rules::moving::is_closed};

/// The tags of rooms that nobody is dropped into.
const SHUNNED: [&str; 5] = ["private", "death-trap", "staff-only", "house", "no-astral"];
const MOST_LOCATED: u32 = 20;
const ROOMS_TRIED: usize = 200;

/// Succeeds if a spell may carry somebody off. A character may move only their own group and
/// creatures that nothing binds, and nobody leaves a place that is tagged `no-astral`.
#[derive(Node, Serialize, Deserialize)]
#[data(reads_only, yields)]
struct MayBeMoved {
    /// Who or what casts it.
    caster: Entity,
    /// On whom.
    target: Entity,
}

/// Picks a room that is open to anybody, of the same imported world as somebody's own.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, yields)]
struct RandomRoom {
    /// Who it is for.
    near: Entity,
}

/// Brings a caster one of their group, or a creature that fails its saving throw.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct Summon {
    /// Who casts it.
    caster: Entity,
    /// A name or a keyword.
    words: String,
    /// The highest level of creature that comes.
    level: u32,
}

/// Tells somebody where objects are.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct LocateObjects {
    /// Who is told.
    caster: Entity,
    /// A name or a keyword.
    words: String,
    /// How many, up to 20.
    most: u32,
}

pub fn register(pack: &mut Pack) {
    pack.function(|world, MayBeMoved { caster, target }| check_movable(world, caster, target));
    pack.function(random_room);
    pack.function(summon);
    pack.function(locate);
}

fn check_movable(world: &mut World, caster: Entity, target: Entity) -> Outcome {
    if world.has::<Player>(caster) && !is_ally(world, caster, target) && is_bound(world, target) {
        return refuse(msg!(world, "cast-unwilling"));
    }
    check_astral(world, target)
}

fn is_bound(world: &World, entity: Entity) -> bool {
    ["no-summon", "peaceful"].iter().any(|tag| world.has_tag(entity, tag))
        || world.has::<Player>(entity)
        || world.has::<Shop>(entity)
        || world.target::<PetOf>(entity).is_some()
}

fn check_astral(world: &mut World, entity: Entity) -> Outcome {
    if is_in(world, entity, "no-astral") { refuse(msg!(world, "cast-no-way-out")) } else { Ok(()) }
}

fn random_room(world: &mut World, RandomRoom { near }: RandomRoom) -> Outcome<Entity> {
    let here = world.call(RoomOf { entity: near })?;
    let pack_of = |world: &World, room| Vnum::of(world, room).map(|it| it.pack);
    let (own, rooms) = (pack_of(world, here), world.query::<()>().with::<Room>().entities());
    for _ in 0..ROOMS_TRIED {
        let at = world.roll(0..=rooms.len().saturating_sub(1) as i64);
        let Some(&room) = rooms.get(at as usize) else { break };
        if room != here
            && pack_of(world, room) == own
            && Zone::admits(world, room, near)
            && !is_closed(world, room)
            && !SHUNNED.iter().any(|tag| is_in(world, room, tag))
        {
            return Ok(room);
        }
    }
    fail()
}

/// What has the component `C`, is somewhere, and answers to some words.
fn answering<C: Component>(
    world: &mut World,
    viewer: Entity,
    words: &str,
    most: usize,
) -> Vec<Entity> {
    let (typed, mut found) = (words.to_lowercase(), Vec::new());
    world.query::<&Description>().with::<C>().for_each(|entity, it| {
        let name = it.name.to_lowercase();
        let has = |word: &str| {
            name.split(' ').any(|it| it == word) || it.keywords.iter().any(|it| it == word)
        };
        if !typed.is_empty() && typed.split_whitespace().all(has) {
            found.push(entity);
        }
    });
    let is_found = |&thing: &Entity| {
        let holder = world.target::<Position>(thing);
        world
            .call(RoomOf { entity: thing })
            .is_ok_and(|room| Zone::admits(world, room, viewer) && !is_closed(world, room))
            && [thing]
                .into_iter()
                .chain(holder)
                .all(|thing| world.call(Notices { viewer, thing }).is_ok())
    };
    found.into_iter().filter(is_found).take(most).collect()
}

fn locate(world: &mut World, LocateObjects { caster, words, most }: LocateObjects) -> Outcome {
    let found = answering::<Item>(world, caster, &words, most.min(MOST_LOCATED) as usize);
    if found.is_empty() {
        world.tell(caster, msg!(world, "locate-none"));
    }
    for item in found {
        let Some(holder) = world.target::<Position>(item) else { continue };
        let (thing, place) = (name_of(world, item), name_of(world, holder));
        world.tell(
            caster,
            match world.has::<Room>(holder) {
                true => msg!(world, "locate-in-room", thing, place),
                false => msg!(world, "locate-held", thing, place),
            },
        );
    }
    Ok(())
}

fn summon(world: &mut World, Summon { caster, words, level }: Summon) -> Outcome {
    let character = world.call(CharacterNamed { name: words.clone() }).ok();
    // The refusal is the same for a stranger as for nobody, so it gives no hidden player away.
    let friend = character.filter(|&it| world.has::<InPlay>(it) && is_ally(world, caster, it));
    let found = friend.or_else(|| answering::<Npc>(world, caster, &words, 1).pop());
    let found = found.filter(|&it| it != caster && world.world_of(it) == world.world_of(caster));
    let entity = found.or_refuse(msg!(world, "summon-nobody"))?;
    let to = world.call(RoomOf { entity: caster })?;
    check_astral(world, caster)?;
    check_astral(world, entity)?;
    let is_bound = is_bound(world, entity) || level_of(world, entity) > level;
    let resists = !is_ally(world, caster, entity) && (is_bound || saves(world, caster, entity)?);
    if resists || world.target::<Fighting>(entity).is_some() || !Zone::admits(world, to, entity) {
        world.tell(caster, msg!(world, "cast-unwilling"));
        return Ok(());
    }
    world.call(Act::new(entity, msg!(world, "summon-taken")))?;
    world.call(Teleport { entity, to })
}
