//! What to tell an author to write, in the language that the pack is written in.

use heck::ToSnakeCase;
use mudhost_model::type_names;
use mudhost_pack_api::abi::description::TypeDeclaration;
use mudhost_schema::{Difference, Record, Schema};

use super::{Revision, types::registration};

#[derive(Clone, Copy)]
pub enum Advice {
    Rust,
    Luau,
}

impl Advice {
    /// A pack of data alone has code's types only if it has had scripts.
    pub fn of(revision: &Revision) -> Self {
        if revision.library.is_none() || revision.has_scripts() { Self::Luau } else { Self::Rust }
    }

    pub fn retire(self, name: &str) -> String {
        match self {
            Self::Rust => format!("`pack.retire(\"{name}\");`"),
            Self::Luau => format!("`pack.retire(\"{name}\")`"),
        }
    }

    /// The rest of a sentence such as "Mark it".
    pub fn name_handler(self, name: &str) -> String {
        match self {
            Self::Rust => format!("`.named(\"{name}\")`"),
            Self::Luau => format!("with the option `name = \"{name}\"`"),
        }
    }

    pub(crate) fn keep_type_name(self, name: &str) -> String {
        match self {
            Self::Rust => format!("mark it #[data(name = \"{name}\")]"),
            Self::Luau => "give it back its name".into(),
        }
    }

    pub(crate) fn raise_version(self, version: u32) -> String {
        match self {
            Self::Rust => format!("Mark it #[data(version = {version})]"),
            Self::Luau => format!("Give it the option `version = {version}`"),
        }
    }

    /// `method` is `migrate` or `migrate_back`.
    pub(crate) fn step(self, method: &str, ty: &str, version: u32) -> String {
        match self {
            Self::Rust => format!("`.{method}({version}, ...)`"),
            Self::Luau => format!("`pack.{method}(\"{ty}\", {version}, ...)`"),
        }
    }

    /// The definition of a type's earlier version.
    pub(crate) fn shape(self, old: &Record, version: u32, successor: &Record) -> String {
        match self {
            Self::Rust => old.to_rust(&format!("V{version}"), successor),
            Self::Luau => luau_fields(old),
        }
    }

    /// A step from `old`, for the author to fill in. In Rust it makes a `result`.
    pub(crate) fn migration(
        self,
        (old, version): (&Record, u32),
        new: &TypeDeclaration,
        result: &str,
    ) -> String {
        let (name, shape) = (&old.name, self.shape(old, version, &new.record));
        let value = if new.record.as_enum().is_some() { "::..." } else { " { ... }" };
        match self {
            Self::Rust => format!(
                "{shape}\n{}.migrate({version}, |old: {name}V{version}, _| Ok({result}{value}));",
                registration(new)
            ),
            Self::Luau => format!(
                "pack.migrate(\"{name}\", {version}, {shape}, function(world, old)\n    return {{ ... }}\nend)"
            ),
        }
    }

    pub(crate) fn difference(self, difference: &Difference) -> String {
        match (self, difference) {
            (Self::Rust, _) => difference.to_string(),
            (_, Difference::Added(new)) => {
                let hint = " (has no default; with one it needs no migration)";
                let hint = if new.default.is_some() { "" } else { hint };
                format!("+ {} = {}{hint}", new.name, luau_type(&new.schema))
            }
            (_, Difference::Removed(old)) => format!("- {} = {}", old.name, luau_type(&old.schema)),
            (_, Difference::Changed { old, new }) => {
                format!(
                    "~ {} = {} is now {}",
                    old.name,
                    luau_type(&old.schema),
                    luau_type(&new.schema)
                )
            }
        }
    }

    /// A line for each.
    pub(crate) fn differences(self, differences: &[Difference]) -> String {
        differences.iter().map(|it| format!("  {}\n", self.difference(it))).collect()
    }
}

fn luau_fields(record: &Record) -> String {
    let fields = record.fields.iter().map(|it| format!("{} = {}", it.name, luau_type(&it.schema)));
    match fields.collect::<Vec<_>>().join(", ") {
        fields if fields.is_empty() => "{}".into(),
        fields => format!("{{ {fields} }}"),
    }
}

fn luau_type(schema: &Schema) -> String {
    match schema {
        Schema::Struct(record) => format!("{{ fields = {} }}", luau_fields(record)),
        Schema::List(item) if let Schema::Struct(record) = &**item => {
            format!("{{ list_of = {} }}", luau_fields(record))
        }
        Schema::Enum { variants, .. } => {
            let choices = variants.iter().map(|it| format!("\"{}\"", it.name.to_snake_case()));
            format!("{{ choices = {{ {} }} }}", choices.collect::<Vec<_>>().join(", "))
        }
        other => format!("\"{}\"", type_names::name(other)),
    }
}
