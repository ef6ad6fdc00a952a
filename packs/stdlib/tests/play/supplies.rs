//! Liquids, lights, paper and `junk`.

use std::time::Duration;

use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::yard;

#[test]
fn liquids_are_fetched_poured_and_drunk_and_have_effects() {
    let (mut game, ann, bob) = yard(
        r#"Stocked.with = [{ template = "stdlib:waterskin" }, { template = "flask" }, { template = "spring" }]
        [template.gin]
        Description = { name = "gin", long = "It burns." }
        [template.flask]
        Item = {}
        Description.name = "a flask"
        LiquidContainer = { capacity = 5, sips = 5, liquid = "gin" }
        [template.spring]
        Description.name = "a spring"
        Fountain.liquid = "stdlib:water"
        [tree.gin]
        on = "Drank.liquid"
        for = "gin"
        do = [{ damage = { target = "$drinker", amount = "$sips * 10" } }]"#,
    );
    game.run(bob, "quit");
    game.run(ann, "get all");
    game.check(
        "Ann> drink skin
        The waterskin is empty.
        Ann> drink water
        You drink water from the spring.
        Ann> taste gin
        You sip gin from the flask.
        It burns.
        Ann> fill flask
        There is another liquid in the flask. `pour` it out first.
        Ann> pour flask into flask
        You can't pour the flask into itself.
        Ann> pour flask skin
        You pour gin from the flask into the waterskin.
        Ann> drink from skin
        You drink gin from the waterskin.
        Ann> look in skin
        It was a goat once, and has not quite got over it.
        There is 1 sip of gin in it.
        Ann> pour out skin
        You pour the gin out of the waterskin.
        Ann> fill skin spring
        You fill the waterskin with water from the spring.
        Ann> fill flask from skin
        You fill the flask with water from the waterskin.
        Ann> fill flask with water
        The flask is full.
        Ann> pour spring
        You can't think how to use the spring.",
    );
    assert!(game.run(ann, "look skin").ends_with("There are 7 sips of water in it."));
    assert_eq!(game.get::<Health>(ann).unwrap().current, 60.0);
}

#[test]
fn a_light_burns_only_while_it_is_lit_in_the_hands_of_somebody_who_plays() {
    let (mut game, ann, bob) =
        yard("Stocked.with = [{ template = 'stdlib:rushlight' }, { template = 'stdlib:lantern' }]");
    let pass = |game: &mut Game, seconds| game.tick_after(Duration::from_secs(seconds));
    game.run(ann, "get torch");
    game.run(bob, "get lantern");
    assert_eq!(game.run(bob, "douse lantern"), "The brass lantern won't go out.");
    pass(&mut game, 600);
    assert_eq!(game.run(ann, "light torch"), "You light the rush torch.");
    pass(&mut game, 600);
    game.run(ann, "drop torch");
    pass(&mut game, 600);
    game.run(ann, "get torch");
    game.drop_link(ann);
    pass(&mut game, 60);
    let ann = game.join("Ann");
    game.run(ann, "extinguish torch");
    pass(&mut game, 600);
    assert!(game.run(ann, "look 1.torch").contains("It is not lit"));
    game.run(ann, "light torch");
    pass(&mut game, 470);
    assert!(!game.read(ann).contains("low"));
    pass(&mut game, 20);
    assert_eq!(game.read(ann), "The rush torch is burning low.");
    pass(&mut game, 110);
    assert_eq!(game.read(ann), "The rush torch burns out.");
    assert_eq!(game.run(ann, "light torch"), "The rush torch has burned out.");
    let [BurnedOut { item, .. }] = game.events()[..] else { panic!("one light has burned out") };
    assert!(!game.world(|world| Ok(world.has_tag(item, "luminous"))));
}

#[test]
fn junk_spares_what_must_not_be_lost() {
    let (mut game, ann, bob) = yard(
        r#"Stocked.with = [{ template = "nail", count = 3 }, { template = "bag" }, { template = "idol" }]
        [template.nail]
        Item = {}
        Description.name = "a nail"
        [template.bag]
        Item = {}
        Container = {}
        Description.name = "a bag"
        [template.idol]
        Item = {}
        Description.name = "an idol"
        [tree.curse]
        on = "ItemDropped.item"
        for = "idol"
        do = [{ check = "false", refusal = "It clings to you." }]
        [entity.crown]
        Position = "yard"
        Item = {}
        Description.name = "a crown""#,
    );
    game.run(bob, "quit");
    game.run(ann, "get all");
    game.run(ann, "put nail in bag");
    game.check(
        "Ann> junk all
        Name what to junk, as in `junk all.arrow`.
        Ann> junk crown
        The crown is one of a kind. You can `drop` such things.
        Ann> junk bag
        You must empty the bag first.
        Ann> junk idol
        It clings to you.
        Ann> junk all.nail
        You junk two nails.
        Ann> junk nail
        You aren't carrying that.",
    );
}

#[test]
fn players_write_on_paper_and_at_boards() {
    let mut game = Game::new(&["stdlib"]);
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    assert!(game.run(ann, "write").starts_with("You have nothing to write on"));
    for line in ["n", "write Lost cat", "Grey.", "."] {
        game.run(ann, line);
    }
    assert!(game.run(ann, "read 1").contains("Lost cat"));
    assert_eq!(game.run(ann, "remove 1"), "You take a note down from the notice board.");
    for line in ["u", "get paper", "write Meet me on the bridge on paper", "write note with pen"] {
        game.run(ann, line);
    }
    game.run(ann, &"x".repeat(1990));
    assert!(game.run(ann, ".").starts_with("There is room for only 1"));
    for line in [".undo", "At dusk.", ".", "d", "s", "give paper to bob"] {
        game.run(ann, line);
    }
    let page = game.run(bob, "read paper");
    assert!(page.ends_with("written:\n  Meet me on the bridge\n  At dusk."), "{page}");
}
