//! What any language can say through the catalogue, tried with a little Russian and Chinese.

use mudhost_pack_api::Entity;
use mudhost_stdlib_types::{Act, CurrentDate};
use mudhost_testkit::Game;

use crate::{pack, yard};

fn game_in(language: &str, messages: &str, data: &str) -> (Game, Entity) {
    let data = format!("[entity.yard]\nDescription.name = '*'\nRoom = {{}}\n{data}");
    let config = format!(
        "game.language = '{language}'\npacks.stdlib = {{ starting_room = 'p:yard', starting_items = [] }}"
    );
    let mut game = Game::setup().pack("stdlib").build(&pack(&data)).config(&config).start();
    game.reword(language, "stdlib", messages);
    let (ann, _) = (game.join("Ann"), game.join("Bob"));
    (game, ann)
}

const RUSSIAN: &str = "
get = {actor} [взял|взяла|взяло|взяли] {item.acc}.
drop = {actor} [бросаешь|бросает|бросают] {item.acc}.
give = {actor} [даёшь|даёт|дают] {item.acc} {target.dat}.
input-numbers = один одну, два две
grammar-you = { $form ->
    [dat] тебе
   *[other] ты
  }
grammar-cases = acc, dat
grammar-count-form = { $count ->
    [one] name
    [few] few
   *[other] many
  }
grammar-counted = { $count } { $name }
grammar-verb-form = { $forms ->
    [4] { $gender ->
        [feminine] 2
        [neuter] 3
       *[other] 1
      }
   *[other] { $subject ->
        [you] 1
       *[other] 2
      }
  }
";

#[test]
fn russian_has_three_plurals_cases_and_verbs_by_gender() {
    let (mut game, ann) = game_in(
        "ru",
        RUSSIAN,
        r#"Stocked.with = [{ template = "arrow", count = 29 }, { template = "hog", count = 2 }]
        [template.arrow]
        Item.weight = 0
        Description.name = "стрела"
        Forms = { gender = "feminine", of = { acc = "стрелу", few = "стрелы", many = "стрел" } }
        [template.hog]
        Item = {}
        Description = { name = "ёж", plural = "ежи" }"#,
    );
    game.world(|world| {
        world.insert(ann, mudhost_stdlib_types::Inventory { capacity: 99, max_weight: 9.0 })
    });
    game.run(ann, "pronouns she");
    let taken = ["стрелу", "две стрелы", "5 СТРЕЛ", "21 стрелу", "all еж"];
    assert_eq!(
        taken.map(|it| game.run(ann, &format!("get {it}"))),
        ["стрелу", "2 стрелы", "5 стрел", "21 стрелу", "ёж (2)"]
            .map(|it| format!("Ты взяла {it}."))
    );
    game.check(
        "Ann> give стрелу to bob
        Ты даёшь стрелу Bob.
        Bob| Ann даёт стрелу тебе.
        Ann> wear еж
        You can't wear ёж.
        Ann> smile bob
        You smile at Bob.
        Bob| Ann smiles at you.",
    );
}

#[test]
fn chinese_is_matched_without_spaces_and_counted_only_as_stated() {
    let (mut game, ann) = game_in(
        "zh",
        "get = {actor}拿起了{item}。\ngrammar-you = 你\ngrammar-count-form = counted\n\
         grammar-counted = { $count }{ $name }\ninput-numbers = 一，二 两，三\n\
         input-ordinals = 第一，第二\ninput-all = 所有",
        r#"Stocked.with = [{ template = "sword", count = 7 }, { template = "ruler", count = 3 }]
        [template.sword]
        Item = {}
        Description.name = "一把长剑"
        Forms.of.counted = "把长剑"
        [template.ruler]
        Item = {}
        Description.name = "三角尺""#,
    );
    let typed = ["长剑", "第二把长剑", "两把长剑", "3把长剑", "三角尺", "所有尺"];
    assert_eq!(
        typed.map(|it| game.run(ann, &format!("get {it}"))),
        ["一把长剑", "一把长剑", "2把长剑", "3把长剑", "三角尺", "三角尺 (2)"]
            .map(|it| format!("你拿起了{it}。"))
    );
}

#[test]
fn english_takes_number_words_ignores_accents_and_can_be_reworded() {
    let (mut game, ann, bob) = yard(
        r#"Stocked.with = [{ template = "cup", count = 3 }, { template = "boots" }]
        [template.cup]
        Item = {}
        Description = { name = "a café crème", plural = "cafés {actor} [x]" }
        [template.boots]
        Item = {}
        Description = { name = "the seven league boots", pronouns = "plural" }"#,
    );
    assert_eq!(game.run(ann, "get cafe"), "You take a café crème.");
    assert_eq!(game.run(ann, "get two creme"), "You take two cafés {actor} [x].");
    assert_eq!(
        game.run(ann, "look seven league"),
        "You see nothing special about the seven league boots."
    );
    game.reword(
        "en",
        "stdlib",
        "drop = {actor} [toss] {the-item.nonsense} aside.\nweekday-Sunday = Sol",
    );
    game.read(bob);
    assert_eq!(game.run(ann, "drop cafe"), "You toss the café crème aside.");
    assert_eq!(game.read(bob), "Ann tosses the café crème aside.");
    assert_eq!(game.world(|world| world.call(CurrentDate {})).weekday, "Sol");
}

#[test]
fn a_sentence_starts_with_its_own_scripts_capital() {
    let names = [("ёж", "Ёж"), ("ώρα", "Ώρα"), ("კატა", "კატა"), ("inek", "İnek")];
    let data = names
        .iter()
        .enumerate()
        .map(|(at, it)| format!("[entity.e{at}]\nDescription.name = '{}'\n", it.0));
    let (mut game, ann) = game_in("tr", "grammar-capitals = i > İ", &data.collect::<String>());
    for (at, (_, capital)) in names.iter().enumerate() {
        let item = game.find(&format!("p:e{at}"));
        game.read(ann);
        game.world(|world| world.call(Act::new(ann, "{item}!").item(item)));
        assert_eq!(game.read(ann), format!("{capital}!"));
    }
}

#[test]
fn the_rules_work_in_the_pseudo_language() {
    let (mut game, ann) = game_in(
        "en-XA",
        "",
        "Stocked.with = [{ template = 'loaf', count = 2 }]\n\
         [template.loaf]\nItem = {}\nDescription.name = 'a loaf of bread'",
    );
    let said = ["take two loaves", "put down the loaf", "wear loaf", "smile at me"];
    assert_eq!(
        said.map(|line| mudhost_pack_api::fold(&game.run(ann, line))),
        [
            "you take two loaves of bread.",
            "you drop a loaf of bread.",
            "you can't wear the loaf of bread.",
            "you smile at yourself."
        ]
    );
}

#[test]
fn a_ship_has_directions_and_opposites_of_its_own() {
    let rooms = "Room.exits = { fore = 'helm', spinward = 'ring' }
        [entity.helm]\nDescription.name = 'Helm'\nRoom.exits.south = 'deck'
        [entity.ring]\nDescription.name = 'Ring'\nRoom.exits.antispinward = 'deck'";
    let config = "[packs.stdlib]\nstarting_room = 'p:deck'\nopposites.antispinward = 'spinward'";
    let ship = pack(&format!("[entity.deck]\nDescription.name = 'Deck'\n{rooms}"));
    let mut game = Game::setup().pack("stdlib").build(&ship).config(config).start();
    let words =
        "direction-north = fore\ncommand-north =\n .words = fore, f\ndirection-south = stern";
    game.reword("en", "stdlib", words);
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    for (way, back, origin) in [("f", "s", "stern"), ("spinward", "antispinward", "antispinward")] {
        game.run(ann, way);
        game.run(bob, way);
        assert_eq!(game.read(ann), format!("Bob arrives from the {origin}."));
        [ann, bob].map(|it| game.run(it, back)).iter().for_each(|it| assert!(it.contains("Deck")));
    }
}

#[test]
fn a_slip_in_a_mark_or_a_verb_is_reported() {
    let (mut game, _) = game_in("de", "", "");
    let admin = game.join_as("Ada", mudhost_pack_api::Role::Admin);
    for (slip, cause) in [
        ("get = {actor} [holst|holt {item.acc}.", "`[` and `]` do not pair up"),
        (
            "get = {actor} [holst|holt] {item.akk}.",
            "`{item.akk}`, but the grammar's forms are acc, dat",
        ),
    ] {
        game.reword("de", "stdlib", slip);
        let told = game.read(admin);
        assert!(told.contains("stdlib.ftl:1: `get`") && told.contains(cause), "{told}");
    }
}
