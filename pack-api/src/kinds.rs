//! The kinds of type that the host knows by name.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use mudhost_schema::Schema;

use crate::{
    Data,
    abi::description::{Allowed, Expected, Kind, Mark, TypeDeclaration},
};

/// A type that the host knows as `pack:Name`, with a version. Each kind's derive gives it.
///
/// It is a struct or an enum. A relation, node, signal, view or settings is always a struct.
///
/// The pack that owns a type registers it. Other packs use it through the owner's types crate,
/// and list the owner among the dependencies in their manifest.
///
/// With `#[data(private)]`, builders and their trees never see the type's values, and an admin's
/// look is audited. The answers to a private question are private lines, like those of a
/// [private command](crate::CommandOptions::private).
///
/// With `#[data(incidental)]`, nobody would miss the type's values, as with visits or lost health.
/// They do not keep an entry from being removed from the data files. Any other value does.
///
/// Builders' trees may use a node that has `#[data(safe)]`, or `#[data(reads_only)]` if it changes
/// nothing. A `safe` component may be in a builder's effect, and a `safe` relation may link a zone's
/// visitors. Builders may not add a `reserved` component to anything.
///
/// With `#[data(yields)]`, the type's short name means another pack's type wherever there is one of
/// that name. A pack can so gain a type without making the data of those who use it ambiguous.
///
/// With `#[data(checked)]` on a component, [`DataChecked`](crate::DataChecked) is emitted for each
/// entry that gives it.
pub trait Named: Data {
    #[doc(hidden)]
    fn info() -> &'static TypeInfo;
}

/// Data attached to an entity, one of each type at most. See [`World::get`](crate::World::get).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Component, Serialize, Deserialize)]
/// struct Purse { coins: u32 }
///
/// /// A data file says `Mood = "calm"`, or `Mood.angry.at = "miller"`.
/// #[derive(Component, Serialize, Deserialize)]
/// enum Mood { Calm, Angry { at: Entity } }
/// ```
pub trait Component: Named {}

/// A link from one entity to another, which may carry data and can be followed both ways. See
/// [`World::link`](crate::World::link).
///
/// | `#[data(...)]` | Meaning |
/// |---|---|
/// | `exclusive` | A source has one target at most; a new link replaces the old. |
/// | `acyclic` | A link that would close a cycle is an error. |
/// | `containment` | The source is inside the target. It is exclusive and acyclic, keeps the two in one world, and lets messages pass. |
/// | `destroy_with_target` | Destroying the target destroys the source. Otherwise only the link goes. |
/// | `stock` | The source was made from data alone, and can be made again. It is destroyed when the data files lose the target, or a template in the link's fields. |
/// | `target_has = Room` | As [`has`](crate::Data) on a field, for the target. |
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Relation, Serialize, Deserialize)]
/// #[data(exclusive, acyclic)]
/// struct Follows;
/// ```
pub trait Relation: Named {}

/// One value for the whole world. See [`World::resource`](crate::World::resource).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Resource, Default, Serialize, Deserialize)]
/// struct Weather { raining: bool }
/// ```
pub trait Resource: Named + Default {}

/// A record kept by key, outside any entity. See [`World::document`](crate::World::document).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Document, Serialize, Deserialize)]
/// struct Ranking { wins: u32 }
/// ```
pub trait Document: Named {}

/// News that any pack can handle; `#[derive(Event)]` gives it. See
/// [`World::emit`](crate::World::emit).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Event, Serialize, Deserialize)]
/// #[data(cancellable)]
/// struct Hit { target: Entity, amount: u32 }
/// ```
pub trait EventType: Named {}

/// An event that is emitted before its effect, so that a handler can prevent it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be cancelled",
    note = "its owner can allow it with #[data(cancellable)]"
)]
pub trait Cancellable: EventType {}

/// What a timer remembers until it fires. See [`World::after`](crate::World::after).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Timer, Serialize, Deserialize)]
/// struct BurnOut { torch: Entity }
/// ```
pub trait Timer: Named {}

/// What a prompt remembers until the player answers. See [`World::ask`](crate::World::ask).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Question, Serialize, Deserialize)]
/// struct ConfirmSale { item: Entity }
/// ```
pub trait Question: Named {}

/// The arguments of a function that one pack provides and any can call. A call always reaches
/// the provider's current build. See [`World::call`](crate::World::call), and
/// [`Pack::replace_function`](crate::Pack::replace_function).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Function, Serialize, Deserialize)]
/// #[data(returns = u32)]
/// struct PriceOf { item: Entity }
/// ```
pub trait Function: Named {
    /// What the function returns: `()` unless `#[data(returns = TYPE)]` says otherwise.
    type Returns: Data;
}

/// A [`Function`] that designers can use in execution trees; `#[derive(Node)]` gives both.
///
/// The node's name is the struct's in snake case, its fields are its inputs, and their doc
/// comments are its entry in `mudhost nodes`. If it returns a struct, the fields of that are its
/// outputs; any other value is the output `result`. A refusal is the node's failure, and
/// [`fail`](crate::fail) a silent one.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// /// Succeeds if somebody is hidden.
/// #[derive(Node, Serialize, Deserialize)]
/// struct IsHidden {
///     /// Who to look for.
///     who: Entity,
/// }
///
/// fn register(pack: &mut Pack) {
///     pack.function(|world, IsHidden { who }| if world.has_tag(who, "hidden") { Ok(()) } else { fail() });
/// }
/// ```
pub trait Node: Function {}

/// An order from an entity to one inside it, where an event is news for anybody. See
/// [`World::send`](crate::World::send).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Message, Serialize, Deserialize)]
/// struct Unlock { code: u32 }
/// ```
pub trait Message: Named {}

/// What a game's owner can set under `[packs.NAME]`. Settings are never saved with the world.
/// See [`World::settings`](crate::World::settings).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Settings, Serialize, Deserialize)]
/// struct Fishing {
///     #[data(default = 0.5, min = 0, max = 1)]
///     luck: f64,
///     #[data(secret)]
///     weather_key: Option<String>,
/// }
/// ```
pub trait Settings: Named {}

/// A request for slow work, done off the world's thread. See
/// [`World::start_job`](crate::World::start_job).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Job, Serialize, Deserialize)]
/// #[data(returns = NewsRead)]
/// struct ReadNews { reader: Entity }
///
/// #[derive(Event, Serialize, Deserialize)]
/// struct NewsRead { reader: Entity, news: String }
/// ```
pub trait Job: Named {
    /// The event that carries the result, from `#[data(returns = EVENT)]`.
    type Returns: EventType;
}

/// State that clients show, such as health. See [`Pack::view`](crate::Pack::view).
///
/// Its name is the struct's in snake case, less any `View` at its end, unless
/// `#[data(name = "...")]` gives another. It is never stored, so its shape may change freely.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(View, Serialize, Deserialize)]
/// struct HighTideView { minutes: u32 }
///
/// assert_eq!(HighTideView::NAME, "high_tide");
/// ```
pub trait View: Data {
    /// What clients know it by.
    const NAME: &'static str;
}

/// A one-off for a player's client, such as a [`Sound`](crate::Sound). See
/// [`World::signal`](crate::World::signal).
///
/// Clients know it by the struct's name in snake case. Its GMCP package is `Mudhost.Event.Name`
/// unless `#[data(gmcp = "...")]` gives another.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Signal, Serialize, Deserialize)]
/// #[data(gmcp = "Comm.Channel.Text")]
/// struct Chat { channel: String, talker: String, text: String }
/// ```
pub trait Signal: Named {}

/// Each with the name of its field.
type Expectations = fn() -> Vec<(&'static str, Expected)>;

#[doc(hidden)]
pub fn has<C: Component>() -> Expected {
    Expected::Has(C::info().full_name())
}

#[doc(hidden)]
pub fn place<C: Component>() -> Allowed {
    Allowed::Place(C::info().full_name())
}

#[doc(hidden)]
#[derive(Debug)]
pub struct TypeInfo {
    pack: &'static str,
    pub(crate) name: &'static str,
    version: u32,
    kind: fn() -> Kind,
    schema: fn() -> Schema,
    docs: &'static [(&'static str, &'static str)],
    pub(crate) marks: &'static [Mark],
    pub(crate) expectations: Expectations,
    /// The type's place in this library's description, by which the ABI names it.
    index: AtomicU32,
}

/// Every named type that is linked into a library announces itself, so that the host knows
/// before a swap which packs depend on which shapes.
#[doc(hidden)]
#[derive(Debug)]
pub struct Linked(pub &'static TypeInfo);

inventory::collect!(Linked);

impl TypeInfo {
    pub const fn new(
        pack: &'static str,
        name: &'static str,
        version: u32,
        kind: fn() -> Kind,
        schema: fn() -> Schema,
        docs: &'static [(&'static str, &'static str)],
        (marks, expectations): (&'static [Mark], Expectations),
    ) -> Self {
        Self {
            pack,
            name,
            version,
            kind,
            schema,
            docs,
            marks,
            expectations,
            index: AtomicU32::new(u32::MAX),
        }
    }

    #[inline]
    pub(crate) fn index(&self) -> u32 {
        self.index.load(Relaxed)
    }

    pub fn full_name(&self) -> String {
        [self.pack, ":", self.name].concat()
    }

    pub fn declaration(&self) -> TypeDeclaration {
        let Schema::Struct(record) = (self.schema)() else {
            unreachable!("the derives describe an enum as a struct");
        };
        let (pack, name) = (self.pack.into(), self.name.into());
        let docs = self.docs.iter().map(|&(field, doc)| (field.into(), doc.into())).collect();
        TypeDeclaration { pack, name, version: self.version, kind: (self.kind)(), record, docs }
    }

    /// Numbers the linked types, in an order that the linker has no say in.
    pub(crate) fn number_all() -> Vec<TypeDeclaration> {
        let mut all: Vec<_> = inventory::iter::<Linked>().map(|linked| linked.0).collect();
        all.sort_by_key(|info| (info.pack, info.name, info.version));
        all.iter().zip(0..).for_each(|(info, index)| info.index.store(index, Relaxed));
        all.into_iter().map(Self::declaration).collect()
    }
}
