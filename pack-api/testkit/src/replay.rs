use std::{fs, path::Path};

use mudhost_config::Folder;
use mudhost_replay::ReplayRequest;

use crate::{Game, Setup, cargo};

impl Setup {
    /// Runs the transaction that `mudhost replay --save-fault` wrote to a file, on the world as it
    /// was then, but with these packs. Returns what its player was told, or else the faults.
    ///
    /// A relative path is from the crate under test. Panics if the packs cannot take that world.
    ///
    /// ```no_run
    /// # use mudhost_testkit::Game;
    /// let told = Game::setup().pack("fishing").replay_fault("tests/empty-net.fault").unwrap();
    /// assert_eq!(told, "Your net is empty.");
    /// ```
    #[track_caller]
    pub fn replay_fault(self, file: impl AsRef<Path>) -> Result<String, String> {
        let root = tempfile::tempdir_in(cargo::scratch()).expect("the scratch folder is writable");
        let folder = Folder::new(root.path());
        fs::create_dir(folder.state()).expect("the new folder is writable");
        self.builds.iter().for_each(|build| build.install(root.path()));
        match mudhost_replay::replay_fault(
            &cargo::crate_under_test().join(file),
            &folder,
            &self.config,
        ) {
            Ok((told, faults)) if faults.is_empty() => Ok(told),
            Ok((_, faults)) => Err(faults.join("\n")),
            Err(error) => panic!("the fault cannot be replayed: {error}"),
        }
    }
}

impl Game {
    /// Does what `mudhost replay --verify` does, on all that this game has played. The error
    /// names the first transaction that differs, and the pack that is not deterministic.
    pub fn verify(&mut self) -> Result<(), String> {
        self.engine().store_waiting_inputs();
        let report = mudhost_replay::replay(
            &Folder::new(self.folder()),
            &self.setup.config,
            ReplayRequest::Verify,
        )?;
        report.failure.map_or(Ok(()), |why| Err(format!("{}\n{why}", report.text)))
    }
}
