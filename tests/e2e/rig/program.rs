//! The `mudhost` binary, and what a command leaves.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use serde_json::Value;

use super::checkout;

/// The binary under test: `MUDHOST_TEST_BINARY`, or else a debug build of this checkout.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        if let Some(path) = env::var_os("MUDHOST_TEST_BINARY") {
            return checkout().join(path);
        }
        let output = Command::new(env!("CARGO"))
            .args(["build", "-q", "-p", "mudhost", "--message-format=json-render-diagnostics"])
            .current_dir(checkout())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        messages.flatten().find_map(|it| it["executable"].as_str().map(Into::into)).unwrap()
    });
    &BINARY
}

/// A command that has ended.
pub struct Ran {
    pub ok: bool,
    /// Standard output, then standard error.
    pub text: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().into();
        assert!(output.status.code().is_some(), "{}:\n{text}", output.status);
        Self { ok: output.status.success(), text }
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        assert!(self.ok, "it failed:\n{}", self.text);
        self.text
    }

    #[track_caller]
    pub fn fails(self) -> String {
        assert!(!self.ok, "it succeeded:\n{}", self.text);
        self.text
    }
}
