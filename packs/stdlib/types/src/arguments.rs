//! Things, people and coins as the arguments of typed commands.

use mudhost_pack_api::prelude::*;

use crate::{Act, Find, Health, Npc, Phrase, Player, Scope};

/// Finds a character by their whole name, whether or not they are playing, or refuses.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, yields)]
pub struct CharacterNamed {
    /// In any case.
    pub name: String,
}

/// An argument: one thing that the actor carries. Those that are not worn come first.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn register(pack: &mut Pack) {
///     pack.typed_command("show <item> [to] <someone>", show);
/// }
///
/// fn show(world: &mut World, actor: Entity, item: CarriedItem, to: Someone) -> Outcome {
///     let act = Act::new(actor, "{actor} [show] {item} to {the target}.");
///     world.call(act.item(item.0).target(to.0))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CarriedItem(pub Entity);

impl Argument for CarriedItem {
    const SYNTAX: Syntax = Syntax::Name(&["inventory.items"]);

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(world.call(Find::new(actor, words).within(Scope::Carried).items().one())?[0]))
    }
}

/// An argument: one thing that the actor sees in the room or carries, a door, or the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearbyThing(pub Entity);

impl Argument for NearbyThing {
    const SYNTAX: Syntax = Syntax::Name(&["room.things", "inventory.items", "inventory.worn"]);

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(world.call(Find::new(actor, words).one())?[0]))
    }
}

/// An argument: one character or creature in the room, who may be the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Someone(pub Entity);

impl Argument for Someone {
    const SYNTAX: Syntax = Syntax::Name(&["room.things"]);

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        let found = world.call(Find::new(actor, words).within(Scope::Room).creatures().one())?[0];
        if world.has::<Player>(found) || world.has::<Npc>(found) || world.has::<Health>(found) {
            return Ok(Self(found));
        }
        let why = world.translate("stdlib:find-not-someone", &[]).unwrap_or_default();
        let act = Act::new(actor, why).item(found);
        refuse(world.call(Phrase { act })?)
    }
}

/// An argument: one thing or more that the actor carries, as for `3 arrows` or `all`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CarriedItems(pub Vec<Entity>);

impl Argument for CarriedItems {
    const SYNTAX: Syntax = CarriedItem::SYNTAX;

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        world.call(Find::new(actor, words).within(Scope::Carried).items()).map(Self)
    }
}

/// An argument: any character, by their whole name, whether or not they are playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyPlayer(pub Entity);

impl Argument for AnyPlayer {
    const SYNTAX: Syntax = Syntax::Word;

    fn read(world: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        world.call(CharacterNamed { name: words.into() }).map(Self)
    }
}

/// An argument: a number of coins above zero, which the actor need not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coins(pub u64);

impl Argument for Coins {
    const SYNTAX: Syntax = Syntax::Integer { min: 1, max: u64::MAX };

    fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(words.parse()?))
    }
}

impl Coins {
    /// The sum in the game's language: `5 coins`.
    pub fn text(&self, world: &World) -> Text {
        let count = mudhost_pack_api::ToMessageValue::to_message_value(&self.0);
        world.translate("stdlib:coins", &[("count", count)]).unwrap_or_default()
    }
}
