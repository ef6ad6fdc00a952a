//! How each pack sees each type. A pack that was built against an older shape gets rows
//! converted both ways, and never erases the fields that it does not know.

use std::{borrow::Cow, sync::Arc};

use mudhost_pack_api::abi::description::{Kind, TypeDeclaration};
use mudhost_schema::{Difference, Malformed, Projection};
use mudhost_world::StoreId;

use super::{LiveType, Problem, Registry, RunningPack, Sort, types::kind_name};

#[derive(Clone)]
pub struct Binding {
    /// The type's place in the registry.
    pub ty: usize,
    pub store: StoreId,
    /// The size of a row as the pack has it.
    pub width: Option<usize>,
    /// `None` when the pack's shape is the stored one.
    projections: Option<Box<Projections>>,
}

#[derive(Clone)]
struct Projections {
    to_pack: Projection,
    to_store: Projection,
}

impl Binding {
    /// The error says how the pack's view differs from the type.
    pub fn new(index: usize, ty: &LiveType, view: &TypeDeclaration) -> Result<Self, String> {
        let same_kind = match (&ty.kind, &view.kind) {
            (Kind::Function { returns: a, .. }, Kind::Function { returns: b, .. }) => {
                a.same_shape(b)
            }
            (Kind::Event { cancellable }, Kind::Event { cancellable: expected }) => {
                cancellable >= expected
            }
            (a, b) => kind_name(a) == kind_name(b),
        };
        if ty.version != view.version {
            return Err(format!("version {} against version {}", view.version, ty.version));
        } else if !same_kind {
            return Err(format!("another form of {}", kind_name(&ty.kind)));
        }
        let width = view.record.fixed_size();
        if view.record.same_shape(&ty.record) {
            return Ok(Self { ty: index, store: ty.store, width, projections: None });
        }
        let differences = Difference::between(&view.record, &ty.record);
        match (Projection::new(&ty.record, &view.record), Projection::new(&view.record, &ty.record))
        {
            (Ok(to_pack), Ok(to_store)) if differences.iter().all(Difference::is_harmless) => {
                Ok(Self {
                    ty: index,
                    store: ty.store,
                    width,
                    projections: Some(Projections { to_pack, to_store }.into()),
                })
            }
            _ => Err(differences.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
        }
    }

    /// For a tree or a script, which always sees the stored shape.
    pub fn direct(index: usize, ty: &LiveType) -> Self {
        Self { ty: index, store: ty.store, width: ty.record.fixed_size(), projections: None }
    }

    pub fn is_direct(&self) -> bool {
        self.projections.is_none()
    }

    /// Appends a stored row as the pack expects it.
    #[inline]
    pub fn to_pack(&self, row: &[u8], out: &mut Vec<u8>) -> Result<(), Malformed> {
        match &self.projections {
            Some(projections) => projections.to_pack.apply(row, None, out)?,
            // The pack reads it at once, and would have to wait for `memcpy`'s masked store.
            None if let (words @ ([_] | [_, _] | [_, _, _] | [_, _, _, _]), []) =
                row.as_chunks::<4>() =>
            {
                words.iter().for_each(|word| out.extend_from_slice(word))
            }
            None if let [byte] = row => out.push(*byte),
            None => out.extend_from_slice(row),
        }
        Ok(())
    }

    /// A pack's row as it is stored. Fields that the pack lacks keep their `existing` values.
    #[inline]
    pub fn to_store<'a, 'b>(
        &self,
        row: &'a [u8],
        existing: impl FnOnce() -> Option<&'b [u8]>,
    ) -> Result<Cow<'a, [u8]>, Malformed> {
        let Some(projections) = &self.projections else { return Ok(row.into()) };
        let mut out = Vec::new();
        projections.to_store.apply(row, existing(), &mut out)?;
        Ok(out.into())
    }
}

impl Registry {
    /// `alike` has the same types and packs as this.
    pub(crate) fn bind_types(&mut self, alike: Option<&Registry>) -> Result<(), Problem> {
        for index in 0..self.packs.len() {
            let pack = &self.packs[index];
            let views = &pack.revision.description().types;
            self.packs[index].bindings = match alike.map(|alike| &alike.packs[index]) {
                Some(same) if Arc::ptr_eq(&same.revision, &pack.revision) => {
                    same.bindings[..views.len()].to_vec()
                }
                _ => views.iter().map(|view| self.bind(pack, view)).collect::<Result<_, _>>()?,
            };
        }
        Ok(())
    }

    /// A script gives only a type's name and sort, and as its doc the place that names it.
    fn bind_mention(
        &self,
        pack: &RunningPack,
        view: &TypeDeclaration,
    ) -> Result<Option<Binding>, Problem> {
        let owner = view.name.split_once(':').map(|(owner, _)| owner);
        if owner.is_some_and(|it| it != "host" && pack.reaches(it) && self.pack(it).is_none()) {
            return Ok(None);
        }
        let found = self.find_for_script(pack, &view.name, Sort::of(&view.kind));
        found.map(|index| Some(Binding::direct(index, &self.types[index]))).map_err(|why| {
            let place = view.docs.first().map_or("", |(_, place)| place);
            let mut problem = Problem::of(pack.name(), format!("{place}: {why}"));
            // A new build of one of those may have dropped the type.
            problem.involved.extend(pack.reach.iter().filter(|it| *it != pack.name()).cloned());
            problem
        })
    }

    fn bind(&self, pack: &RunningPack, view: &TypeDeclaration) -> Result<Option<Binding>, Problem> {
        if view.pack.is_empty() {
            return self.bind_mention(pack, view);
        }
        let (user, owner, name) = (pack.name(), &view.pack, view.full_name());
        if !pack.reaches(owner) {
            let manifest = &pack.revision.manifest.source.path;
            let versions = self.pack(owner).map(|it| it.revision.manifest.version());
            let range = versions.map_or("*".into(), |version| format!("^{version}"));
            let message = format!(
                "it uses the types of `{owner}`; add `{owner} = \"{range}\"` under [dependencies] in {manifest}"
            );
            return Err(Problem::of(user, message));
        }
        let out_of_step = |detail| {
            let message = format!(
                "{user} and {owner} were built with different forms of {name} ({detail}); build both from the same source"
            );
            Problem::between(user, owner, message)
        };
        match self.type_by_name.get(&name) {
            Some(&index) => {
                Binding::new(index, &self.types[index], view).map(Some).map_err(out_of_step)
            }
            None if self.pack(owner).is_none() => Ok(None),
            None => Err(out_of_step(format!("{owner} has none"))),
        }
    }
}
