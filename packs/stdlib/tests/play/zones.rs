use std::time::Duration;

use mudhost_pack_api::{Entity, Key, Role};
use mudhost_stdlib_types::{Closure, Openable, Position, RoomEnter, RoomLeave};
use mudhost_testkit::Game;

use crate::{building::says, yard};

const FARM: &str = r#"
    Room.exits = { north = "barn", east = "shed" }
    [template.egg]
    zone = "farm"
    Item = {}
    Description.name = "an egg"
    [template.nest]
    Container = {}
    Openable.state = "closed"
    Description.name = "a nest box"
    Stocked.with = [{ template = "egg" }]
    [entity.farm]
    Zone.respawn = 60
    [entity.barn]
    zone = "farm"
    Description.name = "A barn"
    Room = { exits = { south = "yard", up = "loft" }, doors.up = "hatch" }
    Stocked.with = [{ template = "egg" }, { template = "nest" }]
    [entity.loft]
    zone = "farm"
    Description.name = "A loft"
    Room = {}
    [entity.hatch]
    zone = "farm"
    Description.name = "a hatch"
    Openable = { state = "closed", resets = 600 }
    [entity.shed]
    Description.name = "A shed"
    Room = { zone = "farm", exits.west = "yard" }
    Stocked.with = [{ template = "egg" }]
    [entity.charm]
    Item = {}
    Position = "yard"
    Description.name = "a charm"
    [tree.charm]
    on = "ItemUsed.item"
    for = "charm"
    do = [{ teleport = { entity = "$user", to = "loft" } }]
"#;

/// With Cat, who builds the farm.
fn farm() -> (Game, [Entity; 3]) {
    let (mut game, ann, bob) = yard(FARM);
    let cat = game.join_as("Cat", Role::Builder);
    game.admin("@grant Cat zone p:farm").unwrap();
    (game, [ann, bob, cat])
}

fn room(game: &mut Game, entity: Entity) -> String {
    let key = game.world(|it| Ok(it.target::<Position>(entity).and_then(|at| it.get::<Key>(at))));
    key.map_or("nowhere".into(), |it| it.key)
}

#[test]
fn a_closed_zone_lets_in_its_builders_and_nobody_else() {
    let (mut game, [ann, bob, cat]) = farm();
    let dan = game.join_as("Dan", Role::Builder);
    says(&mut game, cat, "@zone close farm", "Only an admin");
    game.admin("@zone close farm").unwrap();
    game.export().unwrap();
    game.admin("@reload p").unwrap();
    game.restart_world();
    game.run(ann, "get charm");
    for line in ["north", "east", "run n", "use charm"] {
        says(&mut game, ann, line, "not open yet");
    }
    says(&mut game, dan, "@goto barn", "not open yet");
    assert!(game.admin("@teleport Ann to barn").unwrap_err().contains("not open yet"));
    game.run(bob, "follow Cat");
    says(&mut game, cat, "north", "A barn");
    assert!(game.read(bob).contains("not open yet"));

    // Another pack's code may move somebody, or what they are in, without asking.
    let (barn, charm, yard) = (game.find("p:barn"), game.find("p:charm"), game.find("p:yard"));
    game.forget_events();
    game.world(|world| world.link(ann, Position::default(), barn));
    assert!(game.events::<RoomEnter>().iter().all(|it| it.room != barn));
    assert!(game.events::<RoomLeave>().iter().all(|it| it.room != barn));
    game.world(|world| {
        let moves = [(charm, yard), (bob, charm), (charm, barn)];
        moves.into_iter().try_for_each(|(what, to)| world.link(what, Position::default(), to))
    });
    assert_eq!([ann, bob, dan].map(|it| room(&mut game, it)), ["p:yard"; 3]);

    game.admin("@revoke Cat all").unwrap();
    assert_eq!(room(&mut game, cat), "p:yard");
    let farm = game.find("p:farm");
    game.world(|world| world.destroy(farm));
    says(&mut game, ann, "north", "not open yet");
    game.admin("@remake farm").unwrap();
    game.admin("@zone open farm").unwrap();
    says(&mut game, ann, "north", "A barn");
}

#[test]
fn closing_a_zone_moves_players_out_with_what_they_left_there() {
    let (mut game, [ann, bob, cat]) = farm();
    for line in ["get charm", "north", "get egg", "drop charm"] {
        game.run(ann, line);
    }
    for (player, line) in [(cat, "north"), (bob, "east"), (bob, "quit")] {
        game.run(player, line);
    }
    game.admin("@zone close farm").unwrap();
    assert!(game.read(ann).contains("has been closed"));
    let inventory = game.run(ann, "inventory");
    assert!(inventory.contains("egg") && inventory.contains("charm"), "{inventory}");
    game.join("Bob");
    assert_eq!([ann, bob, cat].map(|it| room(&mut game, it)), ["p:yard", "p:yard", "p:barn"]);

    // The starting room gives way to any other that is open.
    game.admin("@set yard zone farm").unwrap();
    assert_eq!(room(&mut game, ann), "stdlib:square");
}

#[test]
fn a_reset_restocks_a_zone_and_puts_its_doors_back() {
    let (mut game, [ann, _, cat]) = farm();
    let take_eggs = |game: &mut Game| {
        for line in ["east", "get egg", "west", "north", "get egg", "open box", "get egg from box"]
        {
            let reply = game.run(ann, line);
            assert!(!line.starts_with(['g', 'o']) || reply.starts_with("You"), "{line}: {reply}");
        }
        says(game, ann, "open up", "You open");
        game.run(ann, "south");
    };
    take_eggs(&mut game);
    says(&mut game, cat, "@zone reset p", "outside your zones");
    says(&mut game, cat, "@zone reset farm", "Reset p:farm");
    says(&mut game, cat, "@zone reset farm", "Reset p:farm");
    let eggs = |game: &mut Game| game.admin("@find is=egg").unwrap().lines().count() - 1;
    let hatch = game.find("p:hatch");
    assert_eq!(eggs(&mut game), 6);
    assert_eq!(game.get::<Openable>(hatch).unwrap().state, Closure::Closed);
    says(&mut game, cat, "@goto barn", "A barn");
    says(&mut game, cat, "close box", "already closed");

    // A room that only states its zone respawns by that zone's time.
    take_eggs(&mut game);
    game.tick_after(Duration::from_secs(61));
    assert_eq!(eggs(&mut game), 9);
}

#[test]
fn a_dug_room_is_in_the_zone_that_it_was_dug_from() {
    let (mut game, [_, _, cat]) = farm();
    let eve = game.join_as("Eve", Role::Admin);
    says(&mut game, eve, "@zone new p:cave", "closed until");
    game.admin("@grant Cat zone p:cave").unwrap();
    says(&mut game, cat, "@dig p:pit", "Which zone");
    for (builder, line) in [(cat, "@dig west sty"), (eve, "@dig east pen")] {
        game.run(builder, "@goto barn");
        says(&mut game, builder, line, ", in the zone p:farm.");
    }
    game.check(
        "
        Cat> @zone
        p:cave: 1 entry, closed
        p:farm: 7 entries
        ",
    );
}
