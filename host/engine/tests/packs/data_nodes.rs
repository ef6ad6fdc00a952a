//! The nodes for maps, resources and relations.

use mudhost_pack_api::Role;
use mudhost_testkit::{Build, Game};

use crate::{assert_has, game, pack};

const DATA: &str = r#"
[component.Ledger]
owed = { type = "map of whole number", default = { Cat = 3 } }

[entity.desk]
Ledger = {}
[entity.shelf]
[entity.lamp]
"#;

fn library() -> Build {
    let items = r#"
        #[Event] struct Poke { who: Entity, what: Entity }
        #[Relation] struct Tied { #[data(default = 1)] knots: u8 }
        #[Resource] #[derive(Default)] struct Weather { rain: u32, winds: BTreeMap<String, u8> }
        #[Node] #[data(returns = String)] struct MapKeys { of: Entity }"#;
    let register = r#"
        pack.event::<Poke>(); pack.relation::<Tied>(); pack.resource::<Weather>();
        pack.function(|_, _: MapKeys| Ok("the pack's".to_string()));
        pack.command("poke", |world, call| {
            world.emit(Poke { who: call.actor, what: world.find("desk").unwrap() }).map(drop)
        });
        command(pack, "weather", |world, _| Ok(world.resource::<Weather>()));"#;
    pack("p", items, register)
}

fn with_tree(header: &str, nodes: &str, text: &str) -> Game {
    let tell = format!("{{ tell = {{ to = '$who', text = \"{text}\" }} }}");
    let tree =
        format!("[tree.t]\non = 'Poke.what'\nfor = 'desk'\n{header}\ndo = [{nodes}, {tell}]");
    game(&[&library().data("a.toml", &format!("{DATA}{tree}"))])
}

fn poke(game: &mut Game) -> String {
    let ann = game.join_as("Ann", Role::Admin);
    game.run(ann, "poke")
}

#[test]
fn entries_of_a_map_are_read_written_and_removed() {
    let nodes = r#"
        { write = { entity = "$self", component = "Ledger", field = "owed", key = "$who.Account.name", value = 7 } },
        { read_entry = { map = "$self.Ledger.owed", key = "Ann", result = "$owed" } },
        { "host:map_keys" = { map = "$self.Ledger.owed", result = "$names" } },
        { for_each = { in = "$names", item = "$name", do = { tell = { to = "$who", text = "$name" } } } },
        { remove_entry = { entity = "$self", component = "Ledger", field = "owed", key = "Cat" } },
        { not = { read_entry = { map = "$self.Ledger.owed", key = "Cat" } } },
        { map_keys = { of = "$self", result = "$whose" } }"#;
    let mut game = with_tree("", nodes, "{$owed} of {count($self.Ledger.owed)}, {$whose}");
    assert_eq!(poke(&mut game), "Ann\nCat\n7 of 1, the pack's");
}

#[test]
fn a_resource_is_read_by_any_tree_and_changed_by_the_owners() {
    let nodes = r#"
        { read_resource = { resource = "Weather", field = "rain", result = "$rain" } },
        { fallback = [[
          { write_resource = { resource = "Weather", field = "rain", value = "$rain + 2" } },
          { write_resource = { resource = "Weather", field = "winds", key = "west", value = 9 } },
        ], "true"] }"#;
    let mut game = with_tree("", nodes, "{$rain}");
    assert_eq!([poke(&mut game), poke(&mut game)], ["0", "2"]);
    assert_eq!(game.admin("weather").unwrap(), r#"Weather { rain: 4, winds: {"west": 9} }"#);

    let mut game = with_tree("authority = 'p'", nodes, "{$rain}");
    assert_has(poke(&mut game), &["0\n", "only an admin's tree can change a resource"]);
    assert_eq!(game.admin("weather").unwrap(), "Weather { rain: 0, winds: {} }");
    assert_has(game.notices().concat(), &["a.toml:16: only an admin's tree can change a resource"]);

    let mut game = with_tree("authority = 'typo'", "'true'", "Heard.");
    assert_has(game.notices().concat(), &["needs a `for` within its authority, `typo`"]);
    assert_eq!(poke(&mut game), "");
}

#[test]
fn links_are_made_followed_and_taken_away() {
    let nodes = r#"
        { not = { target_of = { entity = "$self", relation = "Tied" } } },
        { link = { entity = "$self", relation = "Tied", to = "shelf", with = { knots = 4 } } },
        { link = { entity = "$self", relation = "Tied", to = "lamp" } },
        { targets_of = { entity = "$self", relation = "Tied", result = "$both" } },
        { read_link = { entity = "$self", relation = "Tied", to = "shelf", field = "knots", result = "$knots" } },
        { unlink = { entity = "$self", relation = "Tied", to = "shelf" } },
        { not = { is_linked = { entity = "$self", relation = "Tied", to = "shelf" } } },
        { target_of = { entity = "$self", relation = "Tied", result = "$left" } },
        { sources_of = { entity = "$left", relation = "Tied", result = "$tied" } }"#;
    for header in ["", "authority = 'p'"] {
        let text = "{count($both)} {$knots} {$left.Key.key} {count($tied)}";
        assert_eq!(poke(&mut with_tree(header, nodes, text)), "2 4 p:lamp 1");
    }
}

#[test]
fn a_node_that_yields_leaves_its_name_to_a_games_own() {
    let newcomer = pack(
        "q",
        "#[Node] #[data(returns = String, yields)] struct MapKeys { of: Entity }",
        r#"pack.function(|_, _: MapKeys| Ok("the newcomer's".to_string()));"#,
    );
    let manifest = "name = 'r'\nversion = '1.0.0'\ndependencies = { p = '1', q = '1' }";
    let tree = "[tree.t]\non = 'Poke'\ndo = [{ map_keys = { of = '$who', result = '$it' } }, \
                { tell = { to = '$who', text = '$it' } }]";
    let user = Build::from_manifest("r", manifest).data("a.toml", tree);
    assert_eq!(poke(&mut game(&[&library().data("a.toml", DATA), &newcomer, &user])), "the pack's");
}

#[test]
fn their_mistakes_name_the_cause() {
    let mut game = with_tree("", "'true'", "");
    game.admin("@tree new p:draft Poke.what desk").unwrap();
    for (node, mistake) in [
        ("read_entry map=$self.Key.key key=a", "`map` takes a map, not text"),
        ("link entity=$self relation=Tide to=lamp", "did you mean `Tied`"),
        ("link entity=$self relation=Tied to=lamp with={knot=1}", "did you mean `knots`"),
        ("write_resource resource=Weather field=rain key=a value=1", "`Weather.rain` is no map"),
    ] {
        assert_has(game.admin(&format!("@tree add {node}")).unwrap(), &[mistake]);
    }
}
