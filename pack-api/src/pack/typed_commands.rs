//! Commands whose arguments are declared. The host splits the line, and each argument's type makes
//! a value of its words.

use std::{fmt, ops::Deref};

use super::{CommandOptions, Pack};
use crate::{
    Entity, Outcome, World,
    abi::{
        Found,
        description::{ArgumentSyntax, Purpose, Setting},
    },
    fault,
};

impl Pack {
    /// Adds a command from the way in which it is typed. Its function takes the world, the actor,
    /// and one [`Argument`] for each `<name>`, in order. A line that does not fit is refused with the
    /// reason and the usage, which `help` shows too, and clients complete what comes next.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Argument, PartialEq)]
    /// enum Side { Heads, Tails }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.typed_command("toss [<times>] for|on <side>", toss).help("Tosses a coin.");
    /// }
    ///
    /// fn toss(world: &mut World, actor: Entity, times: Option<u8>, side: Side) -> Outcome {
    ///     let tosses = (0..times.unwrap_or(1)).map(|_| world.chance(0.5));
    ///     let wins = tosses.filter(|&is_heads| is_heads == (side == Side::Heads)).count();
    ///     world.tell(actor, format!("Wins: {wins}."));
    ///     Ok(())
    /// }
    /// ```
    ///
    /// | In the pattern | Is |
    /// |---|---|
    /// | the first word | the command |
    /// | `to`, `for\|on` | that word, or one of those, in any case |
    /// | `<name>` | an argument |
    /// | `[coins]`, `[for <price>]` | something that may be left out. An argument in it is an `Option` |
    ///
    /// Another pattern with the same first word adds a form to the command, and the first form that
    /// fits is run. The forms share their options, such as a role, and their help is joined.
    ///
    /// A pattern may have 16 parts, 6 arguments and 4 pairs of brackets, and a command 32 forms. A
    /// build is refused if a pattern and its function disagree.
    #[track_caller]
    pub fn typed_command<A, F: TypedCommand<A>>(
        &mut self,
        pattern: &str,
        run: F,
    ) -> CommandOptions<'_> {
        let name = pattern.split_whitespace().next().unwrap_or_default();
        let is_form = |it: &&Setting| matches!(it, Setting::Form { .. });
        let mut declared = self.description.callbacks.iter();
        let place =
            declared.position(|it| it.name == name && it.options.iter().any(|it| is_form(&it)));
        let place = place.unwrap_or(self.callbacks.len());
        if place == self.callbacks.len() {
            self.add(name, Purpose::Command, no_such_form);
        }
        let declaration = &mut self.description.callbacks[place];
        let number = declaration.options.iter().filter(is_form).count();
        let earlier = std::mem::replace(&mut self.callbacks[place], Box::new(no_such_form));
        self.callbacks[place] = Box::new(move |world, input, out| {
            let (actor, _, _, form, words): (Entity, &str, &str, usize, Vec<Option<&str>>) =
                postcard::from_bytes(input)?;
            if form == number {
                run.run(world, actor, &words).map(|()| true)
            } else {
                earlier(world, input, out)
            }
        });
        declaration
            .options
            .push(Setting::Form { pattern: pattern.into(), arguments: F::arguments() });
        CommandOptions(declaration)
    }
}

fn no_such_form(_: &mut World, _: &[u8], _: &mut Vec<u8>) -> Found {
    fault("the command has no such form")
}

/// What a player can give to a [typed command](Pack::typed_command).
///
/// | Type | Takes |
/// |---|---|
/// | `u8` to `u64`, `i8` to `i64` | a whole number that fits, such as `12` or `1,000` |
/// | [`Between<1, 6>`](Between) | a whole number in that range |
/// | `f32`, `f64` | any finite number |
/// | [`Word`] | one word, as it was typed |
/// | `String` | any text, as it was typed |
/// | an enum with `#[derive(Argument)]` | a variant's name, such as `rock-paper` for `RockPaper`, or enough of its start |
/// | `Option` of any | an argument in brackets |
///
/// `stdlib`'s types crate has more, for things, people and coins. For a type of your own, say what
/// is typed and how to read it:
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # #[derive(Component, Serialize, Deserialize)] struct Locker { number: u32 }
/// struct NumberedLocker(Entity);
///
/// impl Argument for NumberedLocker {
///     const SYNTAX: Syntax = u32::SYNTAX;
///
///     fn read(world: &mut World, _actor: Entity, words: &str) -> Outcome<Self> {
///         let number: u32 = words.parse()?;
///         let found = world.query::<&Locker>().find(|_, locker| locker.number == number);
///         Ok(Self(found.or_refuse("There is no such locker.")?.0))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a command",
    note = "use a number, `Word`, `String`, or a type that implements or derives `Argument`"
)]
pub trait Argument: Sized {
    /// What may be typed for it.
    const SYNTAX: Syntax;

    #[doc(hidden)]
    const ABSENT: Option<fn() -> Self> = None;

    /// Makes the value, or refuses. The words fit [`Self::SYNTAX`]: a number is one that `parse`
    /// accepts, and a choice is given in full.
    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self>;
}

/// What may be typed for an [`Argument`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Syntax {
    /// A whole number in a range.
    Integer {
        /// The least.
        min: i64,
        /// The greatest.
        max: u64,
    },
    /// Any finite number.
    Number,
    /// One word.
    Word,
    /// One word or more: as many as leave enough for the rest of the pattern.
    Text,
    /// One of these words, in any case, or the start of only one.
    Choice(&'static [&'static str]),
    /// Words that name something. They are taken as for `Text`, except that before a `Text` they
    /// are as few as possible. Clients complete them from the names in these lists of their views,
    /// such as `inventory.items`.
    Name(&'static [&'static str]),
}

impl From<Syntax> for ArgumentSyntax {
    fn from(syntax: Syntax) -> Self {
        let owned = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
        match syntax {
            Syntax::Integer { min, max } => Self::Integer { min, max },
            Syntax::Number => Self::Number,
            Syntax::Word => Self::Word,
            Syntax::Text => Self::Text,
            Syntax::Choice(words) => Self::Choice(owned(words)),
            Syntax::Name(lists) => Self::Name(owned(lists)),
        }
    }
}

/// A whole number from `MIN` to `MAX`, as the argument of a command.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn knock(world: &mut World, actor: Entity, Between(times): Between<1, 5>) -> Outcome {
///     (0..times).for_each(|_| world.tell(actor, "Knock."));
///     Ok(())
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Between<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> Argument for Between<MIN, MAX> {
    const SYNTAX: Syntax = Syntax::Integer { min: MIN as i64, max: MAX as u64 };

    fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        parse(words).map(Self)
    }
}

/// One word of a command, as it was typed. It derefs to `str`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word(pub String);

impl Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! arguments {
    ($($ty:ty: $syntax:expr, $read:expr;)*) => {$(
        impl Argument for $ty {
            const SYNTAX: Syntax = $syntax;

            fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
                $read(words)
            }
        }
    )*};
    ($($ty:ty),*) => {
        arguments!($($ty: Syntax::Integer { min: <$ty>::MIN as i64, max: <$ty>::MAX as u64 }, parse;)*);
    };
}

fn parse<T: std::str::FromStr<Err: std::error::Error>>(words: &str) -> Outcome<T> {
    Ok(words.parse()?)
}

impl Argument for f32 {
    const SYNTAX: Syntax = Syntax::Number;

    fn read(world: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        match parse::<Self>(words)? {
            number if number.is_finite() => Ok(number),
            _ => crate::refuse(world.__message("host:number-too-large", vec![])),
        }
    }
}

arguments!(u8, u16, u32, u64, usize, i8, i16, i32, i64);
arguments! {
    f64: Syntax::Number, parse;
    String: Syntax::Text, parse;
    Word: Syntax::Word, |words| parse(words).map(Word);
}

impl<T: Argument> Argument for Option<T> {
    const SYNTAX: Syntax = T::SYNTAX;
    const ABSENT: Option<fn() -> Self> = Some(|| None);

    fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
        T::read(world, actor, words).map(Some)
    }
}

fn read<A: Argument>(world: &mut World, actor: Entity, words: Option<&str>) -> Outcome<A> {
    match (words, A::ABSENT) {
        (Some(words), _) => A::read(world, actor, words),
        (None, Some(absent)) => Ok(absent()),
        (None, None) => fault("the command lacks an argument"),
    }
}

/// A function for [`Pack::typed_command`].
#[diagnostic::on_unimplemented(
    message = "this is not the function of a typed command",
    note = "write `fn(world: &mut World, actor: Entity, ...) -> Outcome`, where each further parameter is an `Argument`: a number, `Word`, `String`, a type such as `CarriedItem`, or an enum with `#[derive(Argument)]`; a closure must state its types"
)]
pub trait TypedCommand<Arguments>: Send + Sync + 'static {
    #[doc(hidden)]
    fn arguments() -> Vec<(ArgumentSyntax, bool)>;
    #[doc(hidden)]
    fn run(&self, world: &mut World, actor: Entity, words: &[Option<&str>]) -> Outcome;
}

macro_rules! functions {
    ($($part:ident)*) => {
        #[allow(non_snake_case, unused_variables, unused_mut)]
        impl<Run, $($part: Argument),*> TypedCommand<($($part,)*)> for Run
        where
            Run: Fn(&mut World, Entity, $($part),*) -> Outcome + Send + Sync + 'static,
        {
            fn arguments() -> Vec<(ArgumentSyntax, bool)> {
                vec![$(($part::SYNTAX.into(), $part::ABSENT.is_some())),*]
            }

            fn run(&self, world: &mut World, actor: Entity, words: &[Option<&str>]) -> Outcome {
                let mut words = words.iter().copied();
                $(let $part = read(world, actor, words.next().flatten())?;)*
                self(world, actor, $($part),*)
            }
        }
        functions!(@shorter $($part)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { functions!($($rest)*); };
}

functions!(A B C D E F);
