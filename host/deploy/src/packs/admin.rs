//! The `@` commands that change which packs run.

use mudhost_content as content;
use mudhost_model::spelling;
use mudhost_pack_api::Entity;
use mudhost_runtime::{CommandError, Game};

use super::{Causes, Change, Changes, Packs, ROLLED_BACK, Trouble, record, report};

#[derive(Clone, Copy, PartialEq)]
pub enum PackCommand {
    Packs,
    History,
    Reload,
    Load,
    Unload,
    Rollback,
    Resume,
    Accept,
    Purge,
}

impl Packs {
    /// Both sides of the result are for the admin to read.
    pub fn run_command(
        &mut self,
        game: &mut Game,
        command: PackCommand,
        args: &str,
    ) -> Result<String, CommandError> {
        let (args, code) = match args.trim().split_once(' ') {
            Some((pack, code)) if command == PackCommand::Accept => (pack, code.trim()),
            _ => (args, ""),
        };
        let names = self.known_names(game, args, command == PackCommand::Rollback)?;
        let news = self.news.len();
        let done = match (command, &names[..]) {
            (PackCommand::Packs, []) => self.list(game),
            (PackCommand::Packs, [name]) => self.describe(game, name),
            (PackCommand::History, [name]) => report::history(game, name),
            (PackCommand::Reload, _) => self.reload(game, &names)?,
            (PackCommand::Load, [_, ..]) => self.load(game, &names)?,
            (PackCommand::Unload, [_, ..]) => self.unload(game, &names)?,
            (PackCommand::Rollback, [_, ..]) => {
                self.roll_back(game, &names, ROLLED_BACK)
                    .map_err(|reason| format!("Cannot roll back: {reason}"))?;
                "Rolled back, until a new build arrives.".into()
            }
            (PackCommand::Resume, [] | [_]) => resume(game, names.first()),
            (PackCommand::Accept, [name]) => self.accept(game, name, code)?,
            (PackCommand::Purge, [name]) => self.purge(game, name)?,
            _ => return Err(CommandError::Misuse),
        };
        // Admins in the game have been told of each swap already.
        let swaps = self.news[news..].iter().filter(|_| game.is_operator_turn());
        Ok(swaps.cloned().chain([done]).collect::<Vec<_>>().join("\n"))
    }

    fn known_names(
        &self,
        game: &Game,
        args: &str,
        with_builds: bool,
    ) -> Result<Vec<String>, String> {
        let known = self.all_names(game);
        let check = |word: &str| match word.to_lowercase().replace('_', "-") {
            name if known.contains(&name) => Ok(name),
            name if with_builds
                && name
                    .split_once('@')
                    .is_some_and(|(pack, _)| known.iter().any(|it| it == pack)) =>
            {
                Ok(name)
            }
            name => Err(format!(
                "There is no pack `{name}`{}",
                match spelling::hint(&name, known.iter().map(String::as_str)) {
                    hint if hint.is_empty() => "; @packs lists them.".into(),
                    hint => hint,
                }
            )),
        };
        args.split_whitespace().map(check).collect()
    }

    fn reload(&mut self, game: &mut Game, names: &[String]) -> Result<String, String> {
        for name in names {
            self.check_enabled(name)?;
            if record::load(game, name).held {
                return Err(format!(
                    "{name} was unloaded by an admin; `@load {name}` brings it back."
                ));
            }
            let staged =
                self.scan.as_ref().and_then(|scan| scan.packs.get(name)?.library.clone()?.ok());
            record::edit(game, name, |record| {
                record.barred.retain(|(hash, _)| staged.as_ref().is_none_or(|it| it.hash != *hash))
            });
        }
        self.failed.retain(|name, _| !names.is_empty() && !names.contains(name));
        self.libraries.retain(|_, library| library.is_ok());
        self.release(names);
        self.reconcile(game, names);
        self.verdict(game, names)
    }

    fn load(&mut self, game: &mut Game, names: &[String]) -> Result<String, String> {
        names.iter().try_for_each(|name| self.check_enabled(name))?;
        for name in names {
            record::edit(game, name, |record| record.held = false);
            self.failed.remove(name);
        }
        self.release(names);
        self.reconcile(game, &[]);
        self.verdict(game, names)
    }

    fn accept(&mut self, game: &mut Game, name: &str, code: &str) -> Result<String, String> {
        let held = self.troubles.get(name).filter(|it| it.has(Causes::HELD)).map(Trouble::message);
        let found = self.scan.as_ref().and_then(|scan| scan.packs.get(name));
        let (held, found) = held.zip(found).ok_or(format!("{name} has no held change."))?;
        if code != content::acceptance_code(&found.content) {
            let why = if code.is_empty() {
                "Give the change's code"
            } else {
                "That is not the code of the held change"
            };
            return Err(format!("{why}. {name}: {held}"));
        }
        content::accept(game, name, &found.content);
        self.failed.remove(name);
        self.reconcile(game, &[]);
        self.verdict(game, &[name.into()])
    }

    fn check_enabled(&self, name: &str) -> Result<(), String> {
        if self.is_disabled_with(name, None) {
            Err(format!("{name} is in packs.disabled in the config."))
        } else if self.is_disabled(name) {
            Err(format!("{name} is disabled; {}.", mudhost_model::Manifest::how_to_enable(name)))
        } else {
            Ok(())
        }
    }

    /// Fails unless these packs, or all if none is named, run what their files hold.
    fn verdict(&self, game: &Game, names: &[String]) -> Result<String, String> {
        let concerns = |(name, trouble): &(&String, &Trouble)| {
            if names.is_empty() {
                !matches!(trouble, Trouble::Unbuilt(_))
            } else {
                names.contains(name)
            }
        };
        let mut problems: Vec<_> = self
            .troubles
            .iter()
            .filter(concerns)
            .map(|(name, it)| format!("{name}: {}", it.message()))
            .collect();
        let fileless = names.iter().filter(|name| {
            game.registry.pack(name).is_none() && !self.troubles.contains_key(*name)
        });
        problems.extend(
            fileless.map(|name| format!("{name}: it has no files in packs/ or manifests/")),
        );
        match (problems.is_empty(), names.is_empty()) {
            (true, true) => Ok("Every pack is up to date.".into()),
            (true, false) => Ok(format!("Running: {}.", names.join(", "))),
            (false, _) => Err(problems.join("\n")),
        }
    }

    fn unload(&mut self, game: &mut Game, names: &[String]) -> Result<String, String> {
        for name in names {
            let mut dependents = game.registry.dependents(name);
            dependents.retain(|dependent| !names.iter().any(|name| name == dependent));
            if !dependents.is_empty() {
                return Err(format!(
                    "{name} cannot be unloaded while these depend on it: {}.",
                    dependents.join(", ")
                ));
            }
        }
        let running = names.iter().filter(|name| game.registry.pack(name).is_some());
        let changes: Changes = running.map(|name| (name.clone(), Change::Remove)).collect();
        self.swap(game, &changes).map_err(|failure| failure.problem.message)?;
        names.iter().for_each(|name| record::edit(game, name, |record| record.held = true));
        self.reconcile(game, &[]);
        Ok(format!("Unloaded until @load, with all data kept: {}.", names.join(", ")))
    }

    fn purge(&mut self, game: &mut Game, name: &str) -> Result<String, String> {
        if game.registry.pack(name).is_some() {
            return Err(format!(
                "{name} is running. `@unload {name}` first; a purge cannot be undone."
            ));
        }
        let (prefix, stores) = (format!("{name}:"), game.stores);
        let entities: Vec<Entity> = game
            .keys(stores.keys, &prefix)
            .iter()
            .filter_map(|key| game.keyed_entity(key))
            .collect();
        let living = entities.iter().filter(|&&entity| game.world.is_alive(entity)).count();
        let owned: Vec<_> =
            game.world.store_ids().filter(|&id| game.world.name(id).starts_with(&prefix)).collect();
        let rows: usize = owned.iter().map(|&id| game.world.len(id)).sum();
        content::purge(game, name)?;
        owned.into_iter().for_each(|id| game.world.reset(id, game.world.layout(id)));
        for table in [stores.types, stores.paused, stores.subscriptions] {
            game.remove_keys(table, &prefix);
        }
        record::edit(game, name, |record| {
            *record = record::PackRecord { held: record.held, ..Default::default() }
        });
        record::note(game, name, "purged");
        self.failed.remove(name);
        // The registry knows the types of absent packs too.
        self.swap(game, &Changes::new()).map_err(|failure| failure.problem.message)?;
        self.reconcile(game, &[]);
        Ok(format!("Purged {name}. Stored values: {rows}. Entities from its data files: {living}."))
    }
}

fn resume(game: &mut Game, pack: Option<&String>) -> String {
    let prefix = pack.map_or(String::new(), |pack| format!("{pack}:"));
    let resumed = game.resume(&prefix);
    for name in resumed.iter().filter_map(|key| key.split(':').next()) {
        record::edit(game, name, |record| {
            record.deaths.clear();
            record.probation.iter_mut().for_each(|probation| probation.strikes.clear());
        });
    }
    if resumed.is_empty() {
        "Nothing is paused.".into()
    } else {
        format!("Resumed: {}.", resumed.join(", "))
    }
}
