//! Spells, affects and attributes. `host/circle` tests imported objects.

use std::time::Duration;

use mudhost_diku_types::*;
use mudhost_pack_api::{Entity, Function};
use mudhost_stdlib_types::{Find, Health, Mana, Rate};
use mudhost_testkit::{Build, Game};

const HOUR: Duration = Duration::from_secs(75);
const DATA: &str = r#"
    [entity.farm]
    Zone = {}
    [entity.yard]
    Room.zone = "farm"
    Room.exits = { north = "vault" }
    Description.name = "A yard"
    Stocked.with = [{ template = "straw" }, { template = "ghost" }, { template = "ring" }, { template = "jug" }, { template = "club" }]
    [entity.vault]
    Room.exits.south = "yard"
    Description.name = "A vault"
    tags = ["no-magic"]
    [template.straw]
    Npc = {}
    Health = { current = 9000, max = 9000, regeneration = 0 }
    Combat = { min = 0, max = 0 }
    Description.name = "a straw man"
    [template.ghost]
    templates = ["straw", "diku:affect-invisible"]
    Description.name = "a ghost"
    [template.ring]
    Item = {}
    Wearable.slot = "stdlib:finger"
    Description.name = "a ring"
    WornAffects.templates = ["diku:affect-detect-invisible"]
    Applies.to = { str = 2, maxhit = 20 }
    [template.jug]
    Item = {}
    LiquidContainer = {}
    Description.name = "a jug"
    [template.club]
    Item = {}
    Weapon = { min = 1, max = 2 }
    Description.name = "a club"
"#;

fn yard() -> (Game, Entity) {
    let manifest = "name = 'p'\nversion = '1.0.0'\n\
        dependencies = { stdlib = '1', classic-rpg = '1', diku = '1' }";
    let build = Build::from_manifest("p", manifest).data("a.toml", DATA);
    let config = "packs.stdlib = { starting_room = 'p:yard', starting_items = [] }";
    let mut game = Game::setup().pack("diku").pack("climate").build(&build).config(config).start();
    let ann = game.join("Ann");
    game.read(ann);
    (game, ann)
}

#[track_caller]
fn call<F: Function>(game: &mut Game, function: F) -> F::Returns {
    game.world(|world| world.call(function))
}

#[track_caller]
fn expect(game: &mut Game, player: Entity, line: &str, words: &str) {
    game.tick_after(Duration::from_secs(2));
    game.read(player);
    let told = game.run(player, line);
    assert!(told.contains(words), "`{line}` gave {told:?}");
}

fn attribute(game: &mut Game, entity: Entity, name: &str) -> i64 {
    call(game, Attribute { entity, name: name.into() })
}

fn affects(game: &mut Game, entity: Entity) -> String {
    call(game, Flags { entity, set: FlagSet::Affects }).join(" ")
}

fn health(game: &mut Game, entity: Entity) -> Health {
    game.get(entity).unwrap()
}

#[test]
fn attributes_read_back_and_act() {
    let (mut game, entity) = yard();
    call(&mut game, SetClass { player: entity, class: "magic".into() });
    assert_eq!(call(&mut game, AttributeWord { entity, name: "class".into() }), "Magic User");
    let names = "level=5 exp=39000 str=17 con=9 int=18 wis=13 cha=4 align=-700 armor=60 hitroll=3 \
        prac=41 hunger=-1 questpoints=12 saving_spell=-2 move=7";
    let pairs = names.split(' ').filter_map(|it| it.split_once('='));
    for (name, value) in pairs.clone() {
        call(&mut game, SetAttribute { entity, name: name.into(), value: value.parse().unwrap() });
    }
    game.restart();
    for (name, value) in pairs {
        assert_eq!(attribute(&mut game, entity, name).to_string(), value, "{name}");
    }
    let rating = call(&mut game, Rate { entity });
    assert_eq!((rating.stats.strength, rating.combat.armor, rating.combat.accuracy), (17, 8, 3));
    call(&mut game, SetAttribute { entity, name: "exp".into(), value: 41_000 });
    assert_eq!(attribute(&mut game, entity, "level"), 6);
    call(&mut game, SetSkillPercent { player: entity, skill: "pick".into(), percent: 70 });
    assert_eq!(call(&mut game, SkillPercent { entity, skill: "pick lock".into() }), 70);
    assert_eq!(attribute(&mut game, entity, "prac"), 43);
    assert!(game.try_world(|it| it.call(Attribute { entity, name: "luck".into() })).is_err());
}

#[test]
fn a_character_casts_what_it_knows_where_there_is_magic() {
    let (mut game, ann) = yard();
    expect(&mut game, ann, "cast 'cure light'", "You have not learned cure light.");
    expect(&mut game, ann, "cast bash straw", "straw man");
    game.world(|it| it.call(mudhost_classic_rpg_types::StopFighting { entity: ann }));
    call(&mut game, SetSkillPercent { player: ann, skill: "cure light".into(), percent: 40 });
    expect(&mut game, ann, "cast 'cure light' straw", "The straw man's scratches close.");
    expect(&mut game, ann, "cast cure li", "Your scratches close.");
    expect(&mut game, ann, "north", "A vault");
    game.tick_after(HOUR);
    let mana = game.get::<Mana>(ann).unwrap().current;
    expect(&mut game, ann, "cast 'cure light'", "Magic dies away");
    assert!(game.get::<Mana>(ann).unwrap().current >= mana);
    call(&mut game, SetClass { player: ann, class: "magic user".into() });
    expect(&mut game, ann, "south", "A yard");
    expect(&mut game, ann, "spells", "magic missile (5 mana)");
    expect(&mut game, ann, "help fireball", "Engulfs");
    expect(&mut game, ann, "cast 'fireball' straw", "at level 15");
    expect(&mut game, ann, "cast fire straw", "bolt of fire");
    expect(&mut game, ann, "cast 'magic m'", "thuds into the straw man. (");
}

#[test]
fn affects_from_a_spell_a_script_and_a_ring_do_not_end_each_other() {
    let (mut game, entity) = yard();
    assert!(!game.run(entity, "look").contains("ghost"));
    let (strength, most) = (attribute(&mut game, entity, "str"), health(&mut game, entity).max);
    game.run(entity, "get ring");
    game.run(entity, "wear ring");
    expect(&mut game, entity, "look", "ghost");
    assert_eq!(attribute(&mut game, entity, "str"), strength + 2);
    assert_eq!(health(&mut game, entity).max, most + 20.0);
    call(&mut game, Affect { entity, property: "Det-Invis".into(), value: 1, hours: 1 });
    call(&mut game, Affect { entity, property: "blind".into(), value: 1, hours: 9 });
    expect(&mut game, entity, "look", "You are blind");
    call(&mut game, EndAffects { entity });
    assert_eq!(affects(&mut game, entity), "DET-INVIS");
    call(&mut game, Affect { entity, property: "sanct".into(), value: 1, hours: 1 });
    call(&mut game, CastSpell { caster: entity, spell: "sanc".into(), target: None, level: 1 });
    let ring = call(&mut game, Find::new(entity, "ring"))[0];
    game.world(|world| world.destroy(ring));
    game.tick_after(2 * HOUR);
    assert_eq!(affects(&mut game, entity), "SANCT");
    let kind = "fire".into();
    let blow = mudhost_stdlib_types::Damage {
        target: entity,
        amount: 10.0,
        kind,
        source: None,
        weapon: None,
    };
    assert_eq!(call(&mut game, blow), 5.0);
    assert!(call(&mut game, IsAffected { entity, spell: "sanctuary".into() }));
    game.tick_after(3 * HOUR);
    assert_eq!(affects(&mut game, entity), "");
}

/// Each spell, on whom, and a part of what its caster is told once no saving throw is made.
const SPELLS: &str = "armor:me:hardens; bless:club:sinks; burning hands:straw:scorches
    call lightning:straw:falls; chill touch:straw:Frost; color spray:straw:Searing
    control weather:me:dry wind; create food:me:loaf; create water:me:wells up in the jug
    cure blind:me:cool; cure critic:me:knit; curse:club:shadow; remove curse:club:seeps
    curse:straw:settles; detect al:me:gold; detect magic:me:violet; poison:jug:bitter
    detect poison:jug:taint; remove poison:jug:steam; dispel evil:straw:burns
    dispel good:straw:gnaws; earthquake:me:throws the straw; enchant:me:Runes; identify:club:MAGIC
    energy drain:straw:drains; fireball:straw:bursts; harm:straw:wounds; heal:me:floods
    lightning:straw:cracks; locate:ring:a ring: in A yard; magic missile:straw:thuds
    poison:straw:green; protection:me:ring; shocking:straw:Sparks; strength:me:swell
    sense life:me:green; group armor:me:hardens; group heal:me:floods; infravision:me:red
    waterwalk:me:corks; fly:me:rise; blindness:straw:film; sleep:straw:asleep; invis:jug:fades
    detect invis:me:silver; darkness:me:drains; charm:straw:smile
    word:me:homeward; group recall:me:homeward; teleport:me:folds";

#[test]
fn every_spell_does_its_work() {
    let (mut game, caster) = yard();
    game.run(caster, "get jug");
    game.run(caster, "get club");
    for row in SPELLS.split([';', '\n']) {
        let [spell, name, words] = row.trim().splitn(3, ':').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let target = Some(call(&mut game, Find::new(caster, name))[0]);
        let mut told = String::new();
        let works = (0..20).any(|_| {
            let cast = CastSpell { caster, spell: spell.into(), target, level: 20 };
            told = format!("{:?} {}", game.try_world(|world| world.call(cast)), game.read(caster));
            told.contains(words)
        });
        assert!(works, "{row}: {told}");
    }
}

#[test]
fn score_says_what_a_spell_has_made_of_somebody() {
    let (mut game, caster) = yard();
    call(&mut game, CastSpell { caster, spell: "armor".into(), target: Some(caster), level: 4 });
    expect(&mut game, caster, "score", "You are armored (");
}

#[test]
fn sleep_poison_and_charm_take_hold_and_end() {
    let (mut game, ann) = yard();
    let straw = call(&mut game, Find::new(ann, "straw"))[0];
    let afflict = |game: &mut Game, caster, spell: &str, entity| {
        while !call(game, IsAffected { entity, spell: spell.into() }) {
            call(game, CastSpell { caster, spell: spell.into(), target: Some(entity), level: 4 });
        }
    };
    let room = game.find("p:yard");
    afflict(&mut game, room, "sleep", ann);
    expect(&mut game, ann, "stand", "too deep");
    afflict(&mut game, room, "poison", straw);
    game.tick_after(HOUR);
    assert!(health(&mut game, straw).current < 9000.0);
    game.tick_after(5 * HOUR);
    expect(&mut game, ann, "stand", "You ");
    afflict(&mut game, ann, "charm", straw);
    expect(&mut game, ann, "north", "A vault");
    expect(&mut game, ann, "look", "straw man");
    game.tick_after(25 * HOUR);
    expect(&mut game, ann, "dismiss straw", "pet");
    expect(&mut game, ann, "south", "A yard");
    assert!(!game.run(ann, "look").contains("straw man"));
    call(&mut game, CastSpell { caster: ann, spell: "clone".into(), target: None, level: 9 });
    expect(&mut game, ann, "look", "double");
    game.tick_after(25 * HOUR);
    assert!(game.read(ann).contains("The shadowy double crumbles away."));
    let summon = CastSpell { caster: ann, spell: "summon".into(), target: Some(straw), level: 9 };
    assert!((0..20).any(|_| {
        call(&mut game, summon.clone());
        game.run(ann, "look").contains("straw man")
    }));
}
