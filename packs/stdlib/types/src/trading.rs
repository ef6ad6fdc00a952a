//! Coins and items passing between players and packs, whether or not the players are there.

use mudhost_pack_api::prelude::*;

/// Moves coins from one `Purse` to another, without a word. Characters need not be in play.
///
/// A short purse is refused, in words for the payer. So is paying from a purse to somebody who has
/// been deleted. What a pack pays them itself goes the way of their purse, and what a purse cannot
/// hold comes as a heap, so a timer can refund anybody.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn bet(world: &mut World, player: Entity) -> Outcome {
///     world.call(Pay::by(player, 5))?;
///     if world.chance(0.4) { world.call(Pay::to(player, 10)) } else { Ok(()) }
/// }
/// ```
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Pay {
    /// Who pays. With `None` the pack does, from what it has taken or from nothing.
    pub from: Option<Entity>,
    /// Who is paid. With `None` the coins are gone, unless the pack keeps count of them.
    pub to: Option<Entity>,
    /// How many.
    pub coins: u64,
}

impl Pay {
    /// Somebody pays the pack.
    pub fn by(payer: Entity, coins: u64) -> Self {
        Self { from: Some(payer), to: None, coins }
    }

    /// The pack pays somebody.
    pub fn to(payee: Entity, coins: u64) -> Self {
        Self { from: None, to: Some(payee), coins }
    }

    /// One pays another.
    pub fn between(payer: Entity, payee: Entity, coins: u64) -> Self {
        Self { from: Some(payer), to: Some(payee), coins }
    }
}

/// Takes an item out of somebody's hands, without a word, for a pack to keep until it calls
/// [`Deliver`]. Meanwhile the item is nowhere, in the main world.
///
/// It refuses whatever `give` would, such as what is worn, and a container that is not empty. It
/// emits `ItemGiven`, with the main world as the receiver, and refuses if that is cancelled.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// #[derive(Timer, Serialize, Deserialize)]
/// struct Mended { item: Entity, owner: Entity }
///
/// fn mend(world: &mut World, owner: Entity, item: Entity) -> Outcome {
///     world.call(Escrow { item, from: owner })?;
///     world.after(Duration::from_secs(60), Mended { item, owner }).map(drop)
/// }
///
/// fn mended(world: &mut World, Mended { item, owner }: Mended) -> Outcome {
///     world.call(Deliver { item, to: owner })
/// }
/// ```
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Escrow {
    /// What is taken.
    pub item: Entity,
    /// Who carries it.
    pub from: Entity,
}

/// Puts an item in somebody's hands, without a word, even if those are full or out of play. A heap
/// of coins goes into their purse.
///
/// It never refuses, so a timer can call it. Nothing happens if the item is gone. If `to` has been
/// deleted, the item goes as their belongings did: it is destroyed, unless it is a data file's
/// one of a kind, which goes to the starting room.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Deliver {
    /// What is handed over.
    pub item: Entity,
    /// To whom.
    pub to: Entity,
}
