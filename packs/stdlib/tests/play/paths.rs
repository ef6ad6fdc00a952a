//! The graph of rooms, and those who walk through it by themselves.

use std::time::Duration;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::yard;

/// From the yard to the vault: by a hidden hatch, through a locked door, or round by the lane.
const ESTATE: &str = r#"
    Room.exits = { north = "hall", east = "lane", down = "vault" }
    Room.doors.north = "door"
    Room.hidden = ["down"]
    [entity.hall]
    Room = { exits = { south = "yard", north = "vault" }, doors.south = "door" }
    Description.name = "A hall"
    [entity.lane]
    zone = "lane"
    Room.exits = { west = "yard", north = "field" }
    [entity.field]
    Room.exits = { south = "lane", west = "vault" }
    [entity.vault]
    Room.exits = { south = "hall" }
    [entity.annex]
    Room = {}
    Entrance = { target = "yard", exit = "gate" }
    [entity.door]
    Description.name = "an oak door"
    Openable = { state = "locked", key = "key" }
    [template.key]
    Item = {}
    Description.name = "a key"
    [entity.porter]
    Position = "yard"
    Npc = {}
    Description.name = "a porter"
    Stocked.with = [{ template = "key" }]
    [tree.fetch]
    on = "TalkedTo.listener"
    for = "porter"
    do = [
      { walk_to = { entity = "$self", to = "vault" } },
      { path_to = { entity = "$self", to = "vault", result = "$path" } },
      { for_each = { in = "$path", item = "$exit", do = [{ tell = { to = "$speaker", text = "{$exit.name}" } }] } },
    ]
    [tree.turn-back]
    on = "Walking.to"
    for_tag = "guarded"
    do = [{ fail = true, refusal = "A dog growls." }]
    [tree.bounce]
    on = "RoomEnter.room"
    for_tag = "springy"
    do = [{ teleport = { entity = "$entity", to = "yard" } }]
"#;

fn find<const N: usize>(game: &mut Game, keys: [&str; N]) -> [Entity; N] {
    keys.map(|key| game.find(&format!("p:{key}")))
}

fn path(game: &mut Game, entity: Entity, to: Entity) -> String {
    match game.try_world(|world| world.call(PathTo { entity, to })) {
        Ok(path) => Vec::from_iter(path.into_iter().map(|it| it.name)).join(" "),
        Err(reason) => reason.to_string(),
    }
}

fn steps(game: &mut Game, count: u32) {
    (0..count).for_each(|_| game.tick_after(Duration::from_secs(1)));
}

#[test]
fn a_path_is_the_shortest_that_its_walker_can_take() {
    let (mut game, ann, _) = yard(ESTATE);
    let [yard, vault, annex, door, porter] =
        find(&mut game, ["yard", "vault", "annex", "door", "porter"]);
    let exits = game.world(|world| world.call(ExitsOf { room: yard }));
    assert_eq!(
        Vec::from_iter(exits.iter().map(|it| (&*it.name, it.door, it.open, it.hidden))),
        [
            ("north", Some(door), false, false),
            ("east", None, true, false),
            ("down", None, true, true),
            ("gate", None, true, false),
        ]
    );
    let paths = |game: &mut Game| [ann, yard, porter].map(|it| path(game, it, vault));
    assert_eq!(paths(&mut game), ["east north west", "east north west", "north north"]);
    assert_eq!([annex, porter].map(|to| path(&mut game, ann, to)), ["gate", ""]);
    game.admin("@zone close p:lane").unwrap();
    let no_way = "There is no way there from here.";
    assert_eq!(paths(&mut game), [no_way, no_way, "north north"]);
    let [lane, field] = find(&mut game, ["lane", "field"]);
    assert_eq!([lane, field].map(|to| path(&mut game, porter, to)), ["east", no_way]);
    assert_eq!(path(&mut game, ann, lane), no_way);
    game.run(ann, "search");
    assert_eq!(path(&mut game, ann, vault), "down");
}

#[test]
fn a_search_ends_at_its_limit_and_a_long_way_is_walked() {
    let (mut game, ..) = yard("");
    let (rooms, walker) = game.world(|world| {
        let mut rooms = vec![world.spawn(Room::default())?];
        for last in 0..20_001 {
            let exits = [("east".into(), rooms[last])].into();
            rooms.push(world.spawn(Room { exits, ..Room::default() })?);
        }
        let walker = world.spawn(Npc {})?;
        world.link(walker, Position::default(), rooms[105])?;
        world.call(WalkTo::new(walker, rooms[0])).map(|()| (rooms, walker))
    });
    assert_eq!(path(&mut game, rooms[20_001], rooms[0]), "It is too far to find the way there.");
    steps(&mut game, 105);
    assert_eq!(game.events::<RouteEnded>(), [RouteEnded { entity: walker, room: rooms[0] }]);
}

#[test]
fn a_porter_locks_the_door_behind_him_and_arrives_through_a_restart() {
    let (mut game, ann, bob) = yard(ESTATE);
    let [hall, vault, door, porter] = find(&mut game, ["hall", "vault", "door", "porter"]);
    game.world(|world| world.link(bob, Position::default(), hall));
    assert_eq!(
        game.run(ann, "talk porter").lines().rev().take(2).collect::<String>(),
        "northnorth"
    );
    game.read(bob);
    steps(&mut game, 1);
    assert_eq!(
        game.read(ann),
        "A porter unlocks the oak door with a key.\nA porter opens the oak door.\n\
         A porter goes north.\nThe oak door closes.\nThe oak door clicks."
    );
    assert!(game.read(bob).ends_with("A porter locks the oak door with a key."));
    [ann, bob].into_iter().for_each(|it| _ = game.run(it, "quit"));
    game.restart();
    steps(&mut game, 3);
    assert_eq!(game.events::<RouteEnded>(), [RouteEnded { entity: porter, room: vault }]);
    assert_eq!(game.get::<Openable>(door).unwrap().state, Closure::Locked);
    assert_eq!((game.get::<Destination>(porter), game.verify()), (None, Ok(())));
}

#[test]
fn a_walker_goes_round_what_bars_the_way_or_says_that_it_cannot() {
    let (mut game, ..) = yard(ESTATE);
    let [yard, hall, field, vault, door, porter] =
        find(&mut game, ["yard", "hall", "field", "vault", "door", "porter"]);
    let mut send = |change: &dyn Fn(&mut World) -> Outcome| {
        game.world(|world| {
            world.link(porter, Position::default(), yard)?;
            world.call(WalkTo::new(porter, vault))?;
            change(world)
        });
        game.forget_events();
        steps(&mut game, 8);
        assert_eq!(game.get::<Openable>(door).unwrap().state, Closure::Locked);
        let taken = game.events::<Walking>().into_iter().map(|it| it.exit);
        let blocked = game.events::<RouteBlocked>().into_iter();
        let blocked = blocked.map(|it| format!("{:?} {}", it.exit, it.reason));
        let ended = game.events::<RouteEnded>().into_iter().map(|_| "ended".into());
        Vec::from_iter(taken.chain(blocked).chain(ended)).join(" ")
    };
    assert_eq!(send(&|world| world.tag(porter, "fighting")), "");
    assert_eq!(send(&|world| Ok(_ = world.untag(porter, "fighting"))), "north north ended");
    assert_eq!(send(&|world| world.tag(hall, "springy")), "north east north west ended");
    assert_eq!(send(&|world| world.tag(hall, "guarded")), "east north west ended");
    assert_eq!(send(&|world| world.tag(field, "guarded")), "east Some(\"north\") A dog growls.");
    assert_eq!(
        send(&|world| {
            world.untag(field, "guarded");
            world.update(yard, |room: &mut Room| _ = room.exits.remove("north"))
        }),
        "east north west ended"
    );
    assert_eq!(send(&|world| world.destroy(vault)), "None There is no way there from here.");
}

#[test]
fn a_route_says_how_it_ends_and_a_patrol_that_it_waits() {
    let (mut game, ann, _) = yard(ESTATE);
    let [yard, lane, door, porter] = find(&mut game, ["yard", "lane", "door", "porter"]);
    game.run(ann, "run e w");
    steps(&mut game, 3);
    assert_eq!(game.events::<RouteEnded>(), [RouteEnded { entity: ann, room: yard }]);
    game.run(ann, "run e w n");
    let (exits, pace) = (vec!["north".into(), "south".into()], Duration::ZERO);
    game.world(|world| world.insert(porter, Route { exits, pace, patrol: true }));
    steps(&mut game, 5);
    let reason = Text::from("You can't go that way: the oak door is closed.");
    let at_door =
        |entity| RouteBlocked { entity, exit: Some("north".into()), reason: reason.clone() };
    assert_eq!(game.events::<RouteBlocked>(), [at_door(porter), at_door(ann)]);
    for state in [Closure::Open, Closure::Closed] {
        game.world(|world| world.update(door, |it: &mut Openable| it.state = state));
        steps(&mut game, 2);
    }
    assert_eq!(game.events::<RouteBlocked>(), [at_door(porter)]);

    // A step of their own takes a player off the way.
    game.world(|world| world.call(WalkTo::new(ann, lane)));
    game.run(ann, "go gate");
    assert_eq!(game.get::<Destination>(ann), None);
}
