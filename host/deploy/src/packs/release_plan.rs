//! What a release does to a world, for the person who deploys it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use mudhost_content::{
    Unexported,
    entries::{self, EntryId, renames},
    stores::FILED,
};
use mudhost_link::{Registry, Revision};
use mudhost_model::{Content, Node, data::intent::listed, nodes, short};
use mudhost_pack_api::abi::description::{Kind, Purpose};
use mudhost_runtime::Game;

use super::{DeployError, Leniency, Packs, outcome::differences, record};

/// Of each kind of change.
const MOST_LISTED: usize = 50;

#[derive(Default)]
pub struct ReleasePlan {
    packs: Vec<String>,
    migrations: Vec<String>,
    entries: EntryChanges,
    losses: Vec<String>,
    /// The entries that builders have edited, and that nobody has exported.
    edits: Vec<String>,
    /// The packs that the config or `@unload` keeps out.
    off: Vec<String>,
}

#[derive(Default)]
struct EntryChanges {
    added: Vec<String>,
    changed: Vec<String>,
    renamed: Vec<String>,
    removed: Vec<String>,
}

impl Packs {
    /// As [`Packs::deploy`], and says what that has done. It is for a copy of the world, since it
    /// compares every entry of each pack whose data changes.
    pub fn deploy_with_plan(
        &mut self,
        game: &mut Game,
        leniency: Leniency,
    ) -> Result<ReleasePlan, DeployError> {
        let (mut plan, old) = (ReleasePlan::default(), game.registry.clone());
        for (name, found) in self.scan.iter().flat_map(|scan| &scan.packs) {
            if self.is_off(game, name, found) {
                plan.off.push(name.clone());
            } else if found.content.hash != record::load(game, name).content_hash {
                plan.entries.compare(game, name, &found.content);
            }
        }
        let consequences = self.deploy(game, leniency)?;
        plan.packs = compare_packs(&old, &game.registry);
        plan.migrations = consequences.migrations.into_iter().map(|(_, what)| what).collect();
        let losses = consequences.losses.into_iter();
        plan.losses = losses.map(|(pack, what)| format!("{pack}: {what}")).collect();
        let lost: Vec<_> = commands(&old).difference(&commands(&game.registry)).copied().collect();
        plan.losses.extend((!lost.is_empty()).then(|| format!("commands: {}", lost.join(", "))));
        plan.losses.extend(unused_components(game, &old));
        plan.edits =
            Unexported::all(game, game.operator).iter().map(|it| it.id().to_string()).collect();
        Ok(plan)
    }
}

impl ReleasePlan {
    pub fn changes_nothing(&self) -> bool {
        self.packs.is_empty()
    }
}

fn title(revision: &Revision) -> String {
    let build = revision.hash().map_or("data only".into(), |it| format!("build {}", short(it)));
    format!("{} ({build})", revision.manifest.version())
}

fn compare_packs(old: &Registry, new: &Registry) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, after) in new.packs.iter().map(|pack| (pack.name(), &pack.revision)) {
        let line = match old.pack(name).map(|pack| &pack.revision) {
            None => format!("added    {name} {}", title(after)),
            Some(before) if before.identity() == after.identity() => continue,
            Some(before) if before.hash() != after.hash() => {
                format!("swapped  {name} {} -> {}", title(before), title(after))
            }
            Some(before) if title(before) != title(after) => {
                format!("changed  {name} {} -> {}", title(before), title(after))
            }
            Some(before) if before.content_hash == after.content_hash => {
                format!("changed  the manifest of {name}")
            }
            Some(_) => format!("changed  the data of {name}"),
        };
        lines.push(line);
        lines.extend(differences(name, old, new).iter().map(|it| format!("           {it}")));
    }
    for pack in old.packs.iter().filter(|pack| new.pack(pack.name()).is_none()) {
        let (name, title) = (pack.name(), title(&pack.revision));
        lines.push(format!("removed  {name} {title}; its data stays until `@purge {name}`"));
    }
    let [before, after] = [old, new].map(|it| &it.catalogue.locales.files);
    let differing = after
        .iter()
        .filter(|it| !before.contains(it))
        .chain(before.iter().filter(|it| !after.contains(it)));
    let reworded: BTreeSet<_> = differing.map(|file| &file.pack).collect();
    lines.extend(reworded.iter().map(|pack| format!("changed  the messages of {pack}")));
    let warnings = new.warnings.iter().filter(|it| !old.warnings.contains(it));
    lines.extend(warnings.map(|it| format!("warning  {it}")));
    lines
}

fn commands(registry: &Registry) -> BTreeSet<&str> {
    let callbacks = registry.packs.iter().flat_map(|it| &it.revision.description().callbacks);
    callbacks.filter(|it| matches!(it.purpose, Purpose::Command)).map(|it| &*it.name).collect()
}

/// What characters have of the packs that have been removed.
fn unused_components(game: &Game, old: &Registry) -> Vec<String> {
    let is_removed = |pack: &str| old.pack(pack).is_some() && game.registry.pack(pack).is_none();
    let types = old.types.iter().filter(|ty| ty.kind == Kind::Component && is_removed(ty.owner()));
    let lines = types.filter_map(|ty| {
        let is_character = |&entity: &_| game.world.get(game.stores.account, entity).is_some();
        let who = match game.world.entities_with(ty.store).filter(is_character).count() {
            0 => return None,
            1 => "1 character has".into(),
            count => format!("{count} characters have"),
        };
        Some(format!("the use of {}, which {who}", ty.name))
    });
    lines.collect()
}

impl EntryChanges {
    fn compare(&mut self, game: &Game, pack: &str, content: &Content) {
        let records = game.keys(FILED.of(game), &format!("{pack}:"));
        let ids = records.iter().filter_map(|record| EntryId::from_record(record.as_bytes()));
        let filed =
            |id: EntryId| Some((listed(&id.section, &id.name), entries::filed(game, &id)?.1));
        let old: BTreeMap<_, _> = ids.filter_map(filed).collect();
        let mut new = BTreeMap::<_, Node>::new();
        for file in &content.files {
            new.extend(file.entries.iter().map(|it| (it.name.clone(), it.unpack().node)));
            new.extend(file.trees.iter().map(|it| (listed("tree", &it.name), it.node.clone())));
        }
        let renamed: BTreeMap<_, _> = renames::due(game, pack, content).into_iter().collect();
        self.renamed.extend(renamed.iter().map(|(from, to)| format!("{pack}:{from} to {to}")));
        self.note(pack, &renamed, old, new, |old, new| nodes::same(Some(old), Some(new)));
        let [old, new] = [entries::declared(game, pack), content.declared(pack)].map(|declared| {
            declared.components.into_iter().map(|it| (listed("component", &it.name), it)).collect()
        });
        self.note(pack, &renamed, old, new, |old, new| old.record == new.record);
    }

    fn note<Old, New>(
        &mut self,
        pack: &str,
        renamed: &BTreeMap<String, String>,
        old: BTreeMap<String, Old>,
        mut new: BTreeMap<String, New>,
        is_same: impl Fn(&Old, &New) -> bool,
    ) {
        for (name, before) in &old {
            let name = renamed.get(name).unwrap_or(name);
            match new.remove(name) {
                Some(after) if is_same(before, &after) => {}
                Some(_) => self.changed.push(format!("{pack}:{name}")),
                None => self.removed.push(format!("{pack}:{name}")),
            }
        }
        self.added.extend(new.keys().map(|name| format!("{pack}:{name}")));
    }
}

/// A line such as `added 2: a, b`, unless there are none.
pub fn counted(verb: &str, items: &[String]) -> Option<String> {
    let (shown, rest) = items.split_at(items.len().min(MOST_LISTED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!items.is_empty()).then(|| format!("{verb:8} {}: {}{more}", items.len(), shown.join(", ")))
}

impl fmt::Display for ReleasePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EntryChanges { added, changed, renamed, removed } = &self.entries;
        let entries =
            [("added", added), ("changed", changed), ("renamed", renamed), ("removed", removed)];
        let entries = entries.iter().filter_map(|(verb, items)| counted(verb, items)).collect();
        let sections = [
            ("Packs", &self.packs),
            ("Packs that stay disabled or unloaded", &self.off),
            ("Migrations", &self.migrations),
            ("Entries", &entries),
            (
                "Builders' edits that are not exported",
                &Vec::from_iter(counted("kept", &self.edits)),
            ),
        ];
        for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(f, "{heading}:\n  {}", lines.join("\n  "))?;
        }
        match self.losses.is_empty() {
            true => write!(f, "Players would lose nothing."),
            false => write!(f, "Players would lose:\n  {}", self.losses.join("\n  ")),
        }
    }
}
