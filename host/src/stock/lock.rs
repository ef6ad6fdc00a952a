//! `Cargo.lock`, as a set of packages. Cargo mends the edges between them by itself.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Deserialize, Serialize)]
pub struct Lock {
    #[serde(flatten)]
    rest: toml::Table,
    #[serde(default)]
    package: Vec<Package>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Package {
    name: String,
    version: Version,
    #[serde(flatten)]
    rest: toml::Table,
    /// Each a name, and then a version if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<String>,
}

/// A build holds one version of each: a name, and the numbers that compatible versions share.
type Series<'a> = (&'a str, u64, u64);

impl Lock {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        toml::from_slice(bytes)
            .map_err(|error| format!("cannot read Cargo.lock: {}", error.message()).into())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.package.iter().map(|package| package.name.as_str())
    }

    /// These packages, and all that they depend on.
    pub fn reached_from(&self, mut names: Vec<String>) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        while let Some(name) = names.pop() {
            if reached.insert(name.clone()) {
                let needs = self.package.iter().filter(|it| it.name == name);
                let needs = needs.flat_map(|package| &package.dependencies);
                names.extend(needs.filter_map(|it| it.split(' ').next()).map(String::from));
            }
        }
        reached
    }

    /// Every package of either side. Where both have changed a version, the higher wins.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Result<String> {
        let (base, mut merged) = (base.by_series(), theirs.by_series());
        for (series, own) in ours.by_series() {
            let old = base.get(&series).map(|package| &package.version);
            let prefers_own = merged.get(&series).is_none_or(|new| {
                old != Some(&own.version)
                    && (old == Some(&new.version) || own.version > new.version)
            });
            if prefers_own {
                merged.insert(series, own);
            }
        }
        let package = merged.into_values().cloned().collect();
        Ok(toml::to_string(&Self { rest: theirs.rest.clone(), package })?)
    }

    fn by_series(&self) -> BTreeMap<Series<'_>, &Package> {
        (self.package.iter())
            .map(|package| {
                let Version { major, minor, .. } = package.version;
                ((package.name.as_str(), major, if major == 0 { minor } else { 0 }), package)
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(packages: &str) -> Lock {
        let table = |(name, version)| format!("[[package]]\nname='{name}'\nversion='{version}'\n");
        let tables: String =
            packages.split(' ').filter_map(|it| it.split_once('@')).map(table).collect();
        Lock::parse(format!("version = 4\n{tables}").as_bytes()).unwrap()
    }

    #[test]
    fn a_merge_keeps_each_sides_changes() {
        let base = lock("both@1.0.0 pinned@1.5.0 stock@1.0.0");
        let ours = lock("both@1.3.0 mine@0.1.0 pinned@1.4.0 stock@1.0.0");
        let theirs = lock("both@1.2.0 mine@0.2.0 pinned@1.5.0 stock@1.1.0");
        let expected = lock("both@1.3.0 mine@0.1.0 mine@0.2.0 pinned@1.4.0 stock@1.1.0");
        assert_eq!(
            Lock::merge(&base, &ours, &theirs).unwrap(),
            toml::to_string(&expected).unwrap()
        );
    }
}
