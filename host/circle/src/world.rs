//! A world as its files give it. Texts are raw. Whatever the dialect, flags, types, sectors,
//! directions and spells have tbaMUD's numbers, and the rest is in its units.

use std::collections::BTreeMap;

pub type Vnum = u32;

/// By their number in the files.
pub const DIRECTIONS: [&str; 12] = [
    "north",
    "east",
    "south",
    "west",
    "up",
    "down",
    "northwest",
    "northeast",
    "southeast",
    "southwest",
    "in",
    "out",
];
pub const OPPOSITE: [usize; 12] = [2, 3, 0, 1, 5, 4, 8, 9, 6, 7, 11, 10];

/// By their number in the files. Each is also the key of a kind in the pack.
pub const OBJECT_TYPES: [&str; 24] = [
    "undefined",
    "light",
    "scroll",
    "wand",
    "staff",
    "weapon",
    "furniture",
    "missile",
    "treasure",
    "armor",
    "potion",
    "worn",
    "other",
    "trash",
    "trap",
    "container",
    "note",
    "liquid-container",
    "key",
    "food",
    "money",
    "pen",
    "boat",
    "fountain",
];

/// The bit that a flag's letter stands for.
pub const fn bit(letter: char) -> u64 {
    match letter {
        'a'..='z' => 1 << (letter as u32 - 'a' as u32),
        'A'..='Z' => 1 << (letter as u32 - 'A' as u32 + 26),
        _ => 0,
    }
}

/// A negative number refers to nothing.
pub fn vnum(number: i32) -> Option<Vnum> {
    number.try_into().ok()
}

#[derive(Default)]
pub struct World {
    pub zones: BTreeMap<Vnum, Zone>,
    pub rooms: BTreeMap<Vnum, Room>,
    pub mobs: BTreeMap<Vnum, Mob>,
    pub objects: BTreeMap<Vnum, Object>,
    pub shops: BTreeMap<Vnum, Shop>,
    pub scripts: BTreeMap<Vnum, Script>,
    pub guild_doors: Vec<GuildDoor>,
    pub boards: Vec<Board>,
}

impl World {
    pub fn beyond(&self, exit: &Exit) -> Option<Vnum> {
        exit.to.filter(|to| self.rooms.contains_key(to))
    }

    /// All that players read, with the sort and the number of its owner.
    pub fn texts(&self) -> impl Iterator<Item = (&'static str, Vnum, &str)> {
        fn of<'a, T, I: IntoIterator<Item = &'a String>>(
            sort: &'static str,
            all: &'a BTreeMap<Vnum, T>,
            texts: impl Fn(&'a T) -> I,
        ) -> impl Iterator<Item = (&'static str, Vnum, &'a str)> {
            all.iter().flat_map(move |(&number, it)| {
                texts(it).into_iter().map(move |text| (sort, number, text.as_str()))
            })
        }
        let rooms = of("room", &self.rooms, |it| {
            let exits = it.exits.values().map(|exit| &exit.text);
            [&it.name, &it.text].into_iter().chain(exits).chain(it.extras.iter().map(|it| &it.1))
        });
        let objects = of("obj", &self.objects, |it| {
            it.names.texts().into_iter().chain(it.extras.iter().map(|it| &it.1))
        });
        (rooms.chain(objects).chain(of("mob", &self.mobs, |it| it.names.texts())))
            .chain(of("zone", &self.zones, |it| [&it.name]))
            .chain(of("trigger", &self.scripts, |it| [&it.source]))
    }

    pub fn counts(&self) -> Vec<(&'static str, usize)> {
        let exits = || self.rooms.values().flat_map(|room| room.exits.values());
        vec![
            ("zones", self.zones.len()),
            ("rooms", self.rooms.len()),
            ("creatures", self.mobs.len()),
            ("objects", self.objects.len()),
            ("shops", self.shops.len()),
            ("triggers", self.scripts.len()),
            ("exits", exits().count()),
            ("of them to nowhere", exits().filter(|exit| self.beyond(exit).is_none()).count()),
        ]
    }
}

#[derive(Default)]
pub struct Zone {
    /// The name of the file that has it.
    pub file: String,
    pub name: String,
    pub builders: String,
    pub bottom: Vnum,
    /// `a` closed, `b` no immortals, `c` quest, `d` grid, `e` no building, `f` no astral, `g` map.
    pub flags: u64,
    pub min_level: Option<i32>,
    pub max_level: Option<i32>,
    /// In minutes. `None` if it never resets.
    pub lifespan: Option<i32>,
    pub resets: Vec<Reset>,
}

pub struct Reset {
    pub line: usize,
    pub command: char,
    /// It runs only if the last command did.
    pub depends: bool,
    pub args: [i32; 3],
    /// A number after those, which some games add.
    pub further: Option<i32>,
    /// How likely it is to load its thing.
    pub percent: i32,
    /// The name and the value that `V` sets.
    pub variable: Option<(String, String)>,
}

impl Reset {
    pub fn new(line: usize, command: char, depends: bool, args: [i32; 3]) -> Self {
        Self { line, command, depends, args, further: None, percent: 100, variable: None }
    }

    pub fn loads(&self) -> bool {
        "MOGEP".contains(self.command)
    }
}

/// Keywords, and what is seen by looking at them.
pub type Extra = (String, String);

/// The C function that gave something its behaviour, by its name in CircleMUD: `guild`,
/// `guild_guard`, `cityguard`, `magic_user`, `snake`, `thief`, `fido`, `janitor`, `mayor`, `puff`,
/// `postmaster`, `receptionist`, `cryogenicist`, `bank`, `gen_board`, `pet_shops` or `dump`.
/// Any other name is the game's own, or ROM's without its `spec_`, such as `breath_fire`.
pub type Special = Option<String>;

/// An exit that a `guild_guard` in its room keeps for one class.
pub struct GuildDoor {
    /// Such as `magic_user` or `thief`. With none, nobody passes.
    pub class: Option<String>,
    pub room: Vnum,
    pub direction: usize,
}

/// An object whose special procedure is `gen_board`.
pub struct Board {
    pub object: Vnum,
    /// Whether only immortals may read it.
    pub staff_reads: bool,
    /// Whether only immortals may write on it.
    pub staff_writes: bool,
    /// Its messages, by their path in `lib`, such as `etc/board.mortal`.
    pub file: String,
}

#[derive(Clone, Copy, Default)]
pub struct Dice {
    pub count: i32,
    pub sides: i32,
    pub bonus: i32,
}

impl Dice {
    pub fn mean(self) -> f64 {
        let [count, sides, bonus] = [self.count, self.sides, self.bonus].map(f64::from);
        if sides < 1.0 { bonus } else { count * (sides + 1.0) / 2.0 + bonus }
    }
}

#[derive(Default)]
pub struct Room {
    pub name: String,
    pub text: String,
    pub flags: u64,
    pub sector: i32,
    /// Its flags came in four words, as tbaMUD writes them.
    pub is_tba: bool,
    pub exits: BTreeMap<usize, Exit>,
    pub extras: Vec<Extra>,
    pub scripts: Vec<Vnum>,
    pub special: Special,
}

pub struct Exit {
    pub text: String,
    pub keywords: String,
    pub door: Option<Door>,
    pub to: Option<Vnum>,
}

#[derive(Clone, Copy)]
pub struct Door {
    pub key: Option<Vnum>,
    pub pickproof: bool,
    pub hidden: bool,
}

/// What creatures and objects are called.
#[derive(Clone, Default)]
pub struct Names {
    pub keywords: String,
    pub name: String,
    pub in_room: String,
    /// A creature's description, or what is written on an object.
    pub text: String,
}

impl Names {
    fn texts(&self) -> [&String; 3] {
        [&self.name, &self.in_room, &self.text]
    }
}

#[derive(Default)]
pub struct Mob {
    pub names: Names,
    pub is_tba: bool,
    pub flags: u64,
    /// As tbaMUD numbers them, which is one above CircleMUD.
    pub affects: u64,
    /// From -1000 to 1000.
    pub alignment: i32,
    pub level: i32,
    pub thac0: i32,
    pub armor_class: i32,
    pub hit_points: Dice,
    pub damage: Dice,
    pub gold: i32,
    pub experience: i32,
    /// As it loads: 4 is asleep, 5 resting, 6 sitting and 8 standing.
    pub position: i32,
    /// What it goes back to.
    pub default_position: i32,
    /// Those that the file gives, of `str`, `stradd`, `int`, `wis`, `dex`, `con`, `cha`, and
    /// `saving_` with `para`, `rod`, `petri`, `breath` or `spell`.
    pub abilities: BTreeMap<&'static str, i32>,
    pub sex: i32,
    pub attack: i32,
    pub scripts: Vec<Vnum>,
    pub special: Special,
}

#[derive(Default)]
pub struct Object {
    pub names: Names,
    pub is_tba: bool,
    /// As the file gives it.
    pub type_number: i32,
    /// One of [`OBJECT_TYPES`].
    pub kind: &'static str,
    pub flags: u64,
    pub wear: u64,
    pub affects: u64,
    pub values: [i32; 4],
    pub weight: i32,
    pub cost: i32,
    /// For a day.
    pub rent: i32,
    pub level: i32,
    /// In hours. With 0 it has none.
    pub timer: i32,
    /// What it changes in its wearer, and by how much.
    pub applies: Vec<[i32; 2]>,
    pub extras: Vec<Extra>,
    pub scripts: Vec<Vnum>,
    pub special: Special,
}

#[derive(Default)]
pub struct Shop {
    pub sells: Vec<Vnum>,
    pub charges: f64,
    pub pays: f64,
    pub buys: Vec<&'static str>,
    /// For those of `buys` that have one, what a thing's keywords must match, such as
    /// `sword & (long | ^short)`.
    pub keywords: Vec<(&'static str, String)>,
    /// The keeper lacks it, the customer lacks it, it is not bought here, the keeper cannot pay,
    /// the customer cannot pay, it is sold, it is bought. `%s` is the customer and `%d` the price.
    /// An empty one was not given.
    pub messages: [String; 7],
    /// To a customer who cannot pay: 0 pukes, 1 smokes, and any other does nothing.
    pub temper: i32,
    /// `a` fights, `b` banks its money, `c` has no end of money.
    pub flags: u64,
    pub keeper: Option<Vnum>,
    /// `a` the good, `b` the evil, `c` the neutral, `d` magic users, `e` clerics, `f` thieves,
    /// `g` warriors.
    pub refuses: u64,
    /// Where the keeper trades. With none, anywhere.
    pub rooms: Vec<Vnum>,
    /// The first and the last hour of two openings.
    pub hours: [[i32; 2]; 2],
}

pub struct Script {
    pub name: String,
    /// 0 for a creature's, 1 for an object's and 2 for a room's.
    pub sort: i32,
    /// What sets it off. The bits differ by `sort`.
    pub types: u64,
    pub number: i32,
    pub argument: String,
    pub source: String,
}
