//! Has the world take a release, whether or not the game is running.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder, state};
use mudhost_deploy::releases::{Release, Releases};
use mudhost_engine::DeployOrder;
use mudhost_gateway::control::{self, ControlError};

use crate::{Result, cli::DeployArguments};

/// For a game that is starting or stopping: it has its lock, and no control socket.
const PATIENCE: Duration = Duration::from_secs(30);

/// Returns a line that says what has become of it.
pub fn go_live(
    folder: &Folder,
    config: &Config,
    releases: &Releases,
    release: &Release,
    arguments: &DeployArguments,
) -> Result<String> {
    let Release { id, source, .. } = release;
    let source = source.chars().map(|it| if it.is_ascii_graphic() { it } else { ' ' }).collect();
    let (accepts_losses, is_undo) = (arguments.accept_losses, arguments.undo);
    let order = DeployOrder { id: id.clone(), accepts_losses, is_undo, source };
    let answer = releases.propose(release).and_then(|()| send(folder, config, &order));
    // The answer may have been lost with the game, so the saved world has the last word.
    mudhost_engine::complete_deploy(folder, true).map_err(|error| {
        let outcome = if answer.is_ok() { "is" } else { "may be" };
        format!(
            "the release {outcome} live, but this folder lacks a part of it: {error}\nOnce that is \
             mended, the game finishes it by itself"
        )
    })?;
    let is_taken = releases.current()?.is_some_and(|current| current.id == *id);
    match answer {
        Ok(State::Stopped) if is_taken => Ok(format!("Release {id} runs when the game starts.")),
        _ if is_taken => Ok(format!("Release {id} is live.")),
        Ok(_) => Err("nothing was deployed: the game answered, but has not stored it".into()),
        Err(why) => Err(format!("nothing was deployed: {why}").into()),
    }
}

enum State {
    Running,
    Stopped,
}

fn send(
    folder: &Folder,
    config: &Config,
    order: &DeployOrder,
) -> std::result::Result<State, String> {
    let started = Instant::now();
    loop {
        match control::run_line(folder, &order.to_string()) {
            Ok(answer) if answer.ok => return Ok(State::Running),
            Ok(answer) => return Err(answer.text.trim().into()),
            Err(ControlError::NotRunning(_)) => {}
            Err(error) => return Err(error.to_string()),
        }
        match state::lock(folder) {
            Ok(_no_game) => {
                // As at a first start: a world without its accounts would be taken for damaged.
                Accounts::open(folder).map_err(|error| error.to_string())?;
                let deployed = mudhost_engine::deploy_stopped(folder, config, order);
                return deployed.map(|()| State::Stopped);
            }
            Err(error) if started.elapsed() > PATIENCE => return Err(error),
            Err(_) => sleep(Duration::from_millis(50)),
        }
    }
}
