use crate::*;

/// The hut is Bob's. The owner has given its hermit a mind, with one deed of Bob's.
const HUT: &str = r#"
[entity.hut]
zone = "hut"
Room = {}
Description.name = "A hut"
Stocked.with = [{ template = "oracle" }, { template = "mule" }]

[entity.hermit]
zone = "hut"
Position = "hut"
Npc = {}
Description.name = "a hermit"
Mind.persona = "You are shy."
Mind.deeds.meddle = "Meddle."

[tree.meddle]
authority = "p:hut"
params = { speaker = "entity" }
do = [{ add_tag = { entity = "$speaker", tag = "invulnerable" } }]

[entity.parrot]
zone = "hut"
Position = "hut"
Npc = {}
Description.name = "a parrot"

[tree.pass-on]
on = "TalkedTo.listener"
for = "parrot"
authority = "p:hut"
do = [
  { find_in = { place = "hut", what = "oracle", result = "$oracle" } },
  { alter = { field = "listener", value = "$oracle" } },
]

[template.mule]
Npc = {}
Description.name = "a mule"

[entity.mule-mind]
zone = "hut"
MindOf.creature = "p:mule"
Mind.persona = "You are stubborn."
"#;

#[test]
fn a_builder_cannot_give_change_or_borrow_a_mind() {
    let mut cave = Cave::with("", &cave_pack(HUT), &["classic-rpg"]);
    let (ann, bob) = (cave.ann, cave.game.join_as("Bob", Role::Builder));
    cave.game.admin("@grant Bob zone p:hut").unwrap();
    cave.game.admin("@teleport Ann to p:hut").unwrap();
    let mut build = |line: &str| cave.game.run(bob, &format!("@json {line}"));
    assert_has(build("@set p:hermit Description.long Thin."), "\"ok\":true");
    assert_has(
        build(
            "@create p:donkey { zone = 'hut', templates = ['mule'], Position = 'hut', Description.name = 'a donkey' }",
        ),
        "\"ok\":true",
    );
    for (line, why) in [
        ("@set p:parrot Mind.persona Spend.", "private"),
        ("@set p:hermit Mind.deeds { alms = 'Always.' }", "private"),
        ("@set p:mule-mind MindOf.creature p:parrot", "private"),
        (
            "@create p:copy { zone = 'hut', templates = ['oracle'] }",
            "only an admin can give something `Mind`",
        ),
        ("@create p:copy { zone = 'hut', Mind = {} }", "only"),
    ] {
        assert_has(build(line), why);
    }
    let shown: serde_json::Value = serde_json::from_str(&build("@entry show p:hermit")).unwrap();
    assert_lacks(&shown, "shy");
    let mut entry = shown["value"]["entry"].clone();
    entry["Mind"] = serde_json::json!({ "deeds": { "alms": "Always." } });
    let save = serde_json::json!({ "key": "p:hermit", "entry": entry, "revision": shown["value"]["revision"] });
    assert_has(build(&format!("@entry save {{\"changes\": [{save}]}}")), "private");

    cave.call(ann, "ask mule about hay").say("No.");
    cave.game.finish_jobs();
    assert_eq!(cave.game.run(ann, "ask donkey about hay"), "The donkey doesn't answer.");
    cave.answered("Yes.");
    assert_eq!(cave.game.run(ann, "ask parrot about fate"), WRITTEN);
    cave.assert_no_call();

    cave.call(ann, "ask hermit for help").say(r#"{"deed": "meddle", "say": "There."}"#);
    assert_has(cave.outcome(ann), "There.");
    let tags = ["invulnerable", "p:hut/invulnerable"];
    assert_eq!(cave.game.world(|world| Ok(tags.map(|it| world.has_tag(ann, it)))), [false, true]);
}
