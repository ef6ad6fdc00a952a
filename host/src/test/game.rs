//! The test kit's game, as a test in Luau uses it.

use std::{
    collections::BTreeSet,
    env,
    panic::{self, AssertUnwindSafe},
    path::Path,
    time::Duration,
};

use mudhost_config::Folder;
use mudhost_model::library_path;
use mudhost_script::{TestGame, Transaction};
use mudhost_testkit::{Build, Entity, Game, Role, Setup};
use rustix::fs::{StatVfsMountFlags, statvfs};
use tempfile::TempDir;

use super::files::is_crate;

/// A folder from which libraries can be run.
pub fn scratch(folder: &Folder) -> Result<TempDir, String> {
    let forbids = |it: rustix::fs::StatVfs| it.f_flag.contains(StatVfsMountFlags::NOEXEC);
    let system = statvfs(env::temp_dir()).is_ok_and(|it| !forbids(it)).then(tempfile::tempdir);
    (system.and_then(Result::ok).map_or_else(|| tempfile::tempdir_in(folder.root()), Ok))
        .map_err(|error| format!("cannot make a scratch folder: {error}"))
}

/// The pack and all that it cannot do without, as the game's folder has them.
pub fn setup(folder: &Folder, pack: &str, scratch: &Path) -> Result<Setup, String> {
    let mut setup = Game::setup().allow_faults().scratch(scratch);
    let (mut wanted, mut added) = (vec![pack.to_string()], BTreeSet::new());
    while let Some(name) = wanted.pop() {
        if !added.insert(name.clone()) {
            continue;
        }
        if is_crate(folder, &name) && !folder.root().join(library_path(&name)).exists() {
            return Err(format!("{name} has not been built; run `mudhost build {name}`"));
        }
        let build = Build::in_game(folder.root(), &name)?;
        wanted.extend(build.needs());
        setup = setup.build(&build);
    }
    Ok(setup)
}

/// The kit fails a test with a panic, whose words are shown with the line in Luau instead.
pub fn quieten_the_kit() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |it| it.file());
        if file != file!() && !file.contains("testkit") {
            usual(panic);
        }
    }));
}

fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str);
        words.or(panic.downcast_ref().copied()).unwrap_or("the host panicked").into()
    })
}

pub struct Kit {
    game: Game,
    fault: Option<String>,
}

impl Kit {
    pub fn start(setup: &Setup) -> Result<Self, String> {
        let mut kit = Self { game: caught(|| setup.clone().start())?, fault: None };
        kit.fault().map_or(Ok(kit), Err)
    }
}

impl TestGame for Kit {
    fn join(&mut self, name: &str, role: Role) -> Result<Entity, String> {
        caught(|| self.game.join_as(name, role))
    }

    fn run(&mut self, player: Entity, line: &str) -> Result<String, String> {
        caught(|| self.game.run(player, line))
    }

    fn read(&mut self, player: Entity) -> Result<String, String> {
        caught(|| self.game.read(player))
    }

    fn prompt(&mut self, player: Entity) -> Result<Option<String>, String> {
        caught(|| self.game.prompt(player))
    }

    fn view(&mut self, player: Entity, path: &str) -> Result<serde_json::Value, String> {
        caught(|| self.game.view(player, path))
    }

    fn drop_link(&mut self, player: Entity) -> Result<(), String> {
        caught(|| self.game.drop_link(player))
    }

    fn admin(&mut self, line: &str) -> Result<String, String> {
        caught(|| self.game.admin(line))?.map_err(|reply| format!("`{line}` failed: {reply}"))
    }

    fn check(&mut self, transcript: &str) -> Result<(), String> {
        caught(|| self.game.check(transcript))
    }

    fn pass(&mut self, mut time: Duration) -> Result<(), String> {
        caught(|| {
            loop {
                let step = self.game.with_engine(|engine| engine.tick_period()).min(time);
                self.game.tick_after(step);
                time -= step;
                if time.is_zero() || self.fault().is_some() {
                    break;
                }
            }
        })
    }

    fn restart(&mut self) -> Result<(), String> {
        caught(|| {
            // A crash would also set the game's time back, by up to a second of idle ticks.
            self.game.with_engine(|engine| engine.store_waiting_inputs());
            self.game.restart_world()
        })
    }

    fn configure(&mut self, toml: &str) -> Result<(), String> {
        caught(|| self.game.configure(toml))?
    }

    fn transact(&mut self, work: Transaction) -> Result<(), String> {
        caught(|| self.game.with_engine(|engine| engine.with_game(work)))
    }

    fn fault(&mut self) -> Option<String> {
        let new = self.game.notices().into_iter().find(|it| it.starts_with("fault in "));
        self.fault = self.fault.take().or(new);
        self.fault.clone()
    }
}
