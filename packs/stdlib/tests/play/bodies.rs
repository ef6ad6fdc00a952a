use std::time::Duration;

use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::yard;

#[test]
fn health_and_mana_come_back_at_the_same_speed_at_any_tick_rate() {
    for rate in [1, 4, 32] {
        let mut game =
            Game::setup().pack("stdlib").config(&format!("game.tick_rate = {rate}")).start();
        let (ann, bob) = (game.join("Ann"), game.join("Bob"));
        game.world(|world| world.update(ann, |health: &mut Health| health.current = 95.0));
        game.world(|world| world.insert(ann, Mana { current: 0.0, max: 3.0, regeneration: 0.5 }));
        assert_eq!((game.get(ann), game.get::<Hurt>(bob)), (Some(Hurt), None));
        game.ticks(3 * rate);
        assert!(game.run(ann, "score").ends_with("Ann\nHealth: 98/100  Mana: 1/3"));
        game.ticks(3 * rate);
        assert_eq!(game.get(ann), Some(Health::default()));
        assert_eq!((game.get::<Hurt>(ann), game.get::<Drained>(ann)), (None, None));
    }
}

#[test]
fn effects_add_up_pulse_and_can_be_cured() {
    let data = r#"
        [template.venom]
        Effect = { name = "poisoned", harmful = true, pulse = 2, ending = "{actor} [look] better." }
        Bonus.strength = -3
        [template.might]
        Effect.name = "mighty"
        Bonus.strength = 5
        [tree.sting]
        on = "EffectPulsed.template"
        for = "venom"
        do = [{ damage = { target = "$bearer", amount = 10, source = "$source", kind = "poison" } }]
    "#;
    let (mut game, ann, bob) = yard(data);
    game.world(|world| {
        world.insert(ann, (Stats::default(), Health { regeneration: 0.0, ..Health::default() }))
    });
    for template in ["p:venom", "p:might"].map(|key| game.find(key)) {
        let seconds = Duration::from_secs(30);
        game.world(|world| {
            world.call(TimedEffect { target: ann, template, seconds, source: Some(bob) })
        });
    }
    game.ticks(16);
    game.check(
        "
        Ann> score
        Ann
        Health: 80/100
        Strength 12, agility 10, stamina 10, wits 10.
        You are poisoned (26 s) and mighty (26 s).
        ",
    );
    assert_eq!(game.events::<DamageDealt>()[0].source, Some(bob));
    assert_eq!(game.world(|world| world.call(Cure { target: ann })), 1);
    game.ticks(16);
    assert_eq!([ann, bob].map(|it| game.read(it)), ["You look better.", "Ann looks better."]);
    assert!(game.run(ann, "score").contains("80/100\nStrength 15"));
}

#[test]
fn an_effect_ends_even_if_its_last_words_have_a_mistake() {
    let data = "[template.daze]\nEffect = { name = 'dazed', ending = '{nobody} [wake].' }";
    let mut game = Game::setup().pack("stdlib").build(&crate::pack(data)).allow_faults().start();
    let (target, template) = (game.join("Ann"), game.find("p:daze"));
    let seconds = Duration::from_secs(1);
    game.world(|world| world.call(TimedEffect { target, template, seconds, source: None }));
    game.tick_after(seconds);
    assert!(!game.run(target, "score").contains("dazed"));
    assert!(game.notices()[0].contains("`{nobody}` is not the actor"));
}
