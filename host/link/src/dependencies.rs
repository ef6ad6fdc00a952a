//! Load order: every pack after its dependencies, and otherwise by name.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Problem, Revision, order};

/// A revision, and the names of the packs that it can reach.
type Placed = (Arc<Revision>, BTreeSet<String>);

pub fn sort(mut revisions: Vec<Arc<Revision>>) -> Result<Vec<Placed>, Problem> {
    revisions.sort_by(|a, b| a.name().cmp(b.name()));
    let position = |name: &str| revisions.binary_search_by(|other| other.name().cmp(name)).ok();
    let mut edges = Vec::new();
    for (index, revision) in revisions.iter().enumerate() {
        for dependency in &revision.manifest.dependencies {
            let (name, needed, versions) =
                (revision.name(), &dependency.name, &dependency.versions);
            let found =
                match position(needed).map(|other| (other, revisions[other].manifest.version())) {
                    Some((other, version)) if versions.matches(version) => {
                        edges.push((other, index));
                        continue;
                    }
                    Some((_, version)) => format!("but its version is {version}"),
                    None if dependency.optional => continue,
                    None => "which is missing or not running".into(),
                };
            let message = format!("{name} needs {needed} {versions}, {found}");
            return Err(Problem::between(
                name,
                needed,
                revision.manifest.source.error_at(dependency.offset, message),
            ));
        }
    }
    let sorted = order::sort(revisions.len(), &edges).map_err(|mut cycle| {
        // The path is shown from its first name, and ends there.
        let first = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or(0);
        cycle.rotate_left(first + 1);
        describe_cycle(&cycle.into_iter().rev().map(|index| &*revisions[index]).collect::<Vec<_>>())
    })?;
    let mut reaches = BTreeMap::<&str, BTreeSet<String>>::new();
    let with_reach = |index: usize| {
        let revision = &revisions[index];
        let mut reach = BTreeSet::from(["host".to_string(), revision.name().into()]);
        for dependency in &revision.manifest.dependencies {
            reach.insert(dependency.name.clone());
            reach.extend(reaches.get(dependency.name.as_str()).into_iter().flatten().cloned());
        }
        reaches.insert(revision.name(), reach.clone());
        (revision.clone(), reach)
    };
    Ok(sorted.into_iter().map(with_reach).collect())
}

/// Each pack of `cycle` depends on the next, and the last on the first.
fn describe_cycle(cycle: &[&Revision]) -> Problem {
    let (mut path, mut places) = (cycle[0].name().to_string(), Vec::new());
    for (pack, next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
        for dependency in pack.manifest.dependencies.iter().filter(|d| d.name == next.name()) {
            let optional = if dependency.optional { " (optional)" } else { "" };
            path += &format!(" -> {}{optional}", next.name());
            places.push(
                pack.manifest
                    .source
                    .error_at(dependency.offset, format!("depends on {}", next.name())),
            );
        }
    }
    Problem {
        involved: cycle.iter().map(|pack| pack.name().into()).collect(),
        message: format!("the dependencies form a cycle: {path}\n{}", places.join("\n")),
        is_wait: false,
    }
}
