//! The `diku` pack's rules, in worlds that have been through the importer.

mod creatures;
mod danger;
mod rooms;
mod shops;

use std::time::Duration;

use mudhost_circle::{Options, Pack, import};
use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::Entity;
use mudhost_stdlib_types::{Position, Purse, Spawn, Teleport};
use mudhost_testkit::{Build, Game};

use crate::folder_of;

/// The time between a creature's turns.
const TURN: Duration = Duration::from_secs(10);
/// Level, THAC0, armor class, health and damage.
const TOUGH: &str = "1 20 10 0d0+5000 1d1+0";

/// A world in tbaMUD's format. Records go in in the order of their numbers.
#[derive(Default)]
struct Old {
    rooms: String,
    mobs: String,
    objects: String,
    shops: String,
    resets: String,
    /// The flags and the levels of zone 2. Zone 1 has none.
    far_zone: &'static str,
    assignments: String,
}

impl Old {
    fn room(
        mut self,
        number: u32,
        name: &str,
        flags: &str,
        sector: u32,
        exits: &[(u32, u32)],
    ) -> Self {
        let exits: String =
            exits.iter().map(|(way, to)| format!("D{way}\n~\n~\n0 -1 {to}\n")).collect();
        let zone = number / 100;
        self.rooms +=
            &format!("#{number}\n{name}~\nBare.\n~\n{zone} {flags} 0 0 0 {sector}\n{exits}S\n");
        self
    }

    /// `temper` is its flags, its alignment and its position.
    fn mob(mut self, number: u32, name: &str, temper: (&str, i32, u32), numbers: &str) -> Self {
        let (flags, alignment, position) = temper;
        self.mobs += &format!(
            "#{number}\n{name}~\na {name}~\nA {name} is here.\n~\nPlain.\n~\n\
             {flags} 0 0 0 0 0 0 0 {alignment} E\n{numbers}\n77 9000\n{position} {position} 0\nE\n"
        );
        self
    }

    fn object(mut self, number: u32, words: &str, kind: u32, values: &str, cost: u32) -> Self {
        let wear = match kind {
            5 => "an",
            9 => "ad",
            _ => "a",
        };
        self.objects += &format!(
            "#{number}\n{words}~\na {words}~\nA {words} lies here.~\n~\n\
             {kind} 0 0 0 0 {wear} 0 0 0 0 0 0 0\n{values}\n1 {cost} 0 0 0\n"
        );
        self
    }

    /// `sort` is `MOB`, `OBJ` or `ROOM`.
    fn special(mut self, sort: &str, number: u32, name: &str) -> Self {
        self.assignments += &format!("ASSIGN{sort}({number}, {name});\n");
        self
    }

    fn import(&self) -> Pack {
        let far = if self.far_zone.is_empty() { "0 0 0 0 -1 -1" } else { self.far_zone };
        let guilds = "struct guild_info_type guild_info[] = {\n{CLASS_THIEF, 100, NORTH},\n\
                      {CLASS_WARRIOR, 100, EAST},\n{-1, NOWHERE, -1}\n};\n";
        let folder = folder_of(&[
            ("wld/1.wld", format!("{}$~\n", self.rooms)),
            ("mob/1.mob", format!("{}$\n", self.mobs)),
            ("obj/1.obj", format!("{}$~\n", self.objects)),
            ("shp/1.shp", format!("CircleMUD v3.0 Shop File~\n{}$~\n", self.shops)),
            ("zon/1.zon", format!("#1\nUs~\nNear~\n100 199 30 2\n{}S\n$\n", self.resets)),
            ("zon/2.zon", format!("#2\nUs~\nFar~\n200 299 30 2 {far}\nS\n$\n")),
            ("src/spec_assign.c", self.assignments.clone()),
            ("src/class.c", guilds.into()),
        ]);
        let options =
            Options { server_source: Some(folder.path().join("src")), ..Options::default() };
        import(folder.path(), "old", &options).unwrap()
    }

    /// Ann, a new warrior in room 100. The rules need no scripts, so those are left out.
    fn play(&self) -> (Game, Entity) {
        let pack = self.import();
        let manifest = pack.manifest.replace("dg-scripts = \"^1\"\n", "");
        let data = pack.files.iter().filter_map(|it| Some((it.0.strip_prefix("data/")?, it.1)));
        let build =
            data.fold(Build::from_manifest("old", &manifest), |build, it| build.data(it.0, it.1));
        let config = "packs.stdlib = { starting_room = 'old:room-100', starting_items = [] }";
        let mut game = Game::setup().pack("diku").build(&build).config(config).start();
        let ann = game.join("Ann");
        game.read(ann);
        (game, ann)
    }
}

fn spawn(game: &mut Game, key: &str, at: Entity) -> Entity {
    let template = game.find(&format!("old:{key}"));
    game.world(|world| world.call(Spawn { template, at }))
}

fn room(game: &mut Game, number: u32) -> Entity {
    game.find(&format!("old:room-{number}"))
}

fn place_of(game: &mut Game, entity: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Position>(entity)))
}

fn teleport(game: &mut Game, entity: Entity, number: u32) {
    let to = room(game, number);
    game.world(|world| world.call(Teleport { entity, to }));
}

/// A creature that appears beside somebody.
fn summon(game: &mut Game, number: u32, beside: Entity) -> Entity {
    let room = place_of(game, beside).unwrap();
    spawn(game, &format!("mob-{number}"), room)
}

fn destroy(game: &mut Game, entity: Entity) {
    game.world(|world| world.call(mudhost_classic_rpg_types::StopFighting { entity }));
    game.world(|world| world.destroy(entity));
}

fn foe_of(game: &mut Game, fighter: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Fighting>(fighter)))
}

fn coins(game: &mut Game, owner: Entity) -> u64 {
    game.get::<Purse>(owner).unwrap_or_default().coins
}

fn set_coins(game: &mut Game, owner: Entity, coins: u64) {
    game.world(|world| world.insert(owner, Purse { coins }));
}

fn set_alignment(game: &mut Game, player: Entity, value: i32) {
    game.admin(&format!("@set {player} Alignment.value {value}")).unwrap();
}

#[track_caller]
fn says(game: &mut Game, player: Entity, line: &str, expected: &str) {
    game.read(player);
    let answer = game.run(player, line);
    assert!(answer.contains(expected), "`{line}` gave {answer:?}, and not {expected:?}");
}

/// Lets creatures take turns until something holds.
#[track_caller]
fn until(game: &mut Game, what: &str, mut holds: impl FnMut(&mut Game) -> bool) {
    let came = (0..400).any(|_| {
        game.tick_after(TURN);
        holds(game)
    });
    assert!(came, "it never came about that {what}");
}
