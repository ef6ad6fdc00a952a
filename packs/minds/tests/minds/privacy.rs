use crate::*;

#[test]
fn no_words_leave_until_the_player_agrees() {
    let mut cave = Cave::new("provider = 'Sibyls Ltd'");
    let ann = cave.ann;
    let notice = cave.game.run(ann, "ask oracle about fate");
    assert_has(
        &notice,
        "your words will leave this server. What you put to an oracle with `ask` or `talk` goes to Sibyls Ltd",
    );
    assert_eq!(cave.game.prompt(ann).unwrap(), "Send your words? (yes/no) ");
    // Neither staff nor a line that was typed ahead can agree.
    let _ = cave.game.admin("@force Ann yes");
    assert_eq!(cave.game.run(ann, "ask oracle about more"), format!("Nothing is sent.\n{notice}"));
    assert_has(cave.game.run(ann, "look"), "Water drips.");
    assert_eq!(cave.game.prompt(ann), None);

    cave.game.run(ann, "ask oracle about fate");
    assert_eq!(cave.game.run(ann, "no"), WRITTEN);
    assert_eq!(cave.game.run(ann, "ask oracle about fate"), WRITTEN);
    cave.assert_no_call();

    cave.game.run(ann, "minds forget");
    assert_has(cave.answered("Yes."), "Yes.");
    assert_has(cave.game.run(ann, "ask echo about fate"), "If you agree");
    cave.game.run(ann, "no");
    assert_has(cave.game.admin("@preview as Ann ask oracle about fate").unwrap(), "thinks");
    cave.game.admin("@set p:oracle Description.name a harmless oracle").unwrap();
    assert_has(cave.game.run(ann, "ask oracle about fate"), "If you agree");
    cave.assert_no_call();
}

#[test]
fn a_memory_is_bounded_and_of_one_player() {
    let mut cave = Cave::new("remembered_exchanges = 2");
    let (ann, bob) = (cave.ann, cave.game.join_as("Bob", Role::Builder));
    let ask = |cave: &mut Cave, player, words: &str| {
        let mut call = cave.call(player, &format!("ask oracle {words}"));
        call.say("Noted.");
        assert_has(cave.outcome(player), "Noted.");
        call.body.to_string()
    };
    cave.game.read(bob);
    ask(&mut cave, ann, "apples");
    assert_eq!(cave.game.read(bob), "");
    ask(&mut cave, ann, "pears");
    ask(&mut cave, ann, "plums");
    assert_lacks(cave.game.run(bob, "@examine Ann"), "plums");
    assert_has(cave.game.admin("@examine Ann").unwrap(), "plums");
    let for_bob = ask(&mut cave, bob, "turnips");
    ["Ann", "plums"].iter().for_each(|it| assert_lacks(&for_bob, it));

    cave.game.run(bob, "say swedes");
    cave.game.run(bob, "tell Ann leeks");
    cave.game.run(ann, "say onions");
    cave.game.restart_world();
    let for_ann = ask(&mut cave, ann, "figs");
    ["pears", "plums"].iter().for_each(|it| assert_has(&for_ann, it));
    let unknown = ["apples", "Bob", "turnips", "swedes", "leeks", "onions"];
    unknown.iter().for_each(|it| assert_lacks(&for_ann, it));

    let tick = cave.game.world(|world| Ok(world.tick()));
    cave.game.ticks(1);
    // Not even the answer that is on its way is kept.
    let mut call = cave.call(ann, "ask oracle dates");
    cave.game.run(ann, "minds forget");
    call.say("Noted.");
    assert_eq!(cave.outcome(ann), "");
    assert_lacks(cave.game.admin("@examine Ann").unwrap(), "Conversations");
    cave.game.admin(&format!("@restore Ann from tick={}", tick + 1)).unwrap();
    cave.game.admin("@restore Ann apply").unwrap();
    assert_lacks(cave.game.admin("@examine Ann").unwrap(), "Conversations");

    let mut call = cave.call(bob, "ask oracle beets");
    cave.game.run(bob, "quit");
    let count = |cave: &mut Cave| cave.game.admin("@json @find Conversations").unwrap();
    assert_has(count(&mut cave), "\"count\":1");
    cave.game.delete(bob);
    call.say("Noted.");
    cave.game.finish_jobs();
    assert_has(count(&mut cave), "\"count\":0");
}
