//! Works out how stored rows get into the shape that a build declares, or why they cannot.

use std::{collections::BTreeSet, sync::Arc};

use mudhost_model::DATA_VERSION;
use mudhost_pack_api::abi::description::{Claim, Kind, Purpose, TypeDeclaration};
use mudhost_schema::{Difference, Field, Projection, Record, Schema};
use mudhost_world::Layout;
use serde::{Deserialize, Serialize};

use super::{
    Advice, LiveType, Revision, Stored,
    types::{kind_name, layout},
};

/// What the world remembers of a type, so that it can hold rows without their pack.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredType {
    pub version: u32,
    pub kind: Kind,
    pub record: Record,
    /// Which of the fields the owner's latest build has. The others came with a newer build.
    visible: BTreeSet<String>,
    /// The sets of fields that builds have had at this version. Going back to one of them is
    /// not a removal.
    known: BTreeSet<BTreeSet<String>>,
    /// The owner was rolled back to before it had this type.
    dormant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// By the build that is leaving.
    Back,
    /// No rows are stored, and none could be carried over.
    Afresh,
    /// By field names alone.
    InPlace,
    Forward,
    /// Forward, and then the rows are deleted.
    Retire,
}

pub struct Conversion {
    pub pack: String,
    pub ty: String,
    pub kind: Kind,
    pub direction: Direction,
    pub layout: Layout,
    /// Each migration's place in its pack, after the projection into its old shape.
    pub steps: Vec<(Option<Projection>, u32)>,
    /// Into the stored shape.
    pub finish: Option<Projection>,
    /// The names of the fields as they were stored.
    pub old_fields: Vec<String>,
    /// For [`Direction::Afresh`]: why the swap is refused if a row has come after all.
    pub obstacle: String,
}

impl Conversion {
    fn new(
        revision: &Revision,
        ty: &str,
        kind: &Kind,
        direction: Direction,
        layout: Layout,
    ) -> Self {
        let (pack, ty, kind) = (revision.name().into(), ty.into(), kind.clone());
        let (steps, old_fields, obstacle) = Default::default();
        Self { pack, ty, kind, direction, layout, steps, finish: None, old_fields, obstacle }
    }

    /// Whether rows from before it, as in the journal, would be misread after it.
    pub fn changes_form(&self) -> bool {
        self.direction != Direction::InPlace || self.finish.is_some()
    }
}

fn names(record: &Record) -> BTreeSet<String> {
    record.fields.iter().map(|field| field.name.clone()).collect()
}

/// Records an owned type. Returns its stored shape, and the work for its rows if there is any.
pub(crate) fn plan(
    stored: &mut Stored,
    running: Option<&Revision>,
    revision: &Revision,
    new: &TypeDeclaration,
) -> Result<(Record, Option<Conversion>), String> {
    let name = new.full_name();
    let (is_known, store) = (stored.types.keys().any(|it| it == name), stored.store(&name));
    let rows = store.map_or(0, |store| store.rows);
    let (record, obstacle) = match plan_carrying_over(stored, running, revision, new) {
        // An earlier type of this name has left its store, and perhaps rows in the journal.
        Ok((record, _)) if !is_known && store.is_some() && rows == 0 && has_rows(&new.kind) => {
            (record, format!("`{name}` has rows of an unknown shape"))
        }
        Err(obstacle) if is_known && rows == 0 => {
            stored.types.remove(&name);
            (plan_carrying_over(stored, running, revision, new)?.0, obstacle)
        }
        Err(obstacle) if is_known => {
            return Err(format!(
                "{obstacle}\nThe world holds {rows} of it, with those that data files give. With none, it \
                 could change freely."
            ));
        }
        planned => return planned,
    };
    let layout = layout(&new.kind, &record);
    let conversion = Conversion::new(revision, &name, &new.kind, Direction::Afresh, layout);
    Ok((record, Some(Conversion { obstacle, ..conversion })))
}

/// The other kinds may change freely.
fn has_rows(kind: &Kind) -> bool {
    !matches!(kind, Kind::Function { .. } | Kind::Settings | Kind::Signal { .. })
}

/// As [`plan`], as if there were rows. After an error nothing has been recorded.
fn plan_carrying_over(
    stored: &mut Stored,
    running: Option<&Revision>,
    revision: &Revision,
    new: &TypeDeclaration,
) -> Result<(Record, Option<Conversion>), String> {
    let (name, advice) = (new.full_name(), Advice::of(revision));
    let old: Option<StoredType> = stored.types.load(&name);
    let mut now = StoredType::new(new);
    let mut conversion =
        Conversion::new(revision, &name, &new.kind, Direction::InPlace, Layout::Table);
    conversion.old_fields =
        old.iter().flat_map(|old| &old.record.fields).map(|field| field.name.clone()).collect();
    let rows_change = match old {
        None if revision.going_back
            && running.is_some_and(|running| retires(running, &new.name)) =>
        {
            return Err(format!(
                "the running build retired `{name}`, and its rows cannot be brought back"
            ));
        }
        None => false,
        Some(old) if kind_name(&old.kind) != kind_name(&new.kind) => {
            let (was, is) = (kind_name(&old.kind), kind_name(&new.kind));
            return Err(format!(
                "`{name}` is stored as a {was} and is now a {is}; give the {is} another name, and add {}",
                advice.retire(&new.name)
            ));
        }
        Some(old) if old.version == new.version => {
            now.record.fields.extend(hidden_fields(&old, new, revision)?);
            now.known.extend(old.known);
            conversion.finish =
                projection(&old.record, &now.record).map_err(|d| advice.difference(&d[0]))?;
            let rules = |record: &Record| {
                record
                    .fields
                    .iter()
                    .map(|f| (f.schema.clone(), f.rules.clone()))
                    .collect::<Vec<_>>()
            };
            conversion.finish.is_some() || rules(&old.record) != rules(&now.record)
        }
        Some(old) => {
            let forward = old.version < new.version;
            conversion.direction = if forward { Direction::Forward } else { Direction::Back };
            let provider = if forward { Some(revision) } else { running };
            let mut chain = Chain::new(&old, &new.name, advice);
            while chain.version != new.version {
                if !chain.step(provider, forward)? {
                    return Err(if forward {
                        chain.missing_forward(new)
                    } else {
                        chain.missing_back(new, provider)
                    });
                }
            }
            conversion.finish = chain.project_into(&new.record, "the type as it is declared")?;
            conversion.steps = chain.steps;
            true
        }
    };
    conversion.layout = layout(&new.kind, &now.record);
    let layout_changes = stored.store(&name).is_some_and(|store| store.layout != conversion.layout);
    if has_rows(&new.kind) {
        stored.types.save(&name, &now);
    }
    Ok((now.record, (rows_change || layout_changes).then_some(conversion)))
}

impl StoredType {
    /// As a build first stores it.
    pub fn new(ty: &TypeDeclaration) -> Self {
        let visible = names(&ty.record);
        let (version, kind, record) = (ty.version, ty.kind.clone(), ty.record.clone());
        Self { version, kind, record, known: [visible.clone()].into(), visible, dormant: false }
    }

    /// How a row from a backup gets into the shape that its type has now. `owner` is its pack's
    /// build, if that is running.
    pub fn catch_up(&self, ty: &LiveType, owner: Option<&Revision>) -> Result<Conversion, String> {
        if kind_name(&self.kind) != kind_name(&ty.kind) {
            return Err(format!("it was a {} then", kind_name(&self.kind)));
        }
        let advice = owner.map_or(Advice::Rust, Advice::of);
        let mut chain = Chain::new(self, ty.short_name(), advice);
        while chain.version != ty.version {
            let (version, forward) = (chain.version, chain.version < ty.version);
            if !forward || !chain.step(owner, forward)? {
                return Err(format!("no running build has a migration from version {version}"));
            }
        }
        let finish = chain.fit(&ty.record).map_err(|differences| {
            format!(
                "it has changed since, with no migration ({})",
                advice.difference(&differences[0])
            )
        })?;
        Ok(Conversion {
            pack: ty.owner().into(),
            ty: ty.name.clone(),
            kind: ty.kind.clone(),
            direction: Direction::Forward,
            layout: layout(&ty.kind, &ty.record),
            steps: chain.steps,
            finish,
            old_fields: vec![],
            obstacle: String::new(),
        })
    }
}

/// At the same version: the stored fields that this build does not know, and that are kept.
fn hidden_fields(
    old: &StoredType,
    new: &TypeDeclaration,
    revision: &Revision,
) -> Result<Vec<Field>, String> {
    let is_earlier_shape = old.known.contains(&names(&new.record)) || new.version == DATA_VERSION;
    let (mut hidden, mut breaking) = (Vec::new(), false);
    for difference in Difference::between(&old.record, &new.record) {
        match difference {
            Difference::Removed(field)
                if field.default.is_some()
                    && (is_earlier_shape || !old.visible.contains(&field.name)) =>
            {
                hidden.push(field);
            }
            other => breaking |= !other.needs_no_migration(),
        }
    }
    if !breaking {
        return Ok(hidden);
    }
    if new.version == DATA_VERSION {
        let changed =
            Difference::between(&old.record, &new.record).into_iter().filter_map(|difference| {
                match difference {
                    Difference::Changed { new, .. } => Some(new.name),
                    _ => None,
                }
            });
        return Err(format!(
            "a field of `{}` cannot change its type; give it a new name: {}",
            new.name,
            changed.collect::<Vec<_>>().join(", ")
        ));
    }
    let advice = Advice::of(revision);
    let chain = Chain::new(old, &new.name, advice);
    let differences = advice.differences(&Difference::between(&chain.visible(), &new.record));
    if revision.going_back {
        return Err(format!(
            "that build has another shape of `{}`, and could not read what is stored:\n{}",
            new.full_name(),
            differences.trim_end()
        ));
    }
    Err(format!(
        "`{}` has changed, and has no migration:\n{}{}, and add:\n{}",
        new.full_name(),
        differences,
        advice.raise_version(old.version + 1),
        chain.template(new, &new.record.name)
    ))
}

/// Deals with the stored types that a build does not have.
pub(crate) fn plan_dropped(
    stored: &mut Stored,
    revision: &Arc<Revision>,
    owned: &[&TypeDeclaration],
) -> Result<Vec<Conversion>, String> {
    let (prefix, advice) = (format!("{}:", revision.name()), Advice::of(revision));
    let is_owned = |name: &str| owned.iter().any(|ty| ty.name == name[prefix.len()..]);
    let dropped = stored.types.keys().filter(|name| name.starts_with(&prefix) && !is_owned(name));
    let dropped: Vec<_> = dropped.map(String::from).collect();
    let mut conversions = Vec::new();
    for name in dropped {
        let (short, rows) =
            (&name[prefix.len()..], stored.store(&name).map_or(0, |store| store.rows));
        let Some(mut old) = stored.types.load::<StoredType>(&name) else {
            continue;
        };
        if rows == 0 {
            stored.types.remove(&name);
        } else if retires(revision, short) {
            let mut chain = Chain::new(&old, short, advice);
            while chain.step(Some(revision), true)? {}
            if chain.steps.is_empty()
                && find_step(revision, short, |from, to| to > from && from > old.version).is_some()
            {
                return Err(format!(
                    "`{name}` is stored at version {}, and its retirement has no {}",
                    old.version,
                    advice.step("migrate", short, old.version)
                ));
            }
            let conversion =
                Conversion::new(revision, &name, &old.kind, Direction::Retire, Layout::Table);
            conversions.push(Conversion { steps: chain.steps, ..conversion });
            stored.types.remove(&name);
        } else if revision.going_back || old.dormant || old.version == DATA_VERSION {
            old.dormant = true;
            stored.types.save(&name, &old);
        } else {
            return Err(format!(
                "the {} `{name}` is gone, but the world holds {rows} of it. If it was renamed, {}. \
                 To delete what is stored, add {}",
                kind_name(&old.kind),
                advice.keep_type_name(short),
                advice.retire(short)
            ));
        }
    }
    Ok(conversions)
}

/// A stored type as its last owner might have declared it.
pub(crate) fn stored_declaration(stored: &Stored, full_name: &str) -> Option<TypeDeclaration> {
    let (StoredType { version, kind, record, .. }, (pack, name)) =
        (stored.types.load(full_name)?, full_name.split_once(':')?);
    Some(TypeDeclaration {
        pack: pack.into(),
        name: name.into(),
        version,
        kind,
        record,
        docs: vec![],
    })
}

/// Whether a record in the table of stored types is that of a component from a data file.
pub fn is_data_component(record: &[u8]) -> bool {
    postcard::from_bytes::<StoredType>(record).is_ok_and(|it| it.version == DATA_VERSION)
}

fn retires(revision: &Revision, name: &str) -> bool {
    revision.description().claims.contains(&Claim::Retires { name: name.into() })
}

fn find_step<'r>(
    revision: &'r Revision,
    name: &str,
    wanted: impl Fn(u32, u32) -> bool,
) -> Option<(u32, &'r Schema, &'r Schema)> {
    revision.description().callbacks.iter().zip(0..).find_map(|(callback, index)| {
        match &callback.purpose {
            Purpose::Migration { ty, from, to, old, new } if ty == name && wanted(*from, *to) => {
                Some((index, old, new))
            }
            _ => None,
        }
    })
}

fn projection(from: &Record, to: &Record) -> Result<Option<Projection>, Vec<Difference>> {
    if from.same_shape(to) { Ok(None) } else { Projection::new(from, to).map(Some) }
}

/// Follows a type's migrations one version at a time, checking that their shapes meet.
struct Chain<'a> {
    name: &'a str,
    advice: Advice,
    version: u32,
    shape: Record,
    /// The fields of `shape` that may not be dropped unsaid.
    required: BTreeSet<String>,
    steps: Vec<(Option<Projection>, u32)>,
}

impl<'a> Chain<'a> {
    fn new(old: &StoredType, name: &'a str, advice: Advice) -> Self {
        Self {
            name,
            advice,
            version: old.version,
            shape: old.record.clone(),
            required: old.visible.clone(),
            steps: vec![],
        }
    }

    fn visible(&self) -> Record {
        let fields = self.shape.fields.iter().filter(|field| self.required.contains(&field.name));
        Record { name: self.name.into(), fields: fields.cloned().collect() }
    }

    /// False if the build has no such step.
    fn step(&mut self, provider: Option<&Revision>, forward: bool) -> Result<bool, String> {
        let next = if forward { self.version + 1 } else { self.version - 1 };
        let step = provider
            .and_then(|it| find_step(it, self.name, |from, to| (from, to) == (self.version, next)));
        let Some((index, old, new)) = step else { return Ok(false) };
        // The last step of a retirement returns `()`.
        let record = |schema: &Schema| match schema {
            Schema::Struct(record) => record.clone(),
            Schema::Enum { .. } => Record::of_enum(schema.clone(), None),
            _ => Record { name: schema.to_string(), fields: vec![] },
        };
        let projection = self
            .project_into(&record(old), &format!("`{old}`, which the migration from it takes"))?;
        self.steps.push((projection, index));
        (self.version, self.shape) = (next, record(new));
        self.required = names(&self.shape);
        Ok(true)
    }

    fn fit(&self, next: &Record) -> Result<Option<Projection>, Vec<Difference>> {
        let mut differences = Difference::between(&self.shape, next);
        differences.retain(|difference| match difference {
            Difference::Removed(field) => self.required.contains(&field.name),
            other => !other.needs_no_migration(),
        });
        if differences.is_empty() { projection(&self.shape, next) } else { Err(differences) }
    }

    fn project_into(&self, next: &Record, what: &str) -> Result<Option<Projection>, String> {
        self.fit(next).map_err(|differences| {
            let source = self.advice.shape(&self.visible(), self.version, next);
            format!(
                "version {} of `{}` does not match {what}:\n{}That version is:\n{source}",
                self.version,
                self.name,
                self.advice.differences(&differences)
            )
        })
    }

    fn template(&self, new: &TypeDeclaration, result: &str) -> String {
        self.advice.migration((&self.visible(), self.version), new, result)
    }

    fn missing_forward(&self, new: &TypeDeclaration) -> String {
        let result = match self.version + 1 {
            next if next == new.version => new.record.name.clone(),
            next => format!("{}V{next}", self.name),
        };
        format!(
            "`{}` is now version {}, and has no migration from version {}:\n{}Add:\n{}",
            new.full_name(),
            new.version,
            self.version,
            self.advice.differences(&Difference::between(&self.visible(), &new.record)),
            self.template(new, &result)
        )
    }

    fn missing_back(&self, new: &TypeDeclaration, running: Option<&Revision>) -> String {
        let (name, version) = (new.full_name(), self.version);
        let lack = match running {
            Some(running) => {
                let step = Advice::of(running).step("migrate_back", self.name, version);
                format!("the running build declares no way back, {step}")
            }
            None => "only a running build that has that version can take it back".into(),
        };
        format!(
            "this build has version {} of `{name}`, the world has version {version}, and {lack}",
            new.version
        )
    }
}
