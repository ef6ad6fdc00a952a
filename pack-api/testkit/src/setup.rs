use std::path::{Path, PathBuf};

use mudhost_config::Config;

use crate::{Build, Game};

/// How a test's game starts, where [`Game::new`] is not enough.
///
/// ```
/// use mudhost_testkit::Game;
///
/// let mut game = Game::setup()
///     .pack("stdlib")
///     .config("packs.stdlib.starting_room = 'stdlib:inn'")
///     .seed(7)
///     .start();
/// let ann = game.join("Ann");
/// assert!(game.run(ann, "look").contains("The Patient Heron"));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Setup {
    pub(crate) builds: Vec<Build>,
    pub(crate) config: Config,
    pub(crate) seed: u64,
    pub(crate) allow_faults: bool,
    pub(crate) scratch: Option<PathBuf>,
}

impl Setup {
    /// Adds a pack of the game folder that the test is in, with those that it depends on.
    pub fn pack(self, name: &str) -> Self {
        if self.builds.iter().any(|build| build.name == name) {
            return self;
        }
        let build = Build::of(name);
        build.needs().iter().fold(self.build(&build), |setup, needed| setup.pack(needed))
    }

    /// Adds exactly this build, in place of any other of its name.
    pub fn build(mut self, build: &Build) -> Self {
        self.builds.retain(|other| other.name != build.name);
        self.builds.push(build.clone());
        self
    }

    /// Sets the config, as `mudhost.toml` would. The game folder's own is not read.
    pub fn config(mut self, toml: &str) -> Self {
        self.config =
            toml::from_str(toml).unwrap_or_else(|error| panic!("the config is wrong: {error}"));
        self
    }

    /// Seeds the dice and UUIDs. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Lets packs fault without failing the test. See [`Game::notices`].
    pub fn allow_faults(mut self) -> Self {
        self.allow_faults = true;
        self
    }

    /// Makes the game's folder in this one, and not beside cargo's output.
    pub fn scratch(mut self, folder: &Path) -> Self {
        self.scratch = Some(folder.into());
        self
    }

    /// Starts the game. Panics if any pack is refused.
    #[track_caller]
    pub fn start(self) -> Game {
        Game::start(self)
    }
}
