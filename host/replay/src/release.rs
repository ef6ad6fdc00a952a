//! Tries a staged release on a copy of the world, says what it does there, and rehearses it.

use std::path::Path;

use mudhost_config::Folder;
use mudhost_deploy::{DeployError, FolderScan, Leniency, Scanner};
use mudhost_engine::ReplayEngine;
use mudhost_model::Fault;

use super::{
    ReplayContext, Report,
    rehearsal::{Rehearsal, Rehearsed},
};

const HELD: &str = "it would remove what play has touched. If an entry has a new key, give it \
    renamed_from = \"OLD-KEY\". If the loss is meant, list the keys in `removed = [...]` at the top \
    of a data file, or add --accept-losses";

/// The report has no text if the release changes nothing in the world.
pub fn try_release(
    context: &ReplayContext,
    staged: &Path,
    accepts_losses: bool,
    rehearses: bool,
) -> Result<Report, String> {
    let rehearsal = Rehearsal::begin(context)?;
    let mut scan = Scanner::new(Folder::new(staged), rehearsal.history.builds.clone(), None)
        .scan(&context.today.game.language);
    let mut trial = rehearsal.copy_of_the_world()?;
    let leniency = if accepts_losses { Leniency::Losses } else { Leniency::None };
    let refused = |text: String, why: String| Ok(Report { text, failure: Some(why) });
    let (plan, faults) = match trial.deploy(&scan, leniency) {
        Ok(deployed) => deployed,
        // Its plan says what would be lost.
        Err(DeployError::Held(_)) if !accepts_losses => {
            return match trial.deploy(&scan, Leniency::Losses) {
                Ok((plan, _)) => refused(plan.to_string(), HELD.into()),
                Err(error) => refused(String::new(), error.to_string()),
            };
        }
        Err(error) => return refused(String::new(), error.to_string()),
    };
    if plan.changes_nothing() {
        return Ok(String::new().into());
    } else if !rehearses {
        return Ok(plan.to_string().into());
    }
    scan.packs.retain(|name, _| trial.game().registry.pack(name).is_some());
    // Play from before the last swap may be out of reach, and the release is not to blame for that.
    match rehearsal.run(&scan, trial, &faults, into_earlier_world) {
        Ok(Rehearsed { text, fault, .. }) => Ok(Report {
            text: format!("{plan}\nRehearsal:{}", text.replace('\n', "\n  ")),
            failure: fault.map(|fault| format!("it failed its rehearsal: {fault}")),
        }),
        Err(why) => refused(
            plan.to_string(),
            format!(
                "it could not be rehearsed on recent play: {why}\n`--set rehearsal.minutes=0` \
                 leaves out all play"
            ),
        ),
    }
}

fn into_earlier_world(engine: &mut ReplayEngine, scan: &FolderScan) -> Result<Vec<Fault>, String> {
    let deployed = engine.deploy(scan, Leniency::Rehearsal);
    deployed.map(|(_, faults)| faults).map_err(|error| error.to_string())
}
