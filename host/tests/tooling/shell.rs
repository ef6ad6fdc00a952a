//! A user's terminal: a current folder and an environment.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use walkdir::WalkDir;

#[derive(Clone)]
pub struct Shell {
    pub dir: PathBuf,
    pub env: BTreeMap<&'static str, String>,
}

impl Shell {
    /// Its `mudhost` is the one under test.
    pub fn in_empty_folder() -> (TempDir, Self) {
        let dir = tempfile::tempdir().unwrap();
        let bin = Path::new(env!("CARGO_BIN_EXE_mudhost")).parent().unwrap().display();
        let env = BTreeMap::from([
            ("PATH", format!("{bin}:{}", env::var("PATH").unwrap())),
            ("MUDHOST_NET__TELNET", "127.0.0.1:0".into()),
            ("MUDHOST_NET__WEB", "127.0.0.1:0".into()),
            ("MUDHOST_NET__COLOR", "false".into()),
            ("CARGO_TERM_COLOR", "never".into()),
        ]);
        let shell = Self { dir: dir.path().into(), env };
        (dir, shell)
    }

    /// In a stock game whose packs are not built.
    pub fn in_new_game() -> (TempDir, Self) {
        let (dir, shell) = Self::in_empty_folder();
        shell.ok("mudhost init . --no-build");
        (dir, shell)
    }

    /// Leaves on the `PATH` only the `mudhost` under test, and what runs it for a limited time.
    pub fn hide_rust(&mut self) {
        self.ok("mkdir tools; ln -s $(command -v mudhost timeout) tools");
        self.env.insert("PATH", format!("{}/tools", self.dir.display()));
    }

    pub fn command(&self, script: &str) -> Command {
        let mut bash = Command::new("/bin/bash");
        bash.args(["-ec", &format!("exec 2>&1\n{script}")]).current_dir(&self.dir).envs(&self.env);
        bash
    }

    /// Whether it succeeded, and all that it printed.
    pub fn run(&self, script: &str) -> (bool, String) {
        let output = self.command(script).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into())
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let (ok, output) = self.run(script);
        assert!(ok, "`{script}` failed:\n{output}");
        output
    }

    /// It must also leave every file as it was.
    #[track_caller]
    pub fn fails(&self, script: &str) -> String {
        let before = self.files();
        let (ok, output) = self.run(script);
        assert!(!ok, "`{script}` succeeded:\n{output}");
        assert_eq!(self.files(), before, "`{script}` changed files:\n{output}");
        output
    }

    /// Commits the whole folder, to a new repository if it has none.
    pub fn commit(&self) {
        self.ok("git init -q; git add -A
            git -c user.name=Test -c user.email=test@example.invalid commit -q --no-gpg-sign -m Test");
    }

    pub fn has(&self, path: &str) -> bool {
        self.dir.join(path).exists()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "{path} must hold this once:\n{old}");
        self.write(path, text.replace(old, new));
    }

    /// Each path outside `state/`, with the hash of a file.
    pub fn files(&self) -> BTreeMap<PathBuf, Option<blake3::Hash>> {
        let walk = WalkDir::new(&self.dir).into_iter().filter_entry(|it| it.file_name() != "state");
        let paths = walk.map(|entry| entry.unwrap().into_path());
        paths.map(|it| (it.clone(), fs::read(it).ok().map(|bytes| blake3::hash(&bytes)))).collect()
    }
}

#[track_caller]
pub fn assert_says(output: &str, expected: &str) {
    assert!(output.contains(expected), "expected {expected:?} in:\n{output}");
}
