//! Shops, crafts and rewards.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Item;

/// On a creature or a counter that trades. Its goods and its coins never run out.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Shop {
    /// The templates that it sells.
    #[data(has = Item)]
    pub sells: Vec<Entity>,
    /// The templates or kinds that it buys. With none, it buys anything of value.
    pub buys: Vec<Entity>,
    /// Its price, as a multiple of an item's value.
    #[data(default = 1.0, min = 0, max = 1000)]
    pub charges: f32,
    /// What it pays, likewise.
    #[data(default = 0.4, min = 0, at_most = "charges", builders(max = 0.5))]
    pub pays: f32,
}

/// A price is being worked out, to be shown or paid. Handlers change it and do nothing else.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Pricing {
    /// The [`Shop`].
    #[data(has = Shop)]
    pub shop: Entity,
    /// Who trades there.
    pub customer: Entity,
    /// The item, or its template.
    pub item: Entity,
    /// The customer is buying, and not selling.
    pub buying: bool,
    /// For one, in coins.
    #[data(min = 0, coins)]
    pub price: f64,
}

/// A customer has paid for an item, or is about to be paid for one.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Trading {
    /// The [`Shop`].
    #[data(has = Shop)]
    pub shop: Entity,
    /// Who trades there.
    pub customer: Entity,
    /// The item.
    pub item: Entity,
    /// The customer is buying, and not selling.
    pub buying: bool,
}

/// A way to make something. It is known by the name of what it makes.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Recipe {
    /// The template that is made.
    #[data(has = Item, builders(own))]
    pub makes: Entity,
    /// The templates that are used up, each as often as it is needed.
    #[data(not_empty)]
    pub needs: Vec<Entity>,
    /// Something that must be in the room, or its template, such as an anvil.
    pub at: Option<Entity>,
}

/// Somebody has made an item by a [`Recipe`].
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Crafted {
    /// Who.
    pub player: Entity,
    /// What.
    #[data(builders(anywhere))]
    pub item: Entity,
}

/// Makes an item in somebody's hands, even if they are full, and tells them.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, safe)]
pub struct GiveItem {
    /// Who gets it.
    pub to: Entity,
    /// Its template.
    #[data(has = Item, builders(any))]
    pub template: Entity,
}

/// Destroys items that somebody has, and tells them. Fails if they have too few.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct TakeItem {
    /// Who has them.
    pub from: Entity,
    /// The item itself, or its template or kind.
    #[data(builders(own))]
    pub item: Entity,
    /// How many.
    #[data(default = 1, min = 1)]
    pub count: u32,
}

/// Adds coins to somebody's purse, and tells them.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct GiveMoney {
    /// Who gets them.
    pub to: Entity,
    /// How many.
    pub coins: u64,
}

/// Takes coins from somebody's purse, and tells them. Fails if there are too few.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct TakeMoney {
    /// Who pays.
    #[data(builders(present))]
    pub from: Entity,
    /// How many.
    pub coins: u64,
}

/// A customer is about to see or use a shop. A handler may refuse them, or change the goods.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Shopping {
    /// The [`Shop`].
    #[data(has = Shop)]
    pub shop: Entity,
    /// Who trades there.
    pub customer: Entity,
    /// At first `Shop.sells`. An item that the shop holds may be added, and is sold itself.
    pub goods: Vec<Entity>,
}

/// A shop is about to turn a deal down. A handler may refuse first, in its own words.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Declining {
    /// The [`Shop`].
    #[data(has = Shop)]
    pub shop: Entity,
    /// Who trades there.
    pub customer: Entity,
    /// What is wrong.
    pub why: Declined,
}

/// The reason for a [`Declining`].
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// The shop has no such thing.
    NotForSale,
    /// The customer has no such thing.
    NotCarried,
    /// The shop would give nothing for it.
    Unwanted,
    /// The customer has too few coins.
    TooDear,
}

/// Gives the price of one item, after [`Pricing`]. Fails for what has no [`Shop`].
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u64, yields)]
pub struct PriceAt {
    /// The [`Shop`].
    pub shop: Entity,
    /// Who trades there.
    pub customer: Entity,
    /// The item, or its template.
    pub item: Entity,
    /// The customer is buying, and not selling.
    pub buying: bool,
}
