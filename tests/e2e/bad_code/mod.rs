//! Packs that panic, crash, exit and hang.
//!
//! Each check takes the very next output, so a player who is disconnected, or a line that gets
//! no answer or two, fails the test.

mod blame;
mod callbacks;

use crate::rig::{
    Player, Server,
    fixtures::{Library, tavern},
    wait_until,
};

struct Scene {
    server: Server,
    ann: Player,
    /// Plays with an innocent pack.
    bob: Player,
}

impl Scene {
    /// The tally starts at 1.
    fn new(misdeed: &str, library: &Library) -> Self {
        let server = Server::new().with(library).with(&tavern("")).set("game.tick_rate", "20");
        let hang_seconds = if misdeed == "hang" { "1" } else { "30" };
        let server = server.set("limits.hang_seconds", hang_seconds).started();
        let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
        ann.check("raise", "1");
        bob.check("drink", "1");
        Self { server, ann, bob }
    }

    #[track_caller]
    fn wait_for_blame(&self, callback: &str, misdeed: &str) {
        self.server.wait_for_log(&blame(callback, misdeed));
    }

    #[track_caller]
    fn assert_restarts(&self, count: usize) {
        let restarts = || self.server.log().matches("the world host has been restarted").count();
        wait_until("the restarts to be logged", || restarts() >= count);
        assert_eq!(restarts(), count);
    }

    #[track_caller]
    fn ends_with(mut self, mark: &str, tally: &str) {
        self.ann.check("mark", mark);
        self.ann.check("tally", tally);
        self.bob.check("drink", "2");
        self.bob.check("loads", "1");
        assert_eq!(self.server.status()["players"], 2);
    }
}

/// How admins are told of a misdeed.
fn blame(callback: &str, misdeed: &str) -> String {
    let how = match misdeed {
        "panic" => {
            return format!("fault in mischief:{callback}: panicked: on purpose (src/lib.rs:");
        }
        "segfault" => "crashed with a segmentation fault",
        "abort" | "overflow" => "aborted or overflowed its stack",
        "exit" => "ended the process with status 0",
        _ => "hung for more than 1 s",
    };
    format!("mischief:{callback} {how}")
}
