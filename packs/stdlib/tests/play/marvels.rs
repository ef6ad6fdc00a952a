//! The `marvels` pack has no crate. It is these nodes at work.

use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::pack;

fn after(lines: &[&str]) -> (Game, Entity) {
    let mut game = Game::new(&["marvels"]);
    let ann = game.join("Ann");
    lines.iter().for_each(|line| _ = game.run(ann, line));
    (game, ann)
}

#[test]
fn the_potion_has_three_charges_and_says_why_it_refuses() {
    let (mut game, ann) = after(&["n", "u", "get potion", "d", "s"]);
    game.world(|world| world.insert(ann, Health { current: 10.0, max: 80.0, regeneration: 0.0 }));
    game.check("Ann> use potion\nIt works only in a dungeon.\nAnn> use well\nYou can't think how to use the old well.");
    game.run(ann, "d");
    game.world(|world| world.tag(ann, "fighting"));
    game.check("Ann> use potion\nYou can't drink in a fight.");
    game.world(|world| Ok(world.untag(ann, "fighting")));
    for _ in 0..3 {
        game.check("Ann> use potion\nYou sip, and regain 20 health.\nA small bell chimes.");
        game.tick_after(Duration::from_secs(29));
        game.restart_world();
        game.check("Ann> use potion\nIt is too soon for another sip.");
        game.tick_after(Duration::from_secs(1));
    }
    game.check("Ann> use potion\nThe bottle is empty.\nAnn> score\nAnn\nHealth: 70/80");
    let template = game.find("marvels:healing-potion");
    assert_eq!(game.get(template), Some(Charges { left: 3 }));
}

#[test]
fn the_wall_wakes_takes_fire_then_ice_and_is_a_wall_again() {
    let (mut game, ann) = after(&["d"]);
    let sword = game.find("marvels:rimefire");
    game.world(|world| {
        world.spawn_from(sword).and_then(|it| world.link(it, Position::default(), ann))
    });
    let wall = game.find("marvels:cistern-wall");
    game.check(
        "
        Ann> use sword on wall
        You would only blunt the blade.
        Ann> talk to the wall
        The wall yawns, and opens its eyes.
        Ann> use sword on me
        You think better of it.
        Ann> use sword
        ",
    );
    assert_eq!(game.prompt(ann).as_deref(), Some("Loose it on what? "));
    assert_eq!(
        game.run(ann, "wall"),
        "You loose fire and then ice on the wall with open eyes. (15)"
    );
    assert!(game.run(ann, "talk wall").starts_with("The wall says"));
    game.tick_after(Duration::from_secs(60));
    assert_eq!(game.read(ann), "The wall dozes off.");
    assert_eq!((game.get::<Health>(wall), game.get::<Hurt>(wall)), (None, None));

    game.run(ann, "talk wall");
    game.world(|world| world.update(wall, |health: &mut Health| health.current = 4.0));
    assert!(game.run(ann, "use sword on wall").ends_with("(4)"));
    assert_eq!(game.run(ann, "use sword on wall"), "The blade is still gathering itself.");
    game.restart_world();
    game.ticks(1);
    game.tick_after(Duration::from_secs(60));
    assert_eq!(game.read(ann), "The wall groans, and is only stone again.");
}

#[test]
fn the_other_nodes_work_and_a_deleted_room_is_emptied_to_safety() {
    let data = r#"
        [template.imp]
        Health = {}
        Description.name = "an imp"
        [entity.wand]
        Item = {}
        Position = "stdlib:square"
        Description.name = "a wand"
        [tree.wave]
        on = "ItemUsed.item"
        for = "wand"
        do = [
          { carries = { entity = "$user", item = "stdlib:lantern" }, refusal = "It needs light." },
          { not = { choose_target = "$user" } },
          { teleport = { entity = "$user", to = "stdlib:bridge" } },
          { room_of = { entity = "$user", result = "$room" } },
          { spawn = { template = "imp", at = "$room", result = "$imp" } },
          { add_tag = { entity = "$imp", tag = "invulnerable" } },
          { bystanders = { entity = "$user", result = "$all" } },
          { choose_target = { entity = "$user", result = "$one" } },
          { damage = { target = "$one", amount = 5, result = "$dealt" } },
          { teleport = { entity = "$user", to = "cell" } },
          { set = { value = "count($all)", result = "$count" } },
          { tell = { to = "$user", text = "{$count} in {$room.Description.name}, {$dealt} dealt." } },
        ]
        [entity.cell]
        Room = {}
        Description.name = "A cell"
    "#;
    let mut game = Game::setup().pack("stdlib").build(&pack(data)).start();
    let ann = game.join("Ann");
    game.run(ann, "drop lantern");
    assert_eq!(game.run(ann, "use wand"), "It needs light.");
    game.run(ann, "get all");
    assert!(game.run(ann, "use wand").ends_with(
        "An imp appears.\nA cell\nThere are no obvious exits.\n1 in The broken bridge, 0 dealt."
    ));
    game.run(ann, "drop bucket");
    game.swap(&pack(&format!("removed = ['cell']\n{}", data.split("[tree").next().unwrap())))
        .unwrap();
    assert!(game.run(ann, "look").contains("The village square"));
    assert!(game.run(ann, "inventory").contains("a wooden bucket"));
}

#[test]
fn an_effect_starts_afresh_and_never_takes_away_a_template_of_the_things_own() {
    let data = r#"
        [template.glow]
        tags = ["lit"]
        [entity.star]
        templates = ["glow"]
        [tree.shine]
        on = "LineTyped"
        do = [
          { timed_effect = { target = "star", template = "glow", seconds = 10 } },
          { timed_effect = { target = "$player", template = "glow", seconds = 10 } },
        ]
    "#;
    let mut game = Game::setup().pack("stdlib").build(&pack(data)).start();
    let (ann, star) = (game.join("Ann"), game.find("p:star"));
    let lit =
        |game: &mut Game| game.world(|world| Ok([ann, star].map(|it| world.has_tag(it, "lit"))));
    for _ in 0..2 {
        game.run(ann, "look");
        game.tick_after(Duration::from_secs(9));
        assert_eq!(lit(&mut game), [true, true]);
    }
    game.tick_after(Duration::from_secs(1));
    assert_eq!(lit(&mut game), [false, true]);
}
