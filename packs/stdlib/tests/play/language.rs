use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::yard;

const CROWD: &str = r#"
    Stocked.with = [{ template = "seller" }, { template = "arrow", count = 5 }, { template = "sword" }, { template = "guard", count = 2 }, { template = "boots" }, { template = "loaf", count = 2 }]
    [template.seller]
    Npc = {}
    Description = { name = "a sword-seller", long = "She sells.", pronouns = "she" }
    [template.guard]
    Npc = {}
    Description = { name = "a guardsman", short = "A guardsman leans on the wall.", pronouns = "he" }
    [template.arrow]
    Item = {}
    Description = { name = "an arrow", keywords = ["boots"] }
    [template.sword]
    Item = {}
    Description = { name = "a sword", long = "It is sharp." }
    [template.boots]
    Item = {}
    Description = { name = "some boots", pronouns = "plural" }
    [template.loaf]
    Item = {}
    Description.name = "a loaf of bread"
"#;

#[test]
fn counts_ordinals_plurals_and_filler_all_work() {
    let (mut game, ann, bob) = yard(CROWD);
    game.run(bob, "quit");
    game.check(
        "
        Ann> look
        A yard
        There are no obvious exits.
        Five arrows are here.
        A sword is here.
        Some boots are here.
        Two loaves of bread are here.
        A sword-seller is here.
        Two guardsmen are here.
        Ann> GET 3 ARROWS
        You take three arrows.
        Ann> drop 99999999999999999999999 arr
        You drop three arrows.
        Ann> get 0 arrows
        You need to give a number above zero.
        Ann> get -2.arrow
        You need to give a number above zero.
        Ann> get 6.arrow
        You can't see that here.
        Ann> get all.loaves
        You take two loaves of bread.
        Ann> get the second arrow
        You take an arrow.
        Ann> look boots
        You see nothing special about the boots.
        Ann> look at all
        You can do that to only one at a time.
        Ann> look sword
        She sells.
        Ann> look 2.sword
        It is sharp.
        Ann> get 1.sword
        You can't take the sword-seller.
        Ann> get sword
        You take a sword.
        Ann> get all
        You take four arrows.
        You take some boots.
        ",
    );
    let guard = |find: Find| move |world: &mut World| world.call(find);
    let second = game.world(guard(Find::new(ann, "2.guard")));
    assert_eq!(
        second,
        game.world(guard(Find::new(ann, "2.guard").creatures().within(Scope::Room)))
    );
    assert_ne!(second, game.world(guard(Find::new(ann, "guard"))));
    assert_eq!(second, game.world(guard(Find::new(ann, &second[0].to_string()))));
    game.world(|world| world.destroy(second[0]));
    assert!(game.run(ann, "look").ends_with("A guardsman leans on the wall."));
    assert_eq!(game.run(ann, &format!("look {bob}")), "You can't see that here.");
}

#[test]
fn one_act_gives_each_party_its_own_sentence() {
    let (mut game, ann, bob) = yard(CROWD);
    let cat = game.join("Cat");
    game.run(ann, "pronouns she");
    let [boots, guard] =
        ["boots", "guard"].map(|it| game.world(|world| world.call(Find::new(ann, it)))[0]);
    let mut told = |act: Act| {
        let _ = [ann, bob, cat].map(|it| game.read(it));
        game.world(|world| world.call(act));
        [ann, bob, cat].map(|it| game.read(it))
    };
    let text = "{actor} [try] {actor.their} luck on {the target}. {target.they} [are] cross, and {the target's} cheeks glow.";
    assert_eq!(
        told(Act::new(ann, text).target(bob)),
        [
            "You try your luck on Bob. They are cross, and Bob's cheeks glow.",
            "Ann tries her luck on you. You are cross, and your cheeks glow.",
            "Ann tries her luck on Bob. They are cross, and Bob's cheeks glow.",
        ]
    );
    assert_eq!(
        told(Act::new(ann, text).target(guard))[1],
        "Ann tries her luck on the guardsman. He is cross, and the guardsman's cheeks glow."
    );
    let [own, seen, _] = told(Act::new(ann, "{actor} [pinch] {the target}.").target(ann));
    assert_eq!([own, seen], ["You pinch yourself.", "Ann pinches herself."]);
    let act = Act::new(guard, "{the item} [have] {the actor's} name: {words}")
        .item(boots)
        .words("{actor} [be]");
    assert_eq!(told(act)[0], "The boots have the guardsman's name: {actor} [be]");
}

#[test]
fn a_mistake_in_an_act_is_named() {
    let mut game = Game::setup().pack("stdlib").allow_faults().start();
    let ann = game.join("Ann");
    let wrong = game.try_world(|world| world.call(Act::new(ann, "{actr} [wave].")));
    assert!(wrong.unwrap_err().to_string().contains("`{actr}` is not the actor"));
}
