//! Reads and checks a pack's data without a world, on any thread.

use std::collections::{BTreeMap, HashMap, HashSet};

use mudhost_link::{Registry, RunningPack};
use mudhost_model::{
    Content,
    data::{Entry, Sort},
};

use crate::{
    entries::EntryId,
    statements::{self, Unresolved},
};

const MAX_INHERITANCE_DEPTH: usize = 64;

/// Each key's place among the entries.
pub type Defined<'c> = HashMap<&'c str, usize>;
/// The entries that edits in the game have changed or added, each with its place, or deleted.
pub type Edited = BTreeMap<EntryId, Option<(String, Entry)>>;

/// What is to be written. Whatever depends on the world is found when it is: whether a key means an
/// entity, and whether an entity is complete with all that it inherits.
pub struct Plan<'c> {
    /// As the files have them.
    pub entries: Vec<Planned<'c>>,
    pub defined: Defined<'c>,
    /// In the order of writing, each with its place among the entries.
    pub writes: Vec<(usize, Unresolved<'c>)>,
    /// Those about more than one entry.
    pub errors: Vec<String>,
}

pub struct Planned<'c> {
    pub entry: &'c Entry,
    pub path: &'c str,
}

impl Planned<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.path, self.entry.node.line)
    }
}

pub fn plan<'c>(
    registry: &'c Registry,
    pack: &RunningPack,
    content: &'c Content,
    edited: &'c Edited,
) -> Plan<'c> {
    let (mut entries, mut defined, mut errors) =
        (Vec::<Planned>::new(), Defined::new(), twin_components(content));
    for planned in with_edits(pack, content, edited) {
        let name = planned.entry.name.as_str();
        if let Some(&first) = defined.get(name) {
            errors.push(format!(
                "{}: the key `{name}` is already defined at {}",
                planned.place(),
                entries[first].place()
            ));
        } else {
            defined.insert(name, entries.len());
            entries.push(planned);
        }
    }
    let order = in_order(pack, &entries, &defined, &mut errors).into_iter();
    let writes = order
        .map(|index| (index, Unresolved::read(registry, pack, entries[index].entry)))
        .collect();
    Plan { entries, defined, writes, errors }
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

/// The files' entries as they have been edited, and then those that only the game has.
fn with_edits<'c>(
    pack: &RunningPack,
    content: &'c Content,
    edited: &'c Edited,
) -> Vec<Planned<'c>> {
    let as_edited = |live: &'c Option<(String, Entry)>| {
        live.as_ref().map(|(path, entry)| Planned { entry, path })
    };
    let (mut all, mut in_files) = (Vec::new(), HashSet::new());
    for file in &content.files {
        for entry in &file.entries {
            let id = (!edited.is_empty()).then(|| EntryId::of_entry(pack.name(), entry));
            match id.and_then(|id| edited.get_key_value(&id)) {
                Some((id, live)) => {
                    in_files.insert(id);
                    all.extend(as_edited(live));
                }
                None => all.push(Planned { entry, path: &file.path }),
            }
        }
    }
    all.extend(
        edited
            .iter()
            .filter(|(id, _)| !in_files.contains(id))
            .filter_map(|(_, live)| as_edited(live)),
    );
    all
}

/// Worlds, then templates with each after its bases, and then entities. A template whose
/// inheritance is a cycle is left out.
fn in_order(
    pack: &RunningPack,
    entries: &[Planned],
    defined: &Defined,
    errors: &mut Vec<String>,
) -> Vec<usize> {
    let own = format!("{}:", pack.name());
    let bases = |index: usize| -> Vec<usize> {
        let lists = statements::BASES.iter().filter_map(|list| entries[index].entry.node.get(list));
        let keys = lists.flat_map(|list| list.items()).filter_map(|key| key.as_str());
        keys.filter_map(|key| defined.get(key.strip_prefix(&own).unwrap_or(key)).copied())
            .filter(|&it| entries[it].entry.sort == Sort::Template)
            .collect()
    };
    let mut roots: Vec<_> = (0..entries.len()).collect();
    roots.sort_by_key(|&index| entries[index].entry.sort);
    let (mut order, mut done) = (Vec::new(), vec![false; entries.len()]);
    for root in roots {
        let mut path = vec![root];
        while let Some(&last) = path.last().filter(|_| !done[root]) {
            match bases(last).into_iter().find(|&base| !done[base]) {
                Some(base) if !path.contains(&base) && path.len() < MAX_INHERITANCE_DEPTH => {
                    path.push(base);
                    continue;
                }
                Some(base) if let Some(start) = path.iter().position(|&it| it == base) => {
                    let names: Vec<_> = path[start..]
                        .iter()
                        .chain([&base])
                        .map(|&it| entries[it].entry.name.as_str())
                        .collect();
                    errors.push(format!(
                        "{}: the inheritance is a cycle: {}",
                        entries[last].place(),
                        names.join(" -> ")
                    ));
                }
                Some(_) => errors.push(format!(
                    "{}: inheritance can be {MAX_INHERITANCE_DEPTH} deep",
                    entries[root].place()
                )),
                None => order.push(last),
            }
            done[last] = true;
            path.pop();
        }
    }
    order
}
