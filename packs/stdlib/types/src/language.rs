//! What things are called, which of them a player means, and how deeds are told.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// How something looks, and what players call it.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// As it stands in a sentence: `a brass lantern`, `Ann`. For a room, its title.
    #[data(not_empty)]
    pub name: String,
    /// Its line in a room, in place of `A brass lantern is here.`
    #[data(default)]
    pub short: String,
    /// What `look` shows.
    #[data(default)]
    pub long: String,
    /// What it answers to, besides the words of its name.
    pub keywords: Vec<String>,
    /// The name of several, without an article, where the usual rules would get it wrong.
    #[data(default)]
    pub plural: String,
    /// What stands for it.
    #[data(default)]
    pub pronouns: Pronouns,
}

/// What stands for something in a sentence.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pronouns {
    /// It, its.
    #[default]
    It,
    /// He, him, his.
    He,
    /// She, her.
    She,
    /// They, them, their, of one person: `Ann sits`, but `they sit`.
    They,
    /// They, of a name that is itself plural: `some boots are here`.
    Plural,
}

/// The gender of a name, and those of its forms that the game's language cannot work out. They
/// are used in sentences, and players can type them.
///
/// ```toml
/// Description.name = "ein Bär"
/// Forms = { gender = "masculine", of = { acc = "einen Bären", dat = "einem Bären", plural = "Bären" } }
/// ```
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(yields)]
pub struct Forms {
    /// Without it, an article tells the gender, or else `Description.pronouns`.
    pub gender: Option<Gender>,
    /// Each form under its name: a case such as `acc`; `the` or `the-acc`; or for a number of them
    /// `plural`, `few` or `few-acc`. The language's `grammar.ftl` says which it asks for.
    pub of: BTreeMap<String, String>,
}

/// A name's grammatical gender.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Gender {
    Masculine,
    Feminine,
    Neuter,
    /// Of a person of either sex, or a noun of a language that joins the first two.
    Common,
}

/// Parts of a room or a thing that can be looked at, and are not things themselves.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// Each text, under the words that it answers to.
    pub of: BTreeMap<String, String>,
}

/// On something that only builders and admins can see.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Unseen;

/// Finds what a player means by `lantern`, `the brass lant`, `2.coin`, `3 arrows`, `all`,
/// `all.coin` or `me`. It gives at least one thing, or refuses and says why.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn tickle(world: &mut World, call: &Call) -> Outcome {
///     let victim = world.call(Find::new(call.actor, &call.args).creatures().one())?[0];
///     world.call(Act::new(call.actor, "{actor} [tickle] {the target}.").target(victim))
/// }
/// ```
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Entity>)]
#[non_exhaustive]
pub struct Find {
    /// Who looks.
    pub actor: Entity,
    /// What was typed.
    pub words: String,
    /// Where to look.
    pub scope: Scope,
    /// What `all` means, and which comes first where the words fit several. It never changes what
    /// `2.guard` means.
    pub sort: Sort,
    /// Refuse words that mean several things.
    pub one: bool,
    /// The refusal if nothing fits, in place of the scope's own.
    pub missing: Option<String>,
}

/// Where [`Find`] looks.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub enum Scope {
    /// What the actor sees in the room, then what they carry, and then the doors. Failing those,
    /// the containers inside open ones that they carry.
    Reach,
    /// What the actor sees in the room.
    Room,
    /// What the actor carries or wears.
    Carried,
    /// These, counted in this order. They may be templates.
    Among(Vec<Entity>),
}

/// What [`Find`] prefers.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// No preference.
    Any,
    /// Items that nobody is wearing.
    Items,
    /// Items that are worn.
    Worn,
    /// Characters, NPCs, and whatever else has `Health`.
    Creatures,
}

impl Find {
    /// Looks for anything within the actor's reach.
    pub fn new(actor: Entity, words: &str) -> Self {
        let (scope, sort) = (Scope::Reach, Sort::Any);
        Self { actor, words: words.into(), scope, sort, one: false, missing: None }
    }

    /// Looks in another scope.
    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Prefers creatures.
    pub fn creatures(self) -> Self {
        Self { sort: Sort::Creatures, ..self }
    }

    /// Prefers items that are not worn.
    pub fn items(self) -> Self {
        Self { sort: Sort::Items, ..self }
    }

    /// Prefers items that are worn.
    pub fn worn(self) -> Self {
        Self { sort: Sort::Worn, ..self }
    }

    /// Gives exactly one thing.
    pub fn one(self) -> Self {
        Self { one: true, ..self }
    }

    /// Refuses with this if nothing fits.
    pub fn or_say(self, missing: impl Into<String>) -> Self {
        Self { missing: Some(missing.into()), ..self }
    }
}

/// Tells an actor, a target and everybody else in the room each their own sentence.
///
/// `{actor} [swing] {actor.their} axe at {the target}.` reads `You swing your axe at the goblin.`
/// to Ann, `Ann swings her axe at you.` to the goblin, and `Someone swings...` in the dark.
///
/// | In the text | Gives |
/// |---|---|
/// | `{actor}`, `{target}`, `{item}` | `you` or the name; `yourself` or `herself` for a target who is the actor |
/// | `{the item}` | the same, with `the` for `a`, `an` or `some` |
/// | `{actor's}`, `{the target's}` | `your`, `Ann's` |
/// | `{actor.they}`, `.them`, `.their`, `.themself` | a pronoun |
/// | `[swing]`, `[are]`, `[flee\|flees]` | the verb, agreeing with the name or `.they` before it |
/// | `{words}` | the `words`, which are never read as any of these |
///
/// A catalogue spells `{the item}` as `{the-item}`, and `{actor's}` as `{actor.s}`. Other languages
/// have cases and more forms of a verb: `{actor} [lächelst|lächelt|lächeln] {the target.acc} an.`
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[data(safe)]
pub struct Act {
    /// The sentence, such as `{actor} [bow] to {the target}.`
    pub text: Text,
    /// Who does it. Those in the same room are told.
    #[data(builders(near))]
    pub actor: Entity,
    /// To whom.
    #[data(builders(near))]
    pub target: Option<Entity>,
    /// With what.
    #[data(builders(any))]
    pub item: Option<Entity>,
    /// How many of the item.
    #[data(default = 1)]
    pub count: u32,
    /// What stands for `{words}`.
    #[data(default)]
    pub words: String,
    /// The actor's sentence instead. An empty one is not told.
    pub to_actor: Option<Text>,
    /// The target's sentence instead.
    pub to_target: Option<Text>,
    /// The onlookers' sentence instead.
    pub to_others: Option<Text>,
    /// It is the actor's own speech or gesture, so that those who ignore the actor are spared it.
    #[data(default)]
    pub social: bool,
}

impl Act {
    /// A sentence about an actor alone.
    pub fn new(actor: Entity, text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            actor,
            target: None,
            item: None,
            count: 1,
            words: String::new(),
            to_actor: None,
            to_target: None,
            to_others: None,
            social: false,
        }
    }

    /// Sets `{target}`.
    pub fn target(self, target: impl Into<Option<Entity>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Sets `{item}`.
    pub fn item(self, item: impl Into<Option<Entity>>) -> Self {
        Self { item: item.into(), ..self }
    }

    /// Makes `{item}` plural.
    pub fn count(self, count: usize) -> Self {
        Self { count: count.try_into().unwrap_or(u32::MAX), ..self }
    }

    /// Sets `{words}`.
    pub fn words(self, words: impl Into<String>) -> Self {
        Self { words: words.into(), ..self }
    }

    /// Gives the actor another sentence, or with `""` none.
    pub fn to_actor(self, text: impl Into<Text>) -> Self {
        Self { to_actor: Some(text.into()), ..self }
    }

    /// Gives the target another sentence, or with `""` none.
    pub fn to_target(self, text: impl Into<Text>) -> Self {
        Self { to_target: Some(text.into()), ..self }
    }

    /// Gives onlookers another sentence, or with `""` none.
    pub fn to_others(self, text: impl Into<Text>) -> Self {
        Self { to_others: Some(text.into()), ..self }
    }

    /// Spares those who ignore the actor.
    pub fn social(self) -> Self {
        Self { social: true, ..self }
    }
}

/// Gives the actor's sentence of an [`Act`], and tells nobody. It is for refusals and lists.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Text)]
pub struct Phrase {
    /// What to put into words.
    pub act: Act,
}

/// Names things as a sentence would list them: `a sword, two loaves of bread and Ann`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = String)]
pub struct ListNames {
    /// The things, or their templates.
    pub things: Vec<Entity>,
}

/// Gives what something is called in a sentence: `a brass lantern`, `Ann`. It is `something` for
/// what has no name, or is gone.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = String, yields)]
pub struct NameOf {
    /// A thing, a template, or a character in play or not.
    pub entity: Entity,
}

/// A page for `help`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct HelpTopic {
    /// What it is called, the chief name first.
    #[data(not_empty)]
    pub names: Vec<String>,
    /// The page.
    pub text: String,
}

/// Lists the other things of the same name and place as one that words have found. There are none
/// if the words pick one out, as `2.corpse` does.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Entity>, yields)]
pub struct Lookalikes {
    /// Who typed the words.
    pub actor: Entity,
    /// What was typed.
    pub words: String,
    /// What they found.
    pub thing: Entity,
}
