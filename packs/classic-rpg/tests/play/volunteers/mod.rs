//! A builder with one zone, in the stock game.

mod authority;
mod budgets;
mod random_trees;
mod walking;

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};
use serde_json::{Value as Json, json};

/// The mill is Bob's. The rest is the owner's, with trees that would do harm in the wrong hands.
const DATA: &str = r#"
[component.Pointer]
a = { type = "entity" }
b = { type = "entity" }
[component.Secret]
_private = true
word = "swordfish"

[entity.mill]
zone = "mill"
[entity.loft]
zone = "mill"
Room.exits.down = "yard"
Description.name = "A loft"
[template.wand]
zone = "mill"
Item = {}
Description.name = "a wand"
[template.rat]
zone = "mill"
Npc = {}
Health = {}
Description.name = "a rat"
[template.itch]
zone = "mill"
Effect.name = "itching"
[entity.errand]
zone = "mill"
Description.name = "An errand"
Quest.stages = [{ name = "go", task = "Go." }]

[entity.farm]
zone = "farm"
[entity.yard]
zone = "farm"
Room.exits.up = "loft"
Description.name = "A yard"
[entity.farmer]
zone = "farm"
Position = "yard"
Npc = {}
Health = {}
Purse.coins = 50
Secret = {}
Description.name = "the farmer"
[entity.plough]
zone = "farm"
Position = "loft"
Item = {}
Charges.left = 3
Description.name = "a plough"
[template.egg]
zone = "farm"
Item.value = 5
Description.name = "an egg"

[template.gag]
Effect.name = "gagged"
[tree.gag]
on = "LineTyped"
for = "gag"
do = [{ fail = true, refusal = "Mmph." }]

[template.doom]
Item = {}
Description.name = "a rod"
[tree.doom]
on = "ItemUsed.item"
for = "doom"
do = [{ tell = { to = "$user", text = "It hums." } }, { fallback = [{ destroy = "$self.Pointer.a" }, "true"] }]

[tree.wreck]
params = { what = "entity" }
do = [{ destroy = "$what" }]
"#;

struct Mill {
    game: Game,
    bob: Entity,
    /// A player, who starts in the loft with Bob.
    ann: Entity,
    /// An admin, who stays in the yard.
    eve: Entity,
}

impl Mill {
    fn new() -> Self {
        let manifest =
            "name = 'p'\nversion = '1.0.0'\ndependencies = { stdlib = '1', classic-rpg = '1' }";
        let config = "packs.stdlib = { starting_room = 'p:loft', starting_items = [] }";
        let pack = Build::from_manifest("p", manifest).data("a.toml", DATA);
        let setup = Game::setup().pack("classic-rpg").build(&pack).config(config);
        let mut game = setup.allow_faults().start();
        let (bob, ann) = (game.join_as("Bob", Role::Builder), game.join("Ann"));
        let eve = game.join_as("Eve", Role::Admin);
        let mut mill = Self { game, bob, ann, eve };
        mill.admin("@grant Bob zone p:mill\n@teleport Eve to p:yard");
        [bob, ann, eve].into_iter().for_each(|it| _ = mill.game.read(it));
        mill
    }

    #[track_caller]
    fn admin(&mut self, lines: &str) -> String {
        let run =
            |line: &str| self.game.admin(line.trim()).unwrap_or_else(|it| panic!("{line}: {it}"));
        lines.lines().map(run).last().unwrap()
    }

    #[track_caller]
    fn json(&mut self, line: &str) -> Json {
        serde_json::from_str::<Json>(&self.admin(&format!("@json {line}"))).unwrap()["value"].take()
    }

    #[track_caller]
    fn count(&mut self, terms: &str) -> u64 {
        self.json(&format!("@find {terms}"))["count"].as_u64().unwrap()
    }

    /// What Bob is told of each line, which must have worked.
    #[track_caller]
    fn build(&mut self, lines: &str) {
        for line in lines.lines() {
            assert_has(self.game.run(self.bob, &format!("@json {}", line.trim())), r#""ok":true"#);
        }
    }

    /// Saves a tree, new or not, and returns the answer.
    fn offer(&mut self, author: Entity, name: &str, tree: Json) -> String {
        let shown = self.game.admin(&format!("@json @tree show p:{name}")).unwrap_or("{}".into());
        let revision = &serde_json::from_str::<Json>(&shown).unwrap()["value"]["revision"];
        let request = json!({ "key": format!("p:{name}"), "tree": tree, "revision": revision });
        self.game.run(author, &format!("@json @tree save {request}"))
    }

    #[track_caller]
    fn save(&mut self, name: &str, tree: Json) {
        assert_has(self.offer(self.bob, name, tree), r#""ok":true"#);
    }

    /// Has Bob say what his wand does.
    #[track_caller]
    fn enchant(&mut self, nodes: Json) {
        self.save("zap", json!({ "on": "ItemUsed.item", "for": "wand", "do": nodes }));
    }

    /// Puts a new instance in Ann's hands, and selects it for the admin.
    fn give_ann(&mut self, template: &str) {
        self.admin(&format!("@spawn p:{template}\n@set it Position Ann"));
    }
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, piece: &str) {
    assert!(text.as_ref().contains(piece), "{piece:?} is not in:\n{}", text.as_ref());
}
