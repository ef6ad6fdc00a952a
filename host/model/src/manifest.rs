//! A pack's manifest: its name, version and dependencies.

use std::{collections::BTreeMap, fmt};

use semver::{Version, VersionReq};
use serde::{Deserialize, de};
use toml::Spanned;

use super::SourceFile;

/// Names that the config's `[packs]` table or the host's own types already use.
const RESERVED: [&str; 7] =
    ["host", "world", "tag", "disabled", "probation-seconds", "keep-builds", "auto-reload"];

#[derive(Clone, Debug)]
pub struct Manifest {
    pub source: SourceFile,
    pub name: Spanned<String>,
    pub version: Spanned<Version>,
    pub display_name: Option<String>,
    pub description: Option<String>,
    pub author: Option<String>,
    pub dependencies: Vec<Dependency>,
    /// Only the file in `manifests/` can turn a pack off, and not a library's copy of it.
    pub disabled: bool,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub versions: VersionReq,
    pub optional: bool,
    /// Where the manifest names it.
    pub offset: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Spanned<String>,
    version: Spanned<String>,
    display_name: Option<String>,
    description: Option<String>,
    author: Option<String>,
    #[serde(default)]
    disabled: bool,
    #[serde(default)]
    dependencies: BTreeMap<Spanned<String>, Requirement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
struct Requirement {
    version: Option<String>,
    #[serde(default)]
    optional: bool,
}

// By hand because an untagged enum's errors would not say what is wrong.
impl<'de> Deserialize<'de> for Requirement {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = Requirement;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(r#"a range such as "^1.2", or { version = "^1.2", optional = true }"#)
            }

            fn visit_str<E>(self, range: &str) -> Result<Requirement, E> {
                Ok(Requirement { version: Some(range.into()), optional: false })
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Requirement, M::Error> {
                Requirement::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

pub fn is_pack_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-'))
        && !RESERVED.contains(&name)
}

/// Says what is wrong with a name for a new pack.
pub fn check_pack_name(name: &str) -> Result<(), String> {
    let plain = name.to_lowercase().replace(['_', ' '], "-");
    Err(if is_pack_name(name) {
        return Ok(());
    } else if is_pack_name(&plain) {
        format!("names have lower-case letters, digits and hyphens; try `{plain}`")
    } else if RESERVED.contains(&name) {
        "mudhost uses that name itself; choose another".into()
    } else {
        "use up to 64 lower-case letters, digits and hyphens, starting with a letter".into()
    })
}

impl Manifest {
    /// Underscores in names count as hyphens, as they do for cargo.
    pub fn parse(source: SourceFile) -> Result<Self, String> {
        let written: Written = toml::from_str(&source.text).map_err(|e| source.toml_error(&e))?;
        let pack_name = |name: &Spanned<String>| {
            let plain = name.get_ref().replace('_', "-");
            let problem = format!(
                "{:?} cannot name a pack: use up to 64 lower-case letters, digits and hyphens, \
                 starting with a letter, and none of {}",
                name.get_ref(),
                RESERVED.join(", ")
            );
            is_pack_name(&plain)
                .then_some(plain)
                .ok_or_else(|| source.error_at(name.span().start, problem))
        };
        let name = Spanned::new(written.name.span(), pack_name(&written.name)?);
        let version = Version::parse(written.version.get_ref()).map_err(|error| {
            let problem = format!("the version must look like \"1.0.0\": {error}");
            source.error_at(written.version.span().start, problem)
        })?;
        let mut dependencies = Vec::new();
        for (written_name, requirement) in &written.dependencies {
            let (name, offset) = (pack_name(written_name)?, written_name.span().start);
            let versions = VersionReq::parse(requirement.version.as_deref().unwrap_or("*"));
            let versions = versions.map_err(|error| {
                source.error_at(
                    offset,
                    format!("the range of `{name}` must look like \"^1.2\": {error}"),
                )
            })?;
            dependencies.push(Dependency {
                name,
                versions,
                optional: requirement.optional,
                offset,
            });
        }
        let Written { display_name, description, author, disabled, .. } = written;
        let version = Spanned::new(written.version.span(), version);
        Ok(Self {
            source,
            name,
            version,
            display_name,
            description,
            author,
            dependencies,
            disabled,
        })
    }

    /// How to turn on a pack that its manifest disables.
    pub fn how_to_enable(pack: &str) -> String {
        format!("delete the line `disabled = true` from manifests/{pack}.toml to turn it on")
    }

    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    pub fn version(&self) -> &Version {
        self.version.get_ref()
    }
}
