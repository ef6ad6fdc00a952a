//! The tags and components that stand for an old server's flags. The importer writes them.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::Wanders;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Npc, Posture, Room};

/// Each flag of a room as tbaMUD names it, in its order, and its tag.
const ROOM: [(&str, &str); 14] = [
    ("DARK", "dark"),
    ("DEATH", "death-trap"),
    ("NO_MOB", "no-wandering"),
    ("INDOORS", "indoors"),
    ("PEACEFUL", "safe"),
    ("SOUNDPROOF", "soundproof"),
    ("NO_TRACK", "no-track"),
    ("NO_MAGIC", "no-magic"),
    ("TUNNEL", "tunnel"),
    ("PRIVATE", "private"),
    ("GODROOM", "staff-only"),
    ("HOUSE", "house"),
    ("ATRIUM", "atrium"),
    ("WORLDMAP", "world-map"),
];

/// Likewise for a creature. Those with no tag follow from its components.
const CREATURE: [(&str, &str); 19] = [
    ("SPEC", ""),
    ("SENTINEL", ""),
    ("SCAVENGER", "scavenger"),
    ("ISNPC", ""),
    ("AWARE", "aware"),
    ("AGGR", "hostile"),
    ("STAY-ZONE", "stays-in-zone"),
    ("WIMPY", "wimpy"),
    ("AGGR_EVIL", "hostile-to-evil"),
    ("AGGR_GOOD", "hostile-to-good"),
    ("AGGR_NEUTRAL", "hostile-to-neutral"),
    ("MEMORY", "remembers"),
    ("HELPER", "helper"),
    ("NO_CHARM", "no-charm"),
    ("NO_SUMMN", "no-summon"),
    ("NO_SLEEP", "no-sleep"),
    ("NO_BASH", "no-bash"),
    ("NO_BLIND", "no-blind"),
    ("NO_KILL", "peaceful"),
];

/// Each `Room.environment`, and tbaMUD's name for that sector.
const SECTORS: [(&str, &str); 10] = [
    ("inside", "Inside"),
    ("city", "City"),
    ("field", "Field"),
    ("forest", "Forest"),
    ("hills", "Hills"),
    ("mountain", "Mountains"),
    ("water", "Water (Swim)"),
    ("deep-water", "Water (No Swim)"),
    ("air", "In Flight"),
    ("underwater", "Underwater"),
];

/// How good or evil somebody is. Whoever lacks it is neutral.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[data(default, incidental, yields)]
pub struct Alignment {
    /// From 350 up is good, and from -350 down is evil.
    #[data(min = -1000, max = 1000)]
    pub value: i32,
}

/// On a creature that fights by an old server's numbers. Its hit roll is `Combat.accuracy`, and its
/// damage roll is `Bonus.damage`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct DikuCreature {
    /// From 100, for no armor, down to -100. It makes blows miss.
    #[data(default = 100)]
    pub armor_class: i32,
    /// Its killers earn a third of this, in the old server's units.
    #[data(default)]
    pub experience: u32,
    /// What it goes back to after a fight.
    #[data(default)]
    pub posture: Posture,
    /// Those that its file gave, such as `cha` or `saving_spell`.
    pub abilities: BTreeMap<String, i32>,
}

/// What a creature, an object or a room does that an old server had in its code.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(checked, yields)]
pub struct SpecialProcedure {
    /// Such as `cityguard`.
    pub name: String,
}

/// On a creature that is not a sentinel.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct Roams {
    /// How likely it is to take each exit, each time that creatures act.
    #[data(default = 5.0, min = 0, max = 100)]
    pub percent: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Alignment>();
    pack.component::<DikuCreature>();
    pack.component::<SpecialProcedure>();
    pack.component::<Roams>();
}

pub fn of_room(world: &World, room: Entity) -> Vec<String> {
    ROOM.iter().filter(|it| world.has_tag(room, it.1)).map(|it| it.0.into()).collect()
}

pub fn of_creature(world: &World, creature: Entity) -> Vec<String> {
    let is_set = |&&(name, tag): &&(&str, &str)| match name {
        "SPEC" => world.has::<SpecialProcedure>(creature),
        "SENTINEL" => !world.has::<Roams>(creature) && !world.has::<Wanders>(creature),
        "ISNPC" => true,
        _ => world.has_tag(creature, tag),
    };
    let all = if world.has::<Npc>(creature) { &CREATURE[..] } else { &[] };
    all.iter().filter(is_set).map(|it| it.0.into()).collect()
}

pub fn sector(world: &World, room: Entity) -> &'static str {
    let environment = world.get::<Room>(room).unwrap_or_default().environment;
    SECTORS.iter().find(|it| it.0 == environment).unwrap_or(&SECTORS[0]).1
}

impl Alignment {
    pub fn of(world: &World, entity: Entity) -> Self {
        world.get(entity).unwrap_or_default()
    }

    pub fn is_good(self) -> bool {
        self.value >= 350
    }

    pub fn is_evil(self) -> bool {
        self.value <= -350
    }

    /// `good`, `evil` or `neutral`.
    pub fn word(self) -> &'static str {
        match self {
            _ if self.is_good() => "good",
            _ if self.is_evil() => "evil",
            _ => "neutral",
        }
    }
}
