//! `@restore`, from the journal. Backups are tested end to end.

use std::time::Duration;

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};
use serde_json::{Value as Json, json};

use super::{admin, json, value};
use crate::{assert_has, game, pack};

const HOARD: &str = "
[template.sword]
Look = { name = 'a sword', edge = 1 }
[template.bag]
Look.name = 'a bag'
[template.gem]
Look.name = 'a gem'
[entity.crown]
Look.name = 'the crown'
[entity.cellar]
Look.name = 'The cellar'
";

/// In version 2, coins are counted in tenths.
pub fn keeping(version: u32) -> Build {
    let (purse, migration) = match version {
        1 => ("#[Component] struct Purse { coins: u32 }", ""),
        _ => (
            "#[Data] struct Old { coins: u32 }
             #[Component] #[data(version = 2)] struct Purse { tenths: u32 }",
            ".migrate(1, |old: Old, _| Ok(Purse { tenths: old.coins * 10 }))",
        ),
    };
    let items = format!(
        r#"{purse}
        #[Component] struct Look {{ name: String, #[data(default)] edge: u32, twin: Option<Entity> }}
        #[Component] #[data(private)] struct Diary {{ words: String }}
        #[Component] #[data(incidental)] struct Breath(u32);
        #[Component] struct Dazed {{ end: TimerId }}
        #[Relation] #[data(containment)] struct In;
        #[Timer] struct Recover {{ who: Entity }}
        #[Timer] #[data(private)] struct Reminder {{ words: String }}
        #[Resource] #[derive(Default)] struct Weather {{ #[data(max = 12)] wind: u32, #[data(default)] sky: String }}
        #[Resource] #[derive(Default)] #[data(private)] struct Plot {{ villain: String }}
        #[Job] #[data(returns = Fetched)] struct Fetch(u32);
        #[Event] struct Fetched;"#
    );
    let register = format!("pack.component::<Purse>(){migration};")
        + r#"
        pack.component::<Look>(); pack.component::<Diary>(); pack.component::<Breath>();
        pack.component::<Dazed>(); pack.relation::<In>(); pack.event::<Fetched>();
        pack.resource::<Weather>(); pack.resource::<Plot>();
        pack.timer(|world, Recover { who }| { world.remove::<Dazed>(who); say(world, "Recovered.") });
        pack.timer(|_, _: Reminder| Ok(()));
        pack.job(|_, _: Fetch| Ok(Fetched));
        pack.on(|world, _: &mut Event<Fetched>| say(world, "Fetched."));
        pack.on(|world, it: &mut Event<JobFailed>| say(world, format!("Failed: {}", it.reason)));
        pack.on(|world, it: &mut Event<CommandUnknown>| {
            if it.args == "huh" { it.cancel(); world.tell(it.player, format!("{}? Huh?", it.word)); }
            Ok(())
        });
        pack.command("daze", |world, call| {
            let end = world.after(Duration::from_secs(60), Recover { who: call.actor })?;
            world.insert(call.actor, Dazed { end })
        });
        pack.command("fetch", |world, _| world.start_job(Fetch(7)).map(drop));
        pack.command("burn", |world, call| {
            let thing = world.named_one(call.actor, &call.args)?;
            world.destroy(thing)
        });
        pack.command("confide", |world, call| {
            world.tell(call.actor, format!("You write {}.", call.args));
            world.after(Duration::from_secs(900), Reminder { words: call.args.to_string() })?;
            world.insert(call.actor, Diary { words: call.args.to_string() })
        }).private();
        command(pack, "wind", |world, _| Ok(world.resource::<Weather>().wind));
        pack.command("echo", |world, call| Ok(world.tell(call.actor, call.args.replace('/', "\n"))));"#;
    pack("keeping", &items, &register)
}

pub fn hoard(data: &str) -> Build {
    Build::from_manifest("hoard", "name = 'hoard'\nversion = '1.0.0'\ndependencies.keeping = '1'")
        .data("hoard.toml", data)
}

fn give(game: &mut Game, template: &str, holder: &str) -> String {
    let thing = json(game, &format!("@spawn {template}"))[0].as_str().unwrap().to_string();
    admin(game, &format!("@set {thing} In {holder}"));
    thing
}

fn count(game: &mut Game, terms: &str) -> Json {
    json(game, &format!("@find sort=entity {terms}"))["count"].take()
}

fn states(report: &Json) -> Vec<&str> {
    report["things"].as_array().unwrap().iter().map(|it| it["state"].as_str().unwrap()).collect()
}

/// At tick 0, Ann has the crown, a sword, and a bag with a gem. Returns those last three.
fn start() -> (Game, Entity, [String; 3]) {
    let mut game = game(&[&keeping(1), &hoard(HOARD)]);
    let ann = game.join("Ann");
    let [sword, bag] = ["sword", "bag"].map(|it| give(&mut game, it, "Ann"));
    let gem = give(&mut game, "gem", &bag);
    admin(
        &mut game,
        &format!(
            "@poke crown In Ann\n@set {sword} Look.name Sting\n@set {gem} Look.twin {sword}
             @set Ann Purse.coins 50\n@set Ann Breath 1\n@tag Ann brave"
        ),
    );
    game.run(ann, "confide moonlight");
    game.run(ann, "daze");
    game.tick_after(Duration::from_secs(100));
    (game, ann, [sword, bag, gem])
}

#[test]
fn a_character_comes_back_once_keeps_what_it_gained_and_can_be_undone() {
    let (mut game, ann, [sword, bag, gem]) = start();
    for thing in [&sword, &gem, &bag, "crown"] {
        game.run(ann, &format!("burn {thing}"));
    }
    game.run(ann, "confide sunshine");
    let gained = give(&mut game, "bag", "Ann");
    admin(
        &mut game,
        "@set Ann Purse.coins 5\n@set Ann Breath 2\n@tag Ann -brave cursed\n@set sword Look.edge 9",
    );
    admin(&mut game, "@grant Ann zone hoard\n@mute Ann");
    let (before, things) = (json(&mut game, "@examine Ann"), count(&mut game, ""));

    let preview = game.admin("@restore Ann from 50s").unwrap();
    assert_has(
        &preview,
        &[
            "*Ann Purse: coins: 5 -> 50",
            "2. Sting (hoard:sword): made again",
            "4. a gem (hoard:gem), in 3: made again",
            &format!("Gained since, and kept:\n  {gained} (a bag)"),
            "`Diary` is private, and stays",
            "Nothing has changed yet",
        ],
    );
    assert!(!preview.contains("moonlight") && !preview.contains("sunshine"), "{preview}");
    assert_eq!((&json(&mut game, "@examine Ann"), &count(&mut game, "")), (&before, &things));

    game.restart_world();
    assert_eq!(states(&json(&mut game, "@restore Ann apply")), ["remade"; 4]);
    assert_has(game.read(ann), &["An admin has restored"]);
    let own = ["Purse.coins", "tag", "Diary.words"].map(|it| value(&mut game, "Ann", it));
    assert_eq!(own, [json!(50), json!("brave"), json!("sunshine")]);
    assert_has(game.admin("@examine Ann").unwrap(), &["Muted.", "Dazed.", &gained]);
    assert_has(game.admin("@grant Ann").unwrap(), &["hoard"]);
    assert_eq!(value(&mut game, "crown", "In"), "*Ann");
    let [sword, gem] = ["sword", "gem"].map(|it| {
        json(&mut game, &format!("@find sort=entity is={it}"))["first"][0]["handle"]
            .as_str()
            .unwrap()
            .to_string()
    });
    let values = [(&sword, "Look.name"), (&sword, "Look.edge"), (&gem, "Look.twin")];
    assert_eq!(
        values.map(|(it, path)| value(&mut game, it, path)),
        [json!("Sting"), json!(9), json!(sword)]
    );
    assert_has(game.admin("@timers Recover for Ann").unwrap(), &["1 timer:", "in 1m:"]);

    assert_eq!(states(&json(&mut game, "@restore Ann from tick=0")), ["held"; 4]);
    let eve = game.join_as("Eve", Role::Admin);
    game.run(eve, "@set Ann Breath 3");
    assert_eq!(game.admin("@undo").unwrap(), "Undone: @restore Ann apply");
    assert_eq!((json(&mut game, "@examine Ann"), count(&mut game, "")), (before, things));
    assert_eq!(game.admin("@timers Recover").unwrap(), "0 timers.");

    admin(&mut game, "@restore Ann apply Diary");
    assert_eq!(
        ["Diary.words", "Purse.coins"].map(|it| value(&mut game, "Ann", it)),
        [json!("moonlight"), json!(5)]
    );
    game.verify().unwrap();
}

#[test]
fn what_lies_elsewhere_is_never_doubled_and_moves_only_when_it_is_named() {
    let (mut game, _, [sword, bag, gem]) = start();
    game.join("Bob");
    admin(
        &mut game,
        &format!("@poke crown In cellar\n@set {bag} In Bob\n@destroy {gem}\n@destroy {sword}"),
    );
    let report = json(&mut game, "@restore Ann from tick=0");
    assert_eq!(states(&report), ["elsewhere", "remade", "elsewhere", "remade"]);
    assert_eq!(
        states(&json(&mut game, "@restore Ann apply 4")),
        ["elsewhere", "not_chosen", "elsewhere", "remade"]
    );
    assert_eq!([count(&mut game, "In=Ann"), count(&mut game, "In=Bob")], [1, 1]);
    assert_has(game.admin("@restore Ann apply 2 3").unwrap(), &["taken back from *Bob"]);
    assert_eq!([count(&mut game, "In=Ann"), count(&mut game, "In=Bob")], [3, 0]);

    admin(&mut game, &format!("@set {bag} In Bob\n@restore Ann apply dropped"));
    assert_eq!([value(&mut game, "crown", "In"), value(&mut game, &bag, "In")], ["*Ann", "*Bob"]);

    // The sword that was made again is known by its first self, from either moment.
    game.ticks(1);
    admin(&mut game, "@select where sort=entity is=sword\n@destroy it\n@restore Ann apply things");
    game.ticks(1);
    admin(&mut game, "@select where sort=entity is=sword\n@set it In Bob");
    for when in ["tick=0", "tick=1", "tick=2"] {
        admin(&mut game, &format!("@restore Ann from {when}\n@restore Ann apply"));
        assert_eq!([count(&mut game, "is=sword"), count(&mut game, "is=gem")], [1, 1], "{when}");
    }
    let listed = json(&mut game, "@undo list me");
    let destroying =
        listed.as_array().unwrap().iter().find(|it| it["line"] == format!("@destroy {sword}"));
    let refusal = game.admin(&format!("@undo {}", destroying.unwrap()["number"])).unwrap_err();
    assert_has(refusal, &["`@restore` has since made", "(Sting) again"]);
}

#[test]
fn a_deleted_character_comes_back_through_a_migration_and_without_its_templates() {
    let (mut game, ann, [sword, ..]) = start();
    game.run(ann, &format!("burn {sword}"));
    game.run(ann, "burn crown");
    game.rename(ann, "Gone");
    let new = game.join("Ann");
    assert_has(game.admin("@restore Ann from tick=0").unwrap_err(), &["is now `*Gone`"]);
    game.delete(ann);
    admin(&mut game, "@destroy crown\n@destroy sword");
    game.swap(&keeping(2)).unwrap();
    assert_has(
        game.admin("@restore Gone from 1s").unwrap_err(),
        &["No character is called `Gone`"],
    );
    assert_has(
        game.admin("@restore Ann from tick=0").unwrap(),
        &[
            "had another account",
            "`hoard:sword` is gone",
            "Diary (private)",
            "its entry is no longer",
        ],
    );
    admin(&mut game, "@restore Ann apply");
    assert_eq!(
        ["Purse.tenths", "Diary.words"].map(|it| value(&mut game, "Ann", it)),
        [json!(500), json!("moonlight")]
    );
    assert_eq!(count(&mut game, "In=Ann Look.name=Sting Look.edge=1"), 1);
    game.read(new);
    game.tick_after(Duration::from_secs(60));
    assert_eq!(
        (game.read(new), value(&mut game, "Ann", "Dazed.end")),
        ("Recovered.".into(), Json::Null)
    );

    let eve = game.join_as("Eve", Role::Admin);
    for (line, refusal) in [
        ("Ann apply", "First say from when"),
        ("Ann from 9years", "The journal goes back only to 2030-01-01T00:00:00Z"),
        ("Ann from 2031-01-01T00:00:00Z", "It is only 2030"),
        ("Ann from tick=0 as Zed", "no character called `Zed`"),
        ("Ann from backup", "There are no backups."),
        ("Ann from soon", "There is no backup"),
        ("Ann from ../state/journal.db", "Only `mudhost ctl` takes a path"),
    ] {
        assert_has(game.run(eve, &format!("@restore {line}")), &[refusal]);
    }
    assert_has(game.admin("@restore Ann from state/journal.db").unwrap_err(), &["is not a backup"]);
    game.run(eve, "@restore Ann from tick=0");
    assert_has(game.run(eve, "@restore Ann apply Account"), &["never restored"]);
    assert_has(game.run(eve, "@restore Ann apply 5"), &["No thing has the number 5."]);
    assert_has(game.admin("@grant Ann @restore").unwrap_err(), &["for admins alone"]);
}

#[test]
fn a_thing_comes_back_with_no_more_authority_than_it_had() {
    let data = "
        [template.zone-wand]
        Look.name = 'a wand'
        [template.relic]
        Look.name = 'a relic'
        [entity.cellar]
        [tree.enrich]
        on = 'Tick'
        for = 'relic'
        do = [{ add_tag = { entity = 'cellar', tag = 'rich' } }]";
    let mut game = game(&[&keeping(1), &hoard(data)]);
    let bob = game.join_as("Bob", Role::Builder);
    admin(&mut game, "@grant Bob zone hoard:zone-");
    let wand = give(&mut game, "zone-wand", "Bob");
    assert_eq!(
        game.run(bob, &format!("@set {wand} templates zone-wand relic")),
        format!("Changed {wand}.")
    );
    game.ticks(1);
    game.run(bob, &format!("burn {wand}"));
    admin(&mut game, "@restore Bob from tick=0\n@restore Bob apply");
    game.ticks(1);
    assert_eq!([count(&mut game, "is=relic"), count(&mut game, "tag=rich")], [1, 0]);
    give(&mut game, "relic", "Bob");
    game.ticks(1);
    assert_eq!(count(&mut game, "tag=rich"), 1);
}
