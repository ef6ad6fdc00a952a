//! Things that are carried, worn and used.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// Something that can be picked up.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(default)]
pub struct Item {
    /// In pounds, without what it holds.
    #[data(min = 0)]
    pub weight: f32,
    /// What it is worth, in coins.
    #[data(coins)]
    pub value: u32,
}

impl Default for Item {
    fn default() -> Self {
        Self { weight: 1.0, value: 0 }
    }
}

/// Lets something carry items: those whose `Position` is it.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
pub struct Inventory {
    /// How many items, apart from those that are worn or inside others.
    pub capacity: u32,
    /// How many pounds, of everything.
    #[data(min = 0)]
    pub max_weight: f32,
}

impl Default for Inventory {
    fn default() -> Self {
        Self { capacity: 20, max_weight: 120.0 }
    }
}

/// On something that a character dropped, put away or gave to a creature, until a character takes
/// it. If its room or world is destroyed, it goes back to them.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(incidental, yields, reserved)]
pub struct LeftBy {
    /// Who had it last. If that is not known, or they have been deleted, it goes to the starting room.
    pub character: Option<Entity>,
}

/// Something that items can be put in and taken from. An `Openable` gives it a lid.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
pub struct Container {
    /// How many items can be put in. With 0, things can only be taken out.
    pub capacity: u32,
    /// How many pounds.
    #[data(min = 0)]
    pub max_weight: f32,
}

impl Default for Container {
    fn default() -> Self {
        Self { capacity: 20, max_weight: 60.0 }
    }
}

/// Money. On an `Item` it is a heap, which goes into the purse of whoever takes it.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[data(default)]
pub struct Purse {
    /// How much.
    #[data(coins)]
    pub coins: u64,
}

/// Makes a heap of coins.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, safe)]
pub struct SpawnCoins {
    /// The room or container.
    pub at: Entity,
    /// How many.
    #[data(min = 1)]
    pub coins: u64,
}

/// A place on the body. Its `Description` names it.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// Where it comes in `equipment`, lowest first.
    #[data(default)]
    pub order: i32,
    /// How many things fit there at once.
    #[data(default = 1, min = 1)]
    pub count: u32,
}

/// An item that can be worn, or if it is a [`Weapon`], wielded.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Wearable {
    /// Its [`Slot`], such as `stdlib:head`.
    #[data(has = Slot)]
    pub slot: Entity,
}

/// On an item that its carrier wears or wields. It goes when the item moves.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(incidental)]
pub struct Worn;

/// While it is wielded, it replaces the same fields of its wielder's `Combat`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Weapon {
    /// The least damage of a blow.
    #[data(at_most = "max")]
    pub min: u32,
    /// The most.
    pub max: u32,
    /// The type of damage.
    #[data(default = "physical")]
    pub kind: String,
    /// What a blow does, as in `you slash`.
    #[data(default = "hit")]
    pub verb: String,
}

/// Adds to the `Stats` and `Combat` of whoever wears the item, or has the template directly. A
/// race, a class and a timed effect are such templates, and all of them add up.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(default, safe)]
#[allow(missing_docs)]
pub struct Bonus {
    pub strength: i32,
    pub agility: i32,
    pub stamina: i32,
    pub wits: i32,
    pub accuracy: i32,
    pub armor: i32,
    /// Added to each blow.
    pub damage: i32,
    pub resist: BTreeMap<String, i32>,
}

/// How many more times an item works. The `use_charge` node counts it down.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Charges {
    /// The uses that are left.
    pub left: u32,
}

/// On an item that is used on something. A player who names no target is asked for one.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Targeted {
    /// The question.
    #[data(default = "On what?")]
    pub prompt: String,
}

/// Succeeds if somebody has room and strength for an item, and otherwise refuses with the reason.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only)]
pub struct CanCarry {
    /// Who would carry it.
    pub entity: Entity,
    /// The item, or its template.
    pub item: Entity,
}

/// Lists the instances of a template that somebody has, in their hands and then in their bags.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Entity>, reads_only)]
pub struct Belongings {
    /// Who to search.
    pub entity: Entity,
    /// The item itself, or its template or kind.
    pub item: Entity,
}

/// Makes somebody wear an item that they carry, without a word. Fails if its slot is full.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct Equip {
    /// The item.
    #[data(builders(own))]
    pub item: Entity,
}

/// Somebody picks up an item, or takes it from a container. Emitted before it moves.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemPickedUp {
    /// Who takes it.
    pub actor: Entity,
    /// What is taken.
    pub item: Entity,
}

/// Somebody drops an item, or puts it in a container. Emitted before it moves.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemDropped {
    /// Who drops it.
    pub actor: Entity,
    /// What is dropped.
    pub item: Entity,
    /// The room or container. For `junk` it is the main world.
    pub into: Entity,
}

/// Somebody gives an item away. Emitted before it moves; a handler may take it itself.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemGiven {
    /// Who gives it.
    pub actor: Entity,
    /// What is given.
    pub item: Entity,
    /// To whom.
    pub receiver: Entity,
}

/// Somebody has given coins, which are in the receiver's purse.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct CoinsGiven {
    /// Who gave them.
    pub actor: Entity,
    /// To whom.
    pub receiver: Entity,
    /// How many.
    pub coins: u64,
}

/// A creature with this tag takes any gift, though no tree or handler wants it.
pub const TAKES_GIFTS: &str = "takes-gifts";

/// Somebody is about to wear or wield an item.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemEquipped {
    /// Who wears it.
    pub actor: Entity,
    /// What is worn.
    #[data(builders(anywhere))]
    pub item: Entity,
}

/// Somebody is about to stop wearing or wielding an item.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemRemoved {
    /// Who wears it.
    pub actor: Entity,
    /// What is taken off.
    pub item: Entity,
}

/// Somebody uses a thing. What that does is up to its trees and handlers.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemUsed {
    /// What is used.
    #[data(builders(anywhere))]
    pub item: Entity,
    /// By whom.
    #[data(builders(near))]
    pub user: Entity,
    /// On what.
    #[data(builders(near))]
    pub target: Option<Entity>,
}

/// Somebody is about to be shown a thing or a creature. Cancel it to show something else.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct LookedAt {
    /// Who looks.
    #[data(builders(near))]
    pub viewer: Entity,
    /// At what.
    #[data(builders(anywhere))]
    pub thing: Entity,
    /// Lines that handlers add below its description.
    pub extra: Vec<Text>,
}

/// A client is about to be told what its player can do with a thing. Nothing that a handler does
/// is kept, but for its change to the list.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct OfferingActions {
    /// Whose client.
    pub viewer: Entity,
    /// The thing, in the room or in their hands.
    pub thing: Entity,
    /// The names of actions that take a `ref`.
    pub actions: Vec<String>,
}

/// Succeeds if somebody carries an item, even in a bag, and gives the first such.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, reads_only)]
pub struct Carries {
    /// Who to search.
    pub entity: Entity,
    /// The item itself, or its template or kind.
    pub item: Entity,
    /// How many are needed.
    #[data(default = 1, min = 1)]
    pub count: u32,
}
