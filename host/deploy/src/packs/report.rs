//! What admins are shown of the packs.

use std::{collections::BTreeSet, fmt::Write};

use mudhost_model::{Manifest, short};
use mudhost_runtime::Game;
use mudhost_wire::PackStatus;
use serde_json::{Value as Json, json};

use super::{Causes, Packs, Trouble, record};

impl Packs {
    /// Running packs in load order, then by name every other that has files or data.
    pub(super) fn all_names(&self, game: &Game) -> Vec<String> {
        let with_files = self.scan.iter().flat_map(|scan| scan.packs.keys().cloned());
        let others: BTreeSet<_> = with_files.chain(record::names(game)).collect();
        let running = game.registry.packs.iter().map(|pack| pack.name().into());
        running
            .chain(others.into_iter().filter(|name| game.registry.pack(name).is_none()))
            .collect()
    }

    pub fn statuses(&self, game: &Game) -> Vec<PackStatus> {
        self.all_names(game).into_iter().map(|name| self.status(game, name)).collect()
    }

    fn status(&self, game: &Game, name: String) -> PackStatus {
        let (revision, trouble) =
            (game.registry.pack(&name).map(|pack| &pack.revision), self.troubles.get(&name));
        let record = record::load(game, &name);
        let state = match trouble {
            _ if revision.is_some() => "active",
            _ if self.is_disabled(&name) => "disabled",
            _ if record.held => "unloaded",
            Some(Trouble::Unbuilt(_)) | None => "absent",
            _ if record.set_aside => "set-aside",
            Some(Trouble::Waiting(_)) => "waiting",
            Some(Trouble::Refused(_)) => "refused",
        };
        PackStatus {
            version: revision.map(|revision| revision.manifest.version().to_string()),
            build: revision.and_then(|revision| revision.hash()).map(Into::into),
            state: state.into(),
            error: trouble
                .filter(|it| !matches!(it, Trouble::Unbuilt(_)))
                .map(|it| it.message().into()),
            awaits_reload: trouble.is_some_and(|it| it.has(Causes::UNRELEASED)),
            name,
        }
    }

    /// What `@packs` and `@history` show, for programs.
    pub fn as_json(&self, game: &Game) -> Json {
        let one = |status: PackStatus| {
            let (record, running) =
                (record::load(game, &status.name), game.registry.pack(&status.name));
            let needs = running.iter().flat_map(|pack| &pack.revision.manifest.dependencies);
            let earlier = record.previous.iter().rev().filter(|build| !record.is_barred(build));
            let paused = game.pauses(&format!("{}:", status.name)).into_iter();
            let paused = paused.map(|(key, reason)| json!({ "reason": reason, "callback": key }));
            let mut json = json!(status);
            json["dependencies"] = needs.map(|it| json!({ "name": it.name, "versions": it.versions.to_string(), "optional": it.optional })).collect();
            json["earlier_builds"] = earlier.filter_map(|build| build.hash.clone()).collect();
            json["rolled_back"] =
                self.troubles.get(&status.name).is_some_and(Trouble::is_only_rolled_back).into();
            json["paused"] = paused.collect();
            json["history"] = record
                .history
                .iter()
                .map(|it| json!({ "unix_seconds": it.unix / 1_000_000, "what": it.what }))
                .collect();
            json
        };
        self.statuses(game).into_iter().map(one).collect()
    }

    pub(super) fn list(&self, game: &Game) -> String {
        let statuses = self.statuses(game);
        let width = statuses.iter().map(|status| status.name.len()).max().unwrap_or(0);
        let lines: Vec<_> =
            statuses.iter().map(|status| self.summary(game, status, width)).collect();
        if lines.is_empty() { "There are no packs.".into() } else { lines.join("\n") }
    }

    fn summary(&self, game: &Game, status: &PackStatus, width: usize) -> String {
        let PackStatus { name, version, build, state, .. } = status;
        let (version, build) =
            (version.as_deref().unwrap_or("-"), build.as_deref().map_or("-", short));
        let mut text = format!("{name:width$}  {version:8}  {build:8}  {state}");
        for line in
            self.troubles.get(name).into_iter().flat_map(|trouble| trouble.message().lines())
        {
            let _ = write!(text, "\n    {line}");
        }
        if self.is_disabled(name) && !self.is_disabled_with(name, None) {
            let _ = write!(text, "\n    {}", Manifest::how_to_enable(name));
        }
        for (key, reason) in game.pauses(&format!("{name}:")) {
            let _ = write!(text, "\n    {key} is paused {reason}");
        }
        text
    }

    pub(super) fn describe(&self, game: &Game, name: &str) -> String {
        let mut text = self.summary(game, &self.status(game, name.into()), 0);
        let Some(pack) = game.registry.pack(name) else { return text };
        let manifest = &pack.revision.manifest;
        let needs = manifest.dependencies.iter().map(|needed| {
            format!(
                "{} {}{}",
                needed.name,
                needed.versions,
                if needed.optional { " (optional)" } else { "" }
            )
        });
        let types = game.registry.types.iter().filter(|ty| ty.owner() == name);
        let types = types.map(|ty| match game.world.len(ty.store) {
            0 => format!("{} v{}", ty.short_name(), ty.version),
            rows => format!("{} v{} ({rows} stored)", ty.short_name(), ty.version),
        });
        let callbacks = pack.revision.labels();
        for (heading, items) in [
            ("Name", manifest.display_name.iter().cloned().collect::<Vec<_>>()),
            ("About", manifest.description.iter().cloned().collect()),
            ("Author", manifest.author.iter().cloned().collect()),
            ("Needs", needs.collect()),
            ("Types", types.collect()),
            ("Provides", callbacks.collect()),
        ] {
            if !items.is_empty() {
                let _ = write!(text, "\n{heading}: {}", items.join(", "));
            }
        }
        for note in game.registry.replaced_functions(Some(name)) {
            let _ = write!(text, "\nReplaced: {note}");
        }
        text
    }
}

pub fn history(game: &Game, name: &str) -> String {
    let record = record::load(game, name);
    let line = |entry: &record::HistoryLine| {
        let age = match game.clock.unix.saturating_sub(entry.unix) / 1_000_000 {
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7200 => format!("{} min", seconds / 60),
            seconds @ ..172_800 => format!("{} h", seconds / 3600),
            seconds => format!("{} days", seconds / 86_400),
        };
        format!("{age:>8} ago  {}", entry.what)
    };
    let mut lines: Vec<_> = record.history.iter().map(line).collect();
    let good = record.previous.iter().rev().filter(|build| !record.is_barred(build));
    let kept: Vec<_> = good.filter_map(|build| build.hash.as_deref()).map(short).collect();
    lines.push(match kept[..] {
        [] => "There is no earlier build to roll back to.".into(),
        [last] => format!("`@rollback {name}` would try build {last}."),
        [last, ref older @ ..] => format!(
            "`@rollback {name}` would try build {last}, and `@rollback {name}@BUILD` one of {}.",
            older.join(", ")
        ),
    });
    lines.join("\n")
}
