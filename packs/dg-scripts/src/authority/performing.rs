//! The game's commands and spells in a builder's script. They do what the safe nodes of a tree can.

use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Closure, Openable, Position, Room, Social};

use super::{contents, is_within};
use crate::{
    fields::{diku_command, rooms::DIRECTIONS},
    language::words::first_word,
    running::{Done, Run, problem},
    things::{is_character, is_creature, room_of},
};

/// Besides walking, what a visitor may be made to do.
const HARMLESS: &str = "look stand sit rest sleep wake flee score";
/// What the zone's own creatures may do too, besides socials.
const FOR_OWN: &str = "say emote whisper get take drop put give wear wield hold grab remove eat \
    drink sip open close lock unlock pick kill hit kick bash backstab follow hide sneak visible";

/// Those that stay in the room, take nothing for good, and are over within an hour.
const SPELLS: &str = "armor,bless,blindness,burning hands,call lightning,chill touch,color spray,\
    create food,create water,cure blind,cure critic,cure light,curse,darkness,detect alignment,\
    detect invisibility,detect magic,detect poison,dispel evil,dispel good,earthquake,\
    enchant weapon,energy drain,fireball,fly,harm,heal,infravision,invisibility,lightning bolt,\
    magic missile,poison,protection from evil,remove curse,remove poison,sanctuary,sense life,\
    shocking grasp,sleep,strength,waterwalk";
/// Cast on somebody, these change what they carry.
const ON_OBJECTS: [&str; 2] = ["create water", "enchant weapon"];
/// Only a character may be sent out of the zone.
const SENDING: [&str; 2] = ["teleport", "word of recall"];

/// Where a thing is, and whether it is open.
fn state(world: &World, thing: Entity) -> (Option<Entity>, Option<Closure>) {
    (world.target::<Position>(thing), world.get::<Openable>(thing).map(|it| it.state))
}

impl Run<'_> {
    /// With its command in full, since an abbreviation may mean another to the game.
    pub fn allowed_line(&self, actor: Entity, line: String) -> Done<String> {
        if !self.is_builders() {
            return Ok(line);
        }
        self.allow(self.is_in_reach(actor), "have only those act who are in its zone")?;
        let (world, (word, rest)) = (&*self.world, first_word(&line));
        let is_social =
            || world.query::<&Social>().in_every_world().iter().any(|it| it.1.name == word);
        if line.starts_with('\'') || !world.is_command(word) && is_social() {
            return self.check_own(actor).map(|()| line);
        }
        let command = diku_command(world, word);
        let is_among = |list: &str| list.split_whitespace().any(|it| it == command);
        match () {
            _ if is_among(HARMLESS) || DIRECTIONS.contains(&&*command) => {
                self.check_visitor(actor)?
            }
            _ if is_among(FOR_OWN) => self.check_own(actor)?,
            _ => self.check_owners(&format!("use the command `{word}`"))?,
        }
        Ok(format!("{command} {rest}"))
    }

    /// Has a creature do something, which is undone if it leaves the zone or meddles with what is
    /// not the zone's. Only the game knows what the words of a command name.
    pub fn within_bounds(
        &mut self,
        actor: Entity,
        work: impl FnOnce(&mut World) -> Outcome,
    ) -> Done {
        let is_bound = self.is_builders() && !is_character(self.world, actor);
        let Some(room) = room_of(self.world, actor).filter(|_| is_bound) else {
            return self.attempt(work);
        };
        let (world, limits) = (&*self.world, self.limits.clone());
        let mut others = contents(world, room);
        let doors = world.get::<Room>(room).unwrap_or_default().doors.into_values();
        others.extend(doors);
        others.retain(|&it| self.is_anothers(it));
        let spared: Vec<_> =
            others.iter().copied().filter(|&it| self.check_visitor(it).is_err()).collect();
        // What characters do in answer is their own affair.
        others.retain(|&it| !super::outwards(world, it).any(|it| is_character(world, it)));
        let before: Vec<_> = others.into_iter().map(|it| (it, state(world, it))).collect();
        let old_foe = world.target::<Fighting>(actor);
        self.attempt(|world| {
            work(world)?;
            let foe = world.target::<Fighting>(actor).filter(|&it| Some(it) != old_foe);
            if room_of(world, actor).is_some_and(|it| !is_within(world, &limits, it)) {
                return refuse("a builder's script may not have a creature leave its zone");
            }
            if before.iter().any(|&(it, was)| state(world, it) != was)
                || foe.is_some_and(|it| spared.contains(&it))
            {
                return refuse("a builder's script may change only its zone's own things");
            }
            Ok(())
        })
    }

    pub fn check_spell(&self, spell: &str, target: Option<Entity>) -> Done {
        if !self.is_builders() {
            return Ok(());
        }
        self.allow(self.is_in_reach(self.holder), "cast spells only in its zone")?;
        let (world, spell) = (&*self.world, &*spell.trim().to_lowercase());
        let is_sent = SENDING.contains(&spell) && target.is_some_and(|it| is_character(world, it));
        if !is_sent && !SPELLS.split(',').any(|it| it == spell) {
            return problem(format!("a builder's script may not cast `{spell}`"));
        }
        match target {
            Some(it) if is_creature(world, it) && !ON_OBJECTS.contains(&spell) => {
                self.check_visitor(it)
            }
            target => self.check_own(target.unwrap_or(self.holder)),
        }
    }
}
