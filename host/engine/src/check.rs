//! `mudhost check`: loads a folder's packs and data into a scratch world, without their hooks.

use std::rc::Rc;

use mudhost_config::{Config, Folder};
use mudhost_world::World;

use crate::{
    Scanner,
    activity::Activity,
    files::{self, short},
    game::Game,
    journal::Clock,
    packs::{Hooks, Packs},
    spelling,
};

#[derive(Debug, Default)]
pub struct CheckReport {
    /// A line for each good pack, in load order.
    pub packs: Vec<String>,
    pub errors: Vec<String>,
}

pub fn check(folder: &Folder, config: &Config) -> CheckReport {
    let failed = |error| CheckReport {
        packs: vec![],
        errors: vec![format!("cannot make a scratch folder: {error}")],
    };
    load(folder, config).unwrap_or_else(failed)
}

fn load(folder: &Folder, config: &Config) -> std::io::Result<CheckReport> {
    // Beside the game where possible, since the system's may forbid running libraries from it.
    let scratch = tempfile::tempdir_in(folder.root()).or_else(|_| tempfile::tempdir())?;
    let builds = scratch.path().join("builds");
    let survey =
        Scanner::new(folder.clone(), builds.clone(), Some(files::probe_limit(config))).scan();
    let mut errors = Vec::new();
    let configured = config.packs.disabled.iter().map(|name| ("packs.disabled", name));
    for (key, name) in configured.chain(config.packs.settings.keys().map(|name| ("[packs]", name)))
    {
        if !survey.packs.contains_key(&name.replace('_', "-")) {
            let hint = spelling::hint(name, survey.packs.keys().map(String::as_str));
            errors.push(format!(
                "{key} in the config names `{name}`, and there is no such pack{hint}"
            ));
        }
    }

    let (activity, _) = Activity::take_over(&scratch.path().join("activity"))?;
    let mut game = Game::new(World::new(), Clock::default(), activity, [0; 32]);
    let mut packs = Packs::new(Rc::new(config.clone()), builds, Hooks::Skip);
    packs.restore(&mut game);
    packs.set_survey(survey);
    packs.reconcile(&mut game, &[]);

    errors.extend(
        packs.troubles.iter().map(|(name, trouble)| format!("{name}: {}", trouble.message())),
    );
    errors.extend(game.registry.warnings.iter().cloned());
    let describe = |pack: &crate::registry::RunningPack| {
        let build = pack
            .revision
            .hash()
            .map_or("data only".into(), |hash| format!("build {}", short(hash)));
        let entities = game.keys(game.stores.keys, &format!("{}:", pack.name())).len();
        format!(
            "{} {} ({build}), {entities} entities",
            pack.name(),
            pack.revision.manifest.version()
        )
    };
    Ok(CheckReport { packs: game.registry.packs.iter().map(describe).collect(), errors })
}
