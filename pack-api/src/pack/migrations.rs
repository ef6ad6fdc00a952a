use crate::{
    Data, Entity, Outcome, Pack, Stop, World,
    abi::{
        description::{Purpose, RowPlace},
        rows,
    },
    data::{decode, encode},
};

/// How the saved values of a type get from one version to another.
///
/// A new field with a default needs none of this, nor does a new last variant of an enum, nor any
/// change while the world holds no value of the type. For any other change, raise the type's
/// `#[data(version = N)]`, keep a copy of the old struct that derives [`Data`], and say how to
/// get from it to the next. The host chains the steps, and runs them all or none.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Component, Serialize, Deserialize)]
/// #[data(version = 2)]
/// struct Purse { coppers: u64 }
///
/// #[derive(Data, Serialize, Deserialize)]
/// struct PurseV1 { gold: u32 }
///
/// fn register(pack: &mut Pack) {
///     pack.component::<Purse>()
///         .migrate(1, |old: PurseV1, _| Ok(Purse { coppers: u64::from(old.gold) * 100 }))
///         .migrate_back(2, |new: Purse, _| Ok(PurseV1 { gold: (new.coppers / 100).try_into()? }));
/// }
/// ```
pub struct Migrations<'a> {
    pack: &'a mut Pack,
    ty: String,
}

impl<'a> Migrations<'a> {
    pub(super) fn new(pack: &'a mut Pack, ty: &str) -> Self {
        Self { pack, ty: ty.into() }
    }

    /// The step from version `from` to the one after it.
    #[track_caller]
    pub fn migrate<Old: Data, New: Data>(
        self,
        from: u32,
        step: impl Fn(Old, &mut Row) -> Outcome<New> + Send + Sync + 'static,
    ) -> Self {
        self.step(from, from.saturating_add(1), step)
    }

    /// The way back from version `from` to the one before it, which `@rollback` needs.
    #[track_caller]
    pub fn migrate_back<New: Data, Old: Data>(
        self,
        from: u32,
        step: impl Fn(New, &mut Row) -> Outcome<Old> + Send + Sync + 'static,
    ) -> Self {
        assert!(from > 1, "`migrate_back` takes the version that it leaves, which is 2 or more");
        self.step(from, from - 1, step)
    }

    #[track_caller]
    fn step<A: Data, B: Data>(
        self,
        from: u32,
        to: u32,
        step: impl Fn(A, &mut Row) -> Outcome<B> + Send + Sync + 'static,
    ) -> Self {
        let (ty, old, new) = (self.ty.clone(), A::schema(), B::schema());
        let name = format!("{ty} {from} to {to}");
        self.pack.add(
            &name,
            Purpose::Migration { ty, from, to, old, new },
            move |world, mut input, out| {
                while !input.is_empty() {
                    let place;
                    (place, input) = postcard::take_from_bytes(input)?;
                    let old = decode(rows::take_framed(&mut input).unwrap_or_default());
                    let mut row = Row { world, place };
                    let new = step(old, &mut row).map_err(|stop| row.blame(&stop))?;
                    rows::put_framed(out, |out| encode(&new, out));
                }
                Ok(true)
            },
        );
        self
    }
}

/// Where the value being migrated is kept.
///
/// To split a component, write its other half to the same entity:
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # #[derive(Data, Serialize, Deserialize)] struct VitalsV1 { health: u32, mana: u32 }
/// # #[derive(Component, Serialize, Deserialize)] struct Vitals { health: u32 }
/// # #[derive(Component, Serialize, Deserialize)] struct Mana(u32);
/// fn split(old: VitalsV1, row: &mut Row) -> Outcome<Vitals> {
///     let entity = row.entity()?;
///     row.world().insert(entity, Mana(old.mana))?;
///     Ok(Vitals { health: old.health })
/// }
/// ```
pub struct Row<'a> {
    world: &'a mut World,
    place: RowPlace<'a>,
}

impl Row<'_> {
    /// The world, in the shapes of the build that declares the step. On the way forward, a type
    /// whose own migration has yet to run is empty; they run in the order of registration.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// The entity of a component, the source of a link, or the player who was asked a question.
    /// For other kinds it is a fault.
    #[track_caller]
    pub fn entity(&self) -> Outcome<Entity> {
        self.place.entity.map_or_else(|| crate::fault("this row belongs to no entity"), Ok)
    }

    /// The target of a link.
    pub fn target(&self) -> Option<Entity> {
        self.place.target
    }

    /// The key of a document.
    pub fn key(&self) -> Option<&str> {
        self.place.key
    }

    fn blame(&self, stop: &Stop) -> Stop {
        Stop::Fault(match (self.place.entity, self.place.key) {
            (Some(entity), _) => format!("at entity {entity}: {stop}"),
            (_, Some(key)) => format!("at key {key:?}: {stop}"),
            _ => stop.to_string(),
        })
    }
}
