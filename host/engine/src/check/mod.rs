//! `mudhost check`: loads a folder's packs and data into a scratch world, without their hooks.

mod hangs;
mod messages;
mod saved;

use std::{collections::BTreeSet, fmt, path::Path, rc::Rc, time::Duration};

use mudhost_config::{Config, Folder};
use mudhost_content as content;
use mudhost_deploy::{Hooks, Packs, Scanner};
use mudhost_link::{RunningPack, Target};
use mudhost_model::{Clock, Manifest, short, spelling};
use mudhost_pack_api::Role;
use mudhost_platform::activity::Activity;
use mudhost_trees::{self as trees, NodeEntry};
use mudhost_world::World;

use crate::new_game;

#[derive(Debug, Default)]
pub struct CheckReport {
    /// The good packs, in load order.
    pub packs: Vec<CheckedPack>,
    /// The packs that their manifests turn off. They are not checked.
    pub disabled: Vec<String>,
    /// The words of the commands that no pack can replace.
    pub host_commands: Vec<String>,
    /// One that is about a pack starts with `NAME: `.
    pub errors: Vec<String>,
    /// What loads, but cannot work as it is written.
    pub warnings: Vec<String>,
    /// What works, but perhaps not as somebody meant.
    pub notes: Vec<String>,
    pub nodes: Vec<NodeEntry>,
    /// A JSON Schema of data files.
    pub schema: serde_json::Value,
    /// Types for luau-lsp.
    pub definitions: String,
}

#[derive(Debug)]
pub struct CheckedPack {
    pub manifest: Manifest,
    /// The hash of its library or its scripts, unless it is data alone.
    pub build: Option<String>,
    /// Whether that build is of scripts.
    pub has_scripts: bool,
    pub entities: usize,
    /// The names and aliases of its commands.
    pub words: Vec<String>,
}

impl fmt::Display for CheckedPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { manifest, build, entities, .. } = self;
        let build = build.as_ref().map_or("data only".into(), |it| format!("build {}", short(it)));
        let noun = if *entities == 1 { "entity" } else { "entities" };
        write!(f, "{} {} ({build}), {entities} {noun}", manifest.name(), manifest.version())
    }
}

/// Checks the files alone.
pub fn check(folder: &Folder, config: &Config) -> CheckReport {
    report(load(folder, config, false))
}

/// Also tries the files on a copy of the saved world, if there is one.
pub fn check_with_saved_game(folder: &Folder, config: &Config) -> CheckReport {
    report(load(folder, config, true))
}

fn report(loaded: std::io::Result<CheckReport>) -> CheckReport {
    let failed = |error| CheckReport {
        errors: vec![format!("cannot make a scratch folder: {error}")],
        ..CheckReport::default()
    };
    loaded.unwrap_or_else(failed)
}

fn load(folder: &Folder, config: &Config, with_saved_game: bool) -> std::io::Result<CheckReport> {
    // Beside the game where possible, since the system's may forbid running libraries from it.
    let scratch = tempfile::tempdir_in(folder.root()).or_else(|_| tempfile::tempdir())?;
    let (activity, _) = Activity::take_over(&scratch.path().join("activity"))?;
    let limit = Duration::from_secs_f64(config.limits.hang_seconds);
    let (folder, config, path) = (folder.clone(), config.clone(), scratch.path().to_owned());
    let work = move || load_in(&path, activity, &folder, &config, with_saved_game);
    Ok(hangs::watch(activity, limit, work)?.unwrap_or_else(|hung| CheckReport {
        errors: vec![format!(
            "{}: {} ran for longer than limits.hang_seconds",
            hung.pack, hung.doing
        )],
        ..CheckReport::default()
    }))
}

fn load_in(
    scratch: &Path,
    activity: Activity,
    folder: &Folder,
    config: &Config,
    with_saved_game: bool,
) -> CheckReport {
    let builds = scratch.join("builds");
    let mut scanner =
        Scanner::new(folder.clone(), builds.clone(), Some(mudhost_native::probe_limit(config)));
    let scan = scanner.scan(&config.game.language);
    let mut errors = Vec::new();
    let configured = config.packs.disabled.iter().map(|name| ("packs.disabled", name));
    for (key, name) in configured.chain(config.packs.settings.keys().map(|name| ("[packs]", name)))
    {
        if !scan.packs.contains_key(&name.replace('_', "-")) {
            let hint = spelling::hint(name, scan.packs.keys().map(String::as_str));
            errors.push(format!(
                "{key} in the config names `{name}`, and there is no such pack{hint}"
            ));
        }
    }

    let mut game = new_game(World::new(), Clock::default(), activity, [0; 32]);
    let mut packs = Packs::new(Rc::new(config.clone()), builds.clone(), Hooks::Skip);
    game.assets = Some(scan.assets());
    packs.restore(&mut game);
    packs.set_scan(scan.clone());
    packs.reconcile(&mut game, &[]);

    errors.extend(
        packs.troubles.iter().map(|(name, trouble)| format!("{name}: {}", trouble.message())),
    );
    let faults = game.faults.iter().filter(|fault| !fault.passed_on);
    let faults: BTreeSet<_> = faults
        .map(|it| {
            format!("loading the data causes a fault in {}: {}", it.suspect.doing, it.message)
        })
        .collect();
    errors.extend(faults);
    errors.extend(game.registry.warnings.iter().cloned());
    errors.extend(messages::in_other_languages(&mut scanner, &scan, &game.registry));
    let describe = |pack: &RunningPack| CheckedPack {
        manifest: pack.revision.manifest.clone(),
        build: pack.revision.hash().map(Into::into),
        has_scripts: pack.revision.has_scripts(),
        entities: game.keys(game.stores.keys, &format!("{}:", pack.name())).len(),
        words: game.registry.command_words(pack.name()),
    };
    let host_commands = (game.registry.commands.usable(&Role::Admin.into()))
        .filter(|command| matches!(command.target, Target::Host(_)))
        .flat_map(|command| command.words.clone())
        .collect();
    let mut notes = game.registry.unordered_handlers();
    notes.append(&mut packs.notes);
    notes.extend(game.registry.commands.displaced());
    notes.extend(game.registry.replaced_functions(None));
    notes.extend(messages::missing(&game.registry.catalogue));
    notes.extend(messages::unused_dialects(&mut scanner, &scan, &game.registry.catalogue));
    let disabled = scan.packs.iter().filter(|(_, found)| found.is_disabled());
    let disabled: Vec<_> = disabled.map(|(name, _)| name.clone()).collect();
    notes.extend(
        disabled.iter().map(|it| format!("{it} is disabled; {}", Manifest::how_to_enable(it))),
    );
    if with_saved_game {
        match saved::try_files(folder, config, activity, &builds, scan) {
            Ok(tried) => {
                let refused = tried.troubles.iter().filter(|it| !packs.troubles.contains_key(it.0));
                errors.extend(refused.map(|(name, it)| {
                    format!("{name}: the saved game would not take it: {}", it.message())
                }));
                notes.extend(
                    tried
                        .effects
                        .iter()
                        .map(|(name, what)| format!("{name}, in the saved game: {what}")),
                );
            }
            Err(error) => errors.push(format!("cannot check against the saved game: {error}")),
        }
    }
    let (warnings, packs) = (packs.warnings, game.registry.packs.iter().map(describe).collect());
    CheckReport {
        packs,
        disabled,
        host_commands,
        errors,
        warnings,
        notes,
        nodes: trees::catalogue(&game.registry),
        schema: content::json_schema(&game.registry),
        definitions: mudhost_script::definitions(&game.registry),
    }
}
