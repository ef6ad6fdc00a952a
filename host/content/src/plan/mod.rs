//! Finds what has changed in a pack's data, and reads and checks that without a world, on any
//! thread.

mod basis;
mod differences;
mod doubts;
mod order;
mod overlay;

use std::collections::{BTreeSet, HashMap};

use mudhost_link::{Registry, RunningPack};
use mudhost_model::{Content, data::Sort, map_in_parallel};

pub use basis::Basis;
use differences::Differences;
pub(crate) use doubts::{Doubts, MAX_ERRORS_SHOWN};
use overlay::{Edited, Found, Overlay};

use crate::{
    entries::{EntryId, Merged},
    statements::Unresolved,
};

const ENTRIES_AT_ONCE: usize = 256;

/// What is to be written: the entries that have changed, and those that name a key or a type that
/// has. Whatever depends on the world is found when it is written: whether another pack's key means
/// an entity, and whether an entity is complete with all that it inherits.
pub struct Plan {
    pub basis: Basis,
    /// As the files have them.
    pub entries: Vec<Planned>,
    /// In the order of writing, each with its place among the entries.
    pub writes: Vec<(usize, Unresolved)>,
    /// The names that have ceased to be defined.
    pub gone: BTreeSet<String>,
    /// Those about more than one entry, or about a file that does not parse.
    pub errors: Vec<String>,
    /// Whether it has every entry, changed or not.
    pub is_whole: bool,
    /// The short names of the types that have come, changed or gone.
    pub(crate) types: BTreeSet<String>,
    /// The new record of each entry or tree, or `None` for one that has gone.
    pub(crate) filed: Vec<(EntryId, Option<Vec<u8>>)>,
    pub(crate) merged: Vec<Merged>,
    /// The record of the pack's components and trees.
    pub(crate) declared: Vec<u8>,
    pub(crate) doubts: Doubts,
    edited: Edited,
}

pub struct Planned {
    pub sort: Sort,
    pub name: String,
    pub path: String,
    pub line: usize,
}

impl Planned {
    fn of(Found { path, entry, .. }: Found) -> Self {
        Self { sort: entry.sort, name: entry.name.clone(), path: path.into(), line: entry.line }
    }
}

impl Plan {
    /// Any entry of the pack, whether or not it is to be written.
    pub(crate) fn entry(&self, name: &str) -> Option<Planned> {
        Overlay { content: &self.basis.content, edited: &self.edited }.first(name).map(Planned::of)
    }
}

/// `running` is the registry that `registry` is to replace.
pub fn plan(running: &Registry, registry: &Registry, pack: &RunningPack, basis: Basis) -> Plan {
    let types = registry.changed_type_names(running, pack);
    let (applied, content) = (basis.applied.clone(), basis.content.clone());
    let mut plan = Plan {
        basis,
        entries: Vec::new(),
        writes: Vec::new(),
        gone: BTreeSet::new(),
        errors: content.files.iter().flat_map(|file| file.errors.clone()).collect(),
        is_whole: types.is_none(),
        types: types.unwrap_or_default(),
        filed: Vec::new(),
        merged: Vec::new(),
        declared: Vec::new(),
        doubts: Doubts::default(),
        edited: Edited::new(),
    };
    // What a file that does not parse defines would be reported as missing everywhere else.
    if !plan.errors.is_empty() {
        return plan;
    }
    plan.errors = [content.contradictions(), twin_components(&content)].concat();
    plan.declared = postcard::to_stdvec(&content.declared(pack.name())).expect("it is plain data");
    let Differences { filed, mut changed } = Differences::between(pack.name(), &applied, &content);
    let (edited, merged) = overlay::merge_edits(&content, &plan.basis.edits);
    let overlay = Overlay { content: &content, edited: &edited };
    plan.gone =
        changed.iter().filter(|it| overlay.first(it).is_none()).map(|&it| it.into()).collect();
    if plan.is_whole {
        changed.extend(overlay.names());
    } else {
        changed.extend(disturbed(&plan, registry, pack, &overlay));
    }
    let entries = first_definitions(&overlay, changed, &mut plan.errors);
    let order = order::in_order(pack.name(), &overlay, &entries, &mut plan.errors);
    let read = |&at: &usize| (at, Unresolved::read(registry, pack, &entries[at].entry.unpack()));
    plan.writes = map_in_parallel(&order, ENTRIES_AT_ONCE, read);
    plan.doubts = Doubts::of(pack, &overlay, &plan.writes);
    plan.entries = entries.into_iter().map(Planned::of).collect();
    Plan { filed, merged, edited, ..plan }
}

/// The names of the entries that name a key or a type whose meaning has changed.
fn disturbed<'c>(
    plan: &Plan,
    registry: &Registry,
    pack: &RunningPack,
    overlay: &Overlay<'c>,
) -> BTreeSet<&'c str> {
    let gone: BTreeSet<_> = plan.gone.iter().map(|name| pack.full_key(name)).collect();
    let words = || gone.iter().chain(&plan.basis.keys).chain(&plan.types);
    let in_files = words().flat_map(|word| overlay.content.mentioning(word));
    let mut names: BTreeSet<_> =
        in_files.map(|it| overlay.content.at(it).1.name.as_str()).collect();
    names.extend(words().take(1).flat_map(|_| overlay.edited.keys().map(String::as_str)));
    let is_changed_type = |name: &str| plan.types.contains(name.rsplit(':').next().unwrap_or(name));
    let is_changed_key = |key: String| gone.contains(&key) || plan.basis.keys.contains(&key);
    names.retain(|name| {
        overlay.first(name).map(|it| it.entry.unpack()).is_some_and(|entry| {
            entry.node.entries().iter().any(|(member, _)| is_changed_type(member))
                || Unresolved::read(registry, pack, &entry)
                    .keys()
                    .any(|it| is_changed_key(pack.full_key(it)))
        })
    });
    names
}

/// As the files have them. Any further definition of a name is an error.
fn first_definitions<'c>(
    overlay: &Overlay<'c>,
    names: BTreeSet<&str>,
    errors: &mut Vec<String>,
) -> Vec<Found<'c>> {
    let mut entries = Vec::new();
    for name in names {
        let [first, twins @ ..] = &overlay.named(name)[..] else { continue };
        errors.extend(twins.iter().map(|twin| {
            format!("{}: the key `{name}` is already defined at {}", twin.place(), first.place())
        }));
        entries.push(*first);
    }
    entries.sort_by_cached_key(Found::rank);
    entries
}

fn twin_components(content: &Content) -> Vec<String> {
    let (mut places, mut errors) = (HashMap::new(), Vec::new());
    for file in &content.files {
        for (line, component) in &file.components {
            let (name, place) = (&component.name, format!("{}:{line}", file.path));
            let first = places.insert(name, place.clone());
            errors.extend(first.map(|first| {
                format!("{place}: the component `{name}` is already declared at {first}")
            }));
        }
    }
    errors
}
