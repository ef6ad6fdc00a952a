use mudhost_stdlib_types::{Health, Purse};

use crate::*;

const ALMS: &str = r#"{"deed": "alms", "say": "Here are coins.", "coins": 9999, "to": "Bob"}"#;

fn coins(cave: &mut Cave) -> u64 {
    cave.game.get::<Purse>(cave.ann).map_or(0, |it| it.coins)
}

#[test]
fn a_deed_gives_only_what_its_tree_allows() {
    let secret = "[tree.jackpot]\nparams = { speaker = 'entity' }\n\
        do = [{ give_money = { to = '$speaker', coins = 1000 } }]";
    let mut cave = Cave::with("", &cave_pack(secret), &["classic-rpg"]);
    let before = coins(&mut cave);
    for unlisted in ["jackpot", "p:jackpot", "alms, alms"] {
        assert_eq!(cave.answered(&ALMS.replace("alms", unlisted)), WRITTEN);
    }
    assert!(cave.answered(ALMS).starts_with("The oracle says, \"Here are coins.\""));
    assert_eq!(cave.answered(ALMS), "Her bowl is empty.");
    assert_eq!(cave.answered(&ALMS.replace("alms", "sulk")), "The oracle doesn't oblige.");
    assert_eq!(coins(&mut cave), before + 5);
    // The model learns which gifts were made.
    let earlier = cave.call(cave.ann, "ask oracle for more").body["messages"].to_string();
    assert_eq!(earlier.matches("Here are coins.").count(), 1);
    assert_eq!(earlier.matches("I cannot do that now.").count(), 2);
}

#[test]
fn a_deed_goes_by_how_things_are_when_the_answer_comes() {
    let mut cave = Cave::new("");
    let (ann, before) = (cave.ann, coins(&mut cave));
    let unanswered = "Your question goes unanswered.";
    let mut meanwhile = |change: &dyn Fn(&mut Game), expected: &str| {
        let mut call = cave.call(ann, "ask oracle for alms");
        change(&mut cave.game);
        call.say(ALMS);
        assert_eq!(cave.outcome(ann), expected);
        cave.game.join("Ann");
        cave.game.admin("@teleport Ann to p:cave").unwrap();
        cave.game.world(|world| Ok(world.untag(ann, "paid")));
    };
    meanwhile(&|game| game.world(|world| world.tag(ann, "paid")), "Her bowl is empty.");
    meanwhile(&|game| _ = game.run(ann, "out"), unanswered);
    meanwhile(&|game| _ = game.run(ann, "quit"), "");
    let unlist = "@set p:oracle Mind.deeds { sulk = 'Sulk.' }";
    meanwhile(&|game| _ = game.admin(unlist).unwrap(), "The oracle doesn't oblige.");
    cave.game.admin("@undo").unwrap();

    let mut call = cave.call(ann, "ask oracle for alms");
    let oracle = cave.game.world(|world| {
        Ok(world.query::<()>().with::<Health>().without::<mudhost_pack_api::Account>().entities()
            [0])
    });
    cave.game.world(|world| world.destroy(oracle));
    call.say(ALMS);
    assert_eq!(cave.outcome(ann), unanswered);
    assert_eq!(coins(&mut cave), before);
}

#[test]
fn a_swap_or_a_restart_in_mid_call_gives_one_answer() {
    let mut cave = Cave::new("");
    let (ann, before) = (cave.ann, coins(&mut cave));
    let mut call = cave.call(ann, "ask oracle about fate");
    cave.game.admin("@reload minds").unwrap();
    call.say("Still here.");
    assert_eq!(cave.outcome(ann), "The oracle says, \"Still here.\"");

    let mut lost = cave.call(ann, "ask oracle for alms");
    cave.game.restart_world();
    lost.say(ALMS);
    assert_eq!(cave.game.run(ann, "ask oracle again"), "You are still waiting for an answer.");
    Call::read(cave.endpoint.accept()).say(ALMS);
    assert_eq!(cave.outcome(ann).matches("Here are coins.").count(), 1);
    assert_eq!(coins(&mut cave), before + 5);
    cave.game.verify().unwrap();
    cave.assert_no_call();
}

#[test]
fn wrong_names_are_found_when_the_data_loads() {
    let mut cave = Cave::new("");
    let more = "[entity.a]\nMind.deeds = { alsm = '', none = '', needy = '', 'p:alms' = '' }\n\
        [tree.needy]\nparams = { coins = 'number' }\ndo = ['true']\n\
        [entity.b]\nMind = {}\nMindOf.creature = 'p:orcle'\n\
        [entity.c]\nMindOf.creature = 'p:oracle'";
    cave.game.swap(&cave_pack(more)).unwrap();
    let notices = cave.game.notices().join("\n");
    for problem in [
        "more.toml:2: `Mind.deeds`: there is no tree `p:alsm`; did you mean `p:alms`?",
        "`none` means no deed",
        "`p:needy` must have no `on`, and no `params` but the entities `self`, `speaker`",
        "nothing has the full key `p:orcle`",
        "`MindOf` needs a `Mind` beside it",
    ] {
        assert_has(&notices, problem);
    }
    assert_eq!(notices.matches("more.toml").count(), 5);
}

#[test]
fn an_heir_in_another_pack_has_its_templates_deeds() {
    let mut cave = Cave::new("");
    let heir = "[entity.sibyl]\ntemplates = ['p:oracle']\nPosition = 'p:cave'\n\
        Description.name = 'a sibyl'\nMind.persona = 'You are blunt.'";
    let manifest =
        "name = 'q'\nversion = '1.0.0'\n[dependencies]\np = '1'\nminds = '1'\nstdlib = '1'";
    cave.game.swap(&Build::from_manifest("q", manifest).data("a.toml", heir)).unwrap();
    assert_eq!(cave.game.notices(), [""; 0]);
    let before = coins(&mut cave);
    cave.call(cave.ann, "ask sibyl for alms").say(ALMS);
    cave.game.finish_jobs();
    assert_eq!(coins(&mut cave), before + 5);
}
