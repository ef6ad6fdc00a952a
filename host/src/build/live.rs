//! Waits for a running game to take or refuse new builds.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_config::Folder;
use mudhost_gateway::control::{self, ControlError};
use mudhost_wire::PackStatus;

use super::{install::Installed, same_name};

const POLL: Duration = Duration::from_millis(10);
/// An error must stand this long, as a pack may only be waiting for another of the same build.
const SETTLE: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, PartialEq)]
enum Verdict {
    Live,
    Off(String),
    AwaitsReload(String),
    Refused(String),
    /// The game has yet to act, unless it refused this file in the same words as the last one.
    Pending(Option<String>),
}

/// A line for each library, saying what became of it. It is an error if the game was meant to run
/// the library and does not.
pub fn wait(
    folder: &Folder,
    libraries: &[Installed],
    before: &[PackStatus],
) -> Vec<Result<String, String>> {
    let start = Instant::now();
    let mut verdicts = vec![Verdict::Pending(None); libraries.len()];
    let mut since = start;
    while start.elapsed() < PATIENCE {
        match control::status(folder) {
            Ok(now) => {
                let new: Vec<_> =
                    libraries.iter().map(|it| judge(it, before, &now.packs)).collect();
                if new != verdicts {
                    (verdicts, since) = (new, Instant::now());
                }
            }
            Err(ControlError::NotRunning(_)) => break,
            Err(ControlError::Unavailable(_)) => {}
        }
        let is_settled = |(verdict, library): (&Verdict, &Installed)| match verdict {
            Verdict::Live | Verdict::Off(_) => true,
            Verdict::AwaitsReload(_) | Verdict::Refused(_) => since.elapsed() >= SETTLE,
            // The game has seen this file before, and may have been told to roll back from it.
            Verdict::Pending(_) => !library.changed && since.elapsed() >= 4 * SETTLE,
        };
        if verdicts.iter().zip(libraries).all(is_settled) {
            break;
        }
        sleep(POLL);
    }
    verdicts.into_iter().zip(libraries).map(|(verdict, it)| describe(it, verdict)).collect()
}

/// For a pack whose files have just been written. The error says why it does not run.
pub fn wait_for_new_pack(folder: &Folder, name: &str) -> Result<(), String> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        let packs = match control::status(folder) {
            Ok(status) => status.packs,
            Err(ControlError::Unavailable(_)) => vec![],
            Err(ControlError::NotRunning(_)) => {
                return Err(format!("Next: `mudhost run`, and type `{name}` in the game."));
            }
        };
        match packs.into_iter().find(|pack| pack.name == name) {
            Some(PackStatus { error: Some(why), .. }) => return Err(format!("{name}: {why}")),
            Some(PackStatus { build: Some(_), .. }) => return Ok(()),
            Some(PackStatus { state, .. }) if is_off(&state) => {
                return Err(format!("{name}: the pack is {state}"));
            }
            _ => sleep(POLL),
        }
    }
    Err(format!("{name}: not running; see `mudhost ctl @packs`"))
}

fn is_off(state: &str) -> bool {
    matches!(state, "unloaded" | "disabled")
}

fn judge(library: &Installed, before: &[PackStatus], now: &[PackStatus]) -> Verdict {
    if now.iter().any(|pack| pack.build.as_ref() == Some(&library.hash)) {
        return Verdict::Live;
    }
    let Some(pack) = find(library, now) else { return Verdict::Pending(None) };
    if is_off(&pack.state) {
        return Verdict::Off(pack.state.clone());
    }
    let old_error = find(library, before).and_then(|pack| pack.error.as_ref());
    match &pack.error {
        Some(why) if pack.awaits_reload && (!library.changed || old_error != Some(why)) => {
            Verdict::AwaitsReload(why.clone())
        }
        Some(error) if !library.changed || old_error != Some(error) => {
            Verdict::Refused(error.clone())
        }
        error => Verdict::Pending(error.clone()),
    }
}

/// A pack whose library is refused unread is known only by its file's name.
fn find<'a>(library: &Installed, packs: &'a [PackStatus]) -> Option<&'a PackStatus> {
    let stem = library.path.file_stem().unwrap_or_default().to_string_lossy();
    let names = [stem.strip_prefix("lib").unwrap_or(&stem), &library.pack];
    names.iter().find_map(|name| packs.iter().find(|pack| same_name(&pack.name, name)))
}

fn describe(
    Installed { pack, hash, changed, .. }: &Installed,
    verdict: Verdict,
) -> Result<String, String> {
    Ok(match verdict {
        Verdict::Live if *changed => format!("{pack}: live ({hash:.8})"),
        Verdict::Live => format!("{pack}: live ({hash:.8}, unchanged)"),
        Verdict::Off(state) => format!("{pack}: installed, but the pack is {state}"),
        Verdict::AwaitsReload(why) => format!("{pack}: installed; {why}"),
        Verdict::Refused(why) | Verdict::Pending(Some(why)) => {
            return Err(format!("{pack}: refused: {why}"));
        }
        Verdict::Pending(None) => {
            return Err(format!("{pack}: installed, but not running; see `mudhost ctl @packs`"));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_new_hash_or_a_new_error_is_a_verdict() {
        let path = "packs/libmy_pack.so".into();
        let library = Installed { pack: "mine".into(), path, hash: "new".into(), changed: true };
        let pack = |build: &str, state: &str, error: Option<&str>| PackStatus {
            name: "my-pack".into(),
            version: None,
            build: Some(build.into()),
            state: state.into(),
            error: error.map(String::from),
            awaits_reload: error == Some("held"),
        };
        let before = [pack("old", "active", Some("stale"))];
        for (now, verdict) in [
            (pack("old", "active", None), Verdict::Pending(None)),
            (before[0].clone(), Verdict::Pending(Some("stale".into()))),
            (pack("old", "active", Some("fresh")), Verdict::Refused("fresh".into())),
            (pack("old", "active", Some("held")), Verdict::AwaitsReload("held".into())),
            (pack("new", "active", None), Verdict::Live),
            (pack("old", "disabled", None), Verdict::Off("disabled".into())),
        ] {
            assert_eq!(judge(&library, &before, &[now]), verdict);
        }
    }
}
