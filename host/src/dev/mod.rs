//! `mudhost dev`: `run`, with a thread that rebuilds on every save.

mod compiler;
mod sources;

use std::{
    process,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use mudhost_config::Folder;
use mudhost_gateway::control::{self, ControlError};
use rustix::process::{Signal, getpid, kill_process};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

use self::{compiler::Compiler, sources::Sources};
use crate::{
    Result,
    build::{cargo, install::install},
    cli::Settings,
    output::{complain, say},
    run,
};

const POLL: Duration = Duration::from_millis(50);

pub fn dev(folder: &Folder, settings: &Settings) -> Result<()> {
    // After `@restart` the game is running already, and its players are waiting.
    let is_fresh = !mudhost_gateway::is_taking_over();
    if is_fresh {
        check_can_start(folder, settings)?;
    }
    let sources = Sources::new(folder);
    if sources.has_crates() && !cargo::is_installed() {
        if is_fresh && !sources.are_all_built() {
            return Err(format!("{}; `mudhost run` does not", cargo::NEEDS_RUST).into());
        }
        return run::run_then(folder, settings, || {
            say("Scripts and data load on every save. Without cargo, no crate is rebuilt.");
        });
    }
    let compiler = Arc::new(Compiler::default());
    let game_started = Arc::new(AtomicBool::new(!is_fresh));
    stop_on_signals(compiler.clone(), game_started.clone())?;
    let mut builds =
        Builds { folder: folder.clone(), compiler: compiler.clone(), sources, is_broken: false };
    let builds_first = is_fresh && !builds.sources.are_all_built();
    if builds_first {
        builds.rebuild();
    }

    game_started.store(true, SeqCst);
    let result = run::run_then(folder, settings, || {
        // A signal came just before the gateway began to listen for them.
        if builds.compiler.is_stopped() {
            stop_game();
        }
        say("Packs are rebuilt whenever their sources are saved.");
        thread::spawn(move || {
            if !builds_first {
                builds.rebuild();
            }
            builds.watch();
        });
    });
    compiler.stop();
    result
}

fn check_can_start(folder: &Folder, settings: &Settings) -> Result<()> {
    // A mistake in it should not wait for a build.
    settings.load(folder)?;
    if !matches!(control::status(folder), Err(ControlError::NotRunning(_))) {
        return Err("a game already runs in this folder; stop it, or use `mudhost build`".into());
    }
    Ok(())
}

/// The signal goes to any thread, as those that start during a handover do not take it.
fn stop_game() {
    let _ = kill_process(getpid(), Signal::TERM);
}

/// Cargo has a process group of its own, which the terminal's signals do not reach.
fn stop_on_signals(compiler: Arc<Compiler>, game_started: Arc<AtomicBool>) -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            compiler.stop();
            if !game_started.load(SeqCst) {
                process::exit(0);
            }
            if signal == SIGHUP {
                stop_game();
            }
        }
    });
    Ok(())
}

struct Builds {
    folder: Folder,
    compiler: Arc<Compiler>,
    sources: Sources,
    is_broken: bool,
}

impl Builds {
    fn watch(mut self) {
        while !self.compiler.is_stopped() {
            if self.sources.have_changed() {
                // An editor may save in several steps, or several files.
                thread::sleep(POLL);
                while self.sources.have_changed() {
                    thread::sleep(POLL);
                }
                self.rebuild();
            }
            thread::sleep(POLL);
        }
    }

    fn rebuild(&mut self) {
        if !self.sources.has_crates() {
            return;
        }
        let start = Instant::now();
        let built = cargo::compile_with(&self.folder, &[], |build, packs| {
            // To turn incremental compilation on for a pack compiles it afresh, so that waits for
            // its first edit.
            let edited = packs.iter().copied().filter(|pack| !self.sources.is_unedited(pack));
            self.compiler.run(build, &edited.collect::<Vec<_>>())
        });
        if self.compiler.is_stopped() {
            return;
        }
        let installed = built.and_then(|libraries| {
            libraries.iter().for_each(|library| self.sources.follow(&library.pack, &library.path));
            install(&self.folder, libraries)
        });
        let was_broken = std::mem::replace(&mut self.is_broken, installed.is_err());
        match installed {
            Ok(installed) => {
                let changed: Vec<_> =
                    installed.into_iter().filter(|it| it.changed).map(|it| it.pack).collect();
                let what =
                    if changed.is_empty() { "nothing new".into() } else { changed.join(", ") };
                say(format_args!("Built {what} in {:.1} s.", start.elapsed().as_secs_f32()));
                if was_broken {
                    self.tell_admins("The packs build again.");
                }
            }
            Err(error) => {
                let line = format!("Nothing was installed, and the old builds run on: {error}");
                complain(&line);
                self.tell_admins(&line);
            }
        }
    }

    fn tell_admins(&self, text: &str) {
        let line: String = text.chars().take_while(|it| !it.is_control()).take(300).collect();
        let _ = control::run_line(&self.folder, &format!("@notice {line}"));
    }
}
