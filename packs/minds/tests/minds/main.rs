//! The pack on the real engine, calling an endpoint on loopback.

mod builders;
mod deeds;
mod endpoint;
mod failures;
mod privacy;
mod talking;

use endpoint::{Call, Endpoint};
use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};

const KEY: &str = "sk-0pen-5esame";
const DIALOGUE: &str =
    "[template.oracle]\nDialogue = { greeting = 'Hm.', topics.fate = 'It is fixed.' }";
const WRITTEN: &str = "The oracle says, \"It is fixed.\"";

/// Ann, in a cave with an oracle and an echo.
struct Cave {
    game: Game,
    endpoint: Endpoint,
    ann: Entity,
}

fn cave_pack(more: &str) -> Build {
    let manifest = "name = 'p'\nversion = '1.0.0'\n\
        [dependencies]\nminds = '1'\nstdlib = '1'\nclassic-rpg = '1'";
    let data = include_str!("cave.toml").replace("[template.oracle]", DIALOGUE);
    Build::from_manifest("p", manifest).data("cave.toml", &data).data("more.toml", more)
}

impl Cave {
    fn new(settings: &str) -> Self {
        Self::with(settings, &cave_pack(""), &["classic-rpg"])
    }

    fn with(settings: &str, cave: &Build, packs: &[&str]) -> Self {
        let endpoint = Endpoint::new();
        let config = format!(
            "packs.stdlib.starting_room = 'p:cave'\n\
             [packs.minds]\nendpoint = '{}'\nmodel = 'sibyl'\napi_key = '{KEY}'\n{settings}",
            endpoint.url("http")
        );
        let setup = Game::setup().pack("minds").build(cave).config(&config).allow_faults();
        let mut game = packs.iter().fold(setup, |setup, pack| setup.pack(pack)).start();
        let ann = game.join("Ann");
        game.ticks(1);
        assert_eq!(game.notices(), [""; 0]);
        Self { game, endpoint, ann }
    }

    /// Types a line, agrees if the game asks, and gives the call that follows.
    #[track_caller]
    fn call(&mut self, player: Entity, line: &str) -> Call {
        let mut told = self.game.run(player, line);
        if self.game.prompt(player).is_some() {
            told = self.game.run(player, "yes");
        }
        assert!(told.ends_with(" thinks."), "{told}");
        Call::read(self.endpoint.accept())
    }

    /// What a player is told once the calls are over.
    fn outcome(&mut self, player: Entity) -> String {
        self.game.read(player);
        self.game.finish_jobs();
        self.game.read(player)
    }

    /// What Ann is told if the model answers her so.
    #[track_caller]
    fn answered(&mut self, content: &str) -> String {
        self.call(self.ann, "ask oracle about fate").say(content);
        self.outcome(self.ann)
    }

    #[track_caller]
    fn assert_no_call(&mut self) {
        assert_has(self.status(), "Running: 0.");
        assert!(self.endpoint.is_uncalled());
    }

    fn status(&mut self) -> String {
        self.game.admin("@minds").unwrap()
    }

    fn admin(&mut self) -> Entity {
        self.game.join_as("Eve", Role::Admin)
    }
}

impl Drop for Cave {
    fn drop(&mut self) {
        let faults = self.game.notices().into_iter().filter(|it| it.starts_with("fault in minds"));
        assert!(std::thread::panicking() || faults.inspect(|it| eprintln!("{it}")).count() == 0);
    }
}

#[track_caller]
fn assert_has(text: impl ToString, piece: &str) {
    let text = text.to_string();
    assert!(text.contains(piece), "{piece:?} is not in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: impl ToString, piece: &str) {
    let text = text.to_string();
    assert!(!text.contains(piece), "{piece:?} is in:\n{text}");
}
