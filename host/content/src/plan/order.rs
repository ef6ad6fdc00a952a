//! The order in which entries are written.

use foldhash::{HashMap, HashSet};
use mudhost_model::data::Sort;

use super::overlay::{Found, Overlay};
use crate::statements::BASES;

const MAX_INHERITANCE_DEPTH: usize = 64;

/// The places among `entries` of worlds, then of templates with each after its bases, and then of
/// entities. A template whose inheritance is a cycle is left out.
pub(super) fn in_order<'c>(
    pack: &str,
    overlay: &Overlay<'c>,
    entries: &[Found<'c>],
    errors: &mut Vec<String>,
) -> Vec<usize> {
    let (own, name) = (format!("{pack}:"), |it: &Found<'c>| it.entry.name.as_str());
    // The way from one template that is written to another may lead through some that are not.
    let bases = |heir: Found<'c>| {
        let lists: Vec<_> = BASES.iter().filter_map(|list| heir.entry.get(list)).collect();
        let keys = lists.iter().flat_map(|list| list.items()).filter_map(|key| key.as_str());
        let found = keys.filter_map(|key| overlay.first(key.strip_prefix(&own).unwrap_or(key)));
        Vec::from_iter(found.filter(|it| it.entry.sort == Sort::Template)).into_iter()
    };
    let (entities, mut roots): (Vec<_>, Vec<_>) =
        (0..entries.len()).partition(|&at| entries[at].entry.sort == Sort::Entity);
    roots.sort_by_key(|&at| entries[at].entry.sort);
    let places: HashMap<_, _> = roots.iter().map(|&at| (name(&entries[at]), at)).collect();
    let (mut order, mut done) = (Vec::new(), HashSet::default());
    for root in roots.into_iter().map(|at| entries[at]) {
        let mut path = vec![root];
        while let Some(&last) = path.last().filter(|_| !done.contains(name(&root))) {
            match bases(last).find(|base| !done.contains(name(base))) {
                Some(base)
                    if let Some(start) = path.iter().position(|it| name(it) == name(&base)) =>
                {
                    let names: Vec<_> = path[start..].iter().chain([&base]).map(name).collect();
                    let (place, names) = (last.place(), names.join(" -> "));
                    errors.push(format!("{place}: the inheritance is a cycle: {names}"));
                }
                Some(base) if path.len() < MAX_INHERITANCE_DEPTH => {
                    path.push(base);
                    continue;
                }
                Some(_) => errors.push(format!(
                    "{}: inheritance can be {MAX_INHERITANCE_DEPTH} deep",
                    root.place()
                )),
                None => order.extend(places.get(name(&last))),
            }
            done.insert(name(&last));
            path.pop();
        }
    }
    order.extend(entities);
    order
}
