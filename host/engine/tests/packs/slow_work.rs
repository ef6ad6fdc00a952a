//! Settings and jobs.

use std::{
    fs,
    time::{Duration, Instant},
};

use mudhost_pack_api::JobFailed;
use mudhost_testkit::{Build, Game};

use crate::{assert_has, error_of, pack};

fn fetcher(name: &str, done: &str) -> Build {
    let items = format!(
        r#"
        #[Settings] struct Options {{ #[data(default = 2, max = 10)] factor: u32, #[data(secret, min_len = 6)] token: Option<String> }}
        #[Job] #[data(returns = Done)] struct Fetch(u32);
        #[Event] #[derive(Default)] struct Done {{ {done} by: String, n: u32 }}"#
    );
    let register = format!(
        r#"
        pack.settings::<Options>(); pack.event::<Done>();
        pack.job(|worker, Fetch(n)| {{
            assert!(n != 13, "unlucky");
            let options = worker.settings::<Options>();
            let n = n * options.factor + options.token.map_or(0, |it| it.len() as u32);
            Ok(Done {{ by: "{name}".into(), n, ..Default::default() }})
        }});
        pack.on(|world, done: &mut Event<Done>| say(world, format!("{name} got {{}} from {{}}", done.n, done.by)));
        command(pack, "fetch", |world, call| world.start_job(Fetch(call.args.parse()?)).map(drop));
        command(pack, "regret", |world, _| {{ world.start_job(Fetch(1))?; refuse::<()>("No.") }});"#
    );
    pack("web", &items, &register)
}

#[test]
fn a_result_goes_once_to_the_build_that_runs_when_it_arrives() {
    let mut game = Game::setup().build(&fetcher("a", "")).start();
    let ann = game.join("Ann");
    game.run(ann, "regret");
    game.run(ann, "fetch 4");
    game.swap(&fetcher("b", "extra: Option<u8>,")).unwrap();
    game.finish_jobs();
    assert_eq!(game.read(ann), "b got 8 from a");

    (0..20).for_each(|_| _ = game.run(ann, "fetch 1"));
    game.restart_world();
    game.finish_jobs();
    game.restart_world();
    game.finish_jobs();
    assert_eq!(game.read(ann), ["b got 2 from b"; 20].join("\n"));

    game.run(ann, "fetch 13");
    game.finish_jobs();
    assert_has(&game.events::<JobFailed>()[0].reason, &["panicked: unlucky (src/lib.rs:"]);
}

#[test]
fn settings_come_from_the_config_and_secrets_are_never_saved() {
    let config = "[packs.web]\nfactor = '3'\ntoken = 'hunter2-hunter2'\nfactr = 1";
    let mut game = Game::setup().build(&fetcher("a", "")).config(config).start();
    assert_has(
        game.notices().join("\n"),
        &["packs.web.factr, which web does not have; did you mean `factor`?"],
    );
    let ann = game.join("Ann");
    game.run(ann, "fetch 100");
    game.finish_jobs();
    assert_eq!(game.read(ann), "a got 315 from a");
    let saved = ["journal.db", "journal.db-wal"]
        .map(|file| fs::read(game.folder().join("state").join(file)).unwrap())
        .concat();
    let holds = |text: &str| saved.windows(text.len()).any(|bytes| bytes == text.as_bytes());
    assert!(holds("fetch 100") && !holds("hunter2"));
}

#[test]
fn a_wrong_setting_refuses_the_build_without_showing_a_secret() {
    for (config, expected) in [
        ("factor = 11", "`packs.web`: field `factor` must be at most 10, not 11"),
        (
            "factor = 'many'",
            "`packs.web.factor` must be a whole number from 0 to 4294967295, not text in quotes",
        ),
        ("token = 'abc'", "field `token` must have a length of at least 6"),
    ] {
        let mut game = Game::setup().config(&format!("[packs.web]\n{config}")).start();
        assert!(game.swap(&fetcher("a", "")).is_err());
        assert!(error_of(&mut game, "web").ends_with(expected), "{}", error_of(&mut game, "web"));
    }
}

/// A job to touch a file, which hangs if it is given none.
fn toucher(name: &str) -> Build {
    let items = "#[Job] #[data(returns = Touched)] struct Touch { by: Entity, path: String } #[Event] struct Touched;";
    let register = format!(
        r#"
        pack.event::<Touched>();
        pack.job(|_, job: Touch| {{
            while job.path.is_empty() {{ std::thread::park() }}
            Ok(std::fs::write(job.path, "").map(|()| Touched)?)
        }});
        pack.command("{name}", |world, call| world.start_job(Touch {{ by: call.actor, path: call.args.clone() }}).map(drop));
        pack.on(|world, failed: &mut Event<JobFailed>| {{
            let job: Option<Touch> = world.job_request(failed.id);
            Ok(job.into_iter().for_each(|job| world.tell(job.by, format!("{name}: {{}}", failed.reason))))
        }});"#
    );
    pack(name, items, &register)
}

#[test]
fn one_packs_hung_jobs_hold_up_no_other_packs() {
    let mut game = crate::game(&[&toucher("hog"), &toucher("meek")]);
    let (ann, file) = (game.join("Ann"), game.folder().join("touched"));
    (0..40).for_each(|_| _ = game.run(ann, "hog"));
    game.run(ann, &format!("meek {}", file.display()));
    let started = Instant::now();
    while !file.exists() {
        assert!(started.elapsed() < Duration::from_secs(20), "the job did not run");
        std::thread::yield_now();
    }
}

#[test]
fn a_job_fails_at_its_deadline_and_its_request_is_still_there_to_read() {
    let setup = Game::setup().build(&toucher("hog")).build(&toucher("meek"));
    let mut game = setup.config("limits.job_seconds = 0.05").start();
    let ann = game.join("Ann");
    (0..9).for_each(|_| _ = game.run(ann, "hog"));
    game.finish_jobs();
    let reason = "it ran for more than 0.05 s, which is limits.job_seconds";
    assert_eq!(game.read(ann), vec![format!("hog: {reason}"); 9].join("\n"));
    assert_eq!(game.notices()[0], format!("hog:job Touch failed: {reason}"));
    game.verify().unwrap();
    game.restart_world();
    game.finish_jobs();
    assert_eq!(game.read(ann), "");
}
