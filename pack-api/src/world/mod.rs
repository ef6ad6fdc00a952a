//! What a callback can do.

mod behaviour;
mod cached;
mod console;
mod entities;
mod events;
mod fetch;
mod fields;
mod messages;
mod preview;
mod query;
mod records;
mod relations;
mod responses;
mod templates;
mod timers;
mod trees;
mod worlds;
mod zones;

use std::{ops::RangeInclusive, time::Duration};

pub use behaviour::Attach;
pub use entities::Bundle;
pub use fetch::{Fetch, ReadOnly};
pub use fields::{FieldType, FieldTypes, Fields};
pub use preview::Preview;
pub use query::{Later, Query};
pub use responses::Response;
pub use timers::TimerId;

use crate::{
    Data, Entity, InPlay, Outcome, Question, Signal, Stop, Text, Uuid,
    abi::{description::Request, host_table::HostHandle},
    data::{decode, encoded},
    pack::index,
};

/// A request of this size needs no allocation.
const USUAL_REQUEST_BYTES: usize = 256;

/// The game, as one callback sees it.
///
/// Values are copied in and out, so nothing borrowed from the world can dangle. Whatever is
/// done here, output included, is undone unless the callback returns `Ok`.
///
/// The types of an optional dependency that is absent read as empty, and writing one is a fault.
pub struct World {
    host: HostHandle,
}

opaque_debug!(World, Later<'a>, Preview<'a>, Query<W, F>, Fields<F>);

/// For calls that fail only through a bug in the pack.
#[inline]
fn sure<T>(outcome: Outcome<T>) -> T {
    match outcome {
        Ok(value) => value,
        // The fault names the caller's line already, so it unwinds past the panic hook.
        Err(stop) => std::panic::resume_unwind(Box::new(stop)),
    }
}

fn ignore(_: &[u8]) {}

fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

impl World {
    pub(crate) fn new(host: HostHandle) -> Self {
        Self { host }
    }

    #[track_caller]
    fn request<T>(&self, request: Request, read: impl FnOnce(&[u8]) -> T) -> Outcome<Option<T>> {
        match postcard::to_slice(&request, &mut [0; USUAL_REQUEST_BYTES]) {
            Ok(bytes) => self.host.request(bytes[..].into(), read),
            Err(_) => self.host.request(postcard::to_stdvec(&request)?[..].into(), read),
        }
    }

    pub(crate) fn handle(&self) -> &HostHandle {
        &self.host
    }

    /// Sends a line to an entity's player. Nothing happens if it has none, or none is connected.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, player: Entity) {
    /// world.tell(player, "It rains.");
    /// world.tell(player, Text::new().styled(Color::Red, "Thunder").plain(" follows."));
    /// # }
    /// ```
    #[track_caller]
    pub fn tell(&self, entity: Entity, text: impl Into<Text>) {
        sure(self.host.tell(entity.to_bits(), text.into().as_encoded().into(), ignore));
    }

    /// Sends a [`Signal`] to an entity's player. Nothing happens if none is connected. Not every
    /// client can show it, so say in text too whatever matters.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, player: Entity) {
    /// world.signal(player, Sound::new("bell.ogg").volume(60));
    /// # }
    /// ```
    #[track_caller]
    pub fn signal<S: Signal>(&self, entity: Entity, signal: S) {
        sure(self.host.signal(index::<S>(), entity.to_bits(), encoded(&signal)[..].into(), ignore));
    }

    /// Shows a prompt, and gives the player's next line to the question's callback in place of
    /// running it. A refusal there leaves the question open. A new question replaces an open one,
    /// and `quit` and the host's `@` commands still work. [`Text::choice`] offers answers to click.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Question, Serialize, Deserialize)]
    /// struct NameShip { ship: Entity }
    ///
    /// fn launch(world: &mut World, call: &Call) -> Outcome {
    ///     let ship = world.spawn(())?;
    ///     world.ask(call.actor, "What is her name? ", NameShip { ship })
    /// }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.command("launch", launch);
    ///     pack.question(|world, answer: Answer<NameShip>| {
    ///         world.tell(answer.player, format!("The {} is afloat.", answer.line));
    ///         Ok(())
    ///     });
    /// }
    /// ```
    #[track_caller]
    pub fn ask<Q: Question>(
        &mut self,
        player: Entity,
        prompt: impl Into<Text>,
        question: Q,
    ) -> Outcome {
        let (prompt, row) = (prompt.into(), encoded(&question));
        let (prompt, row) = (prompt.as_encoded().into(), row[..].into());
        self.host.ask(index::<Q>(), player.to_bits(), prompt, row, ignore).map(drop)
    }

    /// The characters in play, in every world.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) -> Outcome {
    /// for player in world.players() {
    ///     let is_admin = world.get::<Account>(player).is_some_and(|it| it.role == Role::Admin);
    ///     let is_linked = world.get::<InPlay>(player).is_some_and(|it| it.linked);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn players(&self) -> Vec<Entity> {
        self.query::<()>().with::<InPlay>().in_every_world().entities()
    }

    /// Runs the command that the running one replaced, for the same actor. Returns false if it
    /// replaced none.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn look(world: &mut World, call: &Call) -> Outcome {
    ///     world.call_replaced(&call.args)?;
    ///     world.tell(call.actor, "Snow is falling.");
    ///     Ok(())
    /// }
    /// ```
    #[track_caller]
    pub fn call_replaced(&mut self, args: &str) -> Outcome<bool> {
        Ok(self.host.call_replaced(args.into(), ignore)?.is_some())
    }

    /// Runs a line as if `actor` had typed it, and returns its refusal instead of showing it. It
    /// answers no question, and `quit` and every command that needs a role are refused.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn greet(world: &mut World, innkeeper: Entity) -> Outcome {
    ///     world.perform(innkeeper, "say Wipe your feet.")
    /// }
    /// ```
    #[track_caller]
    pub fn perform(&mut self, actor: Entity, line: &str) -> Outcome {
        self.host.perform(actor.to_bits(), line.into(), ignore).map(drop)
    }

    /// Runs `work`, and undoes it if it refuses or faults, while the callback goes on.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn take(_: &mut World, _: Entity) -> Outcome { Ok(()) }
    /// # fn f(world: &mut World, items: Vec<Entity>) {
    /// let taken = items.iter().filter(|&&item| world.attempt(|world| take(world, item)).is_ok());
    /// # }
    /// ```
    #[track_caller]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        self.host.begin_attempt(ignore)?;
        let outcome = work(self);
        self.host.end_attempt(outcome.is_ok(), ignore)?;
        outcome
    }

    /// Runs one entity's share of a system, and says whether it succeeded. As in
    /// [`World::attempt`], a failure undoes only `work`; but a fault is also reported to the admins,
    /// and even a runaway chain of events ends here. So one bad entity does not get the system
    /// paused for all. A panic still ends the whole callback.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn graze(_: &mut World, _: Entity) -> Outcome { Ok(()) }
    /// fn pasture(world: &mut World, _: Tick) -> Outcome {
    ///     for sheep in world.query::<()>().with_tag("sheep").entities() {
    ///         world.isolate(|world| graze(world, sheep));
    ///     }
    ///     Ok(())
    /// }
    /// ```
    #[track_caller]
    pub fn isolate(&mut self, work: impl FnOnce(&mut World) -> Outcome) -> bool {
        sure(self.host.begin_attempt(ignore));
        let outcome = work(self);
        let fault = if let Err(Stop::Fault(message)) = &outcome { message.as_str() } else { "" };
        sure(self.host.end_isolated(outcome.is_ok(), fault.into(), ignore)).is_some()
    }

    /// Whether a pack is running. For optional dependencies.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) -> Outcome {
    /// let verb = if world.has_pack("weather") { "wade" } else { "walk" };
    /// # Ok(()) }
    /// ```
    pub fn has_pack(&self, name: &str) -> bool {
        sure(self.host.has_pack(name.into(), ignore)).is_some()
    }

    /// The command that a player's first word runs, as `pack:name`, whether the word is its name,
    /// an alias or an abbreviation. A command that yields is left out, since anything else may take its word.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) {
    /// assert_eq!(world.command_for("hel").as_deref(), Some("host:help"));
    /// # }
    /// ```
    pub fn command_for(&self, word: &str) -> Option<String> {
        sure(self.request(Request::CommandFor(word), |name| String::from_utf8_lossy(name).into()))
    }

    /// Whether a player's first word may run a command. Unlike [`World::command_for`], it counts
    /// those that [yield](crate::CommandOptions::yields), which run only if nothing else takes the word.
    pub fn is_command(&self, word: &str) -> bool {
        sure(self.request(Request::IsCommand(word), ignore)).is_some()
    }

    /// The number of the latest tick.
    pub fn tick(&self) -> u64 {
        self.clock()[0]
    }

    /// How long this world has been running. It stands still while the game is stopped, and
    /// during a callback.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) -> Outcome {
    /// let hours_up = world.now().as_secs() / 3600;
    /// let real_day = world.unix_time().as_secs() / 86_400;
    /// let is_tenth_tick = world.tick() % 10 == 0;
    /// # Ok(()) }
    /// ```
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.clock()[1])
    }

    /// The time since 1970 at which the current input arrived. Use this and not the system's
    /// clock, so that the same inputs give the same world.
    pub fn unix_time(&self) -> Duration {
        Duration::from_micros(self.clock()[2])
    }

    fn clock(&self) -> [u64; 3] {
        let read = |mut bytes: &[u8]| std::array::from_fn(|_| u64::read_fixed(&mut bytes));
        sure(self.host.clock(read)).unwrap_or_default()
    }

    /// A number in a range, each as likely as the next. Every callback has dice of its own, so
    /// one more roll here changes no roll elsewhere. Panics if the range is empty.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) {
    /// let damage = world.roll(1..=6) + world.roll(1..=6);
    /// # }
    /// ```
    #[track_caller]
    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "cannot roll in the empty range {range:?}");
        let sides = u128::from(range.end().abs_diff(*range.start())) + 1;
        range.start().wrapping_add_unsigned(((u128::from(self.random()) * sides) >> 64) as u64)
    }

    /// True with the given probability, from 0 to 1.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World) -> Outcome {
    /// let loot = if world.chance(0.05) { "a ruby" } else { "a pebble" };
    /// # Ok(()) }
    /// ```
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.random() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    /// A random UUID. It comes from the callback's dice, so a replay gets the same.
    ///
    /// ```
    /// # use mudhost_pack_api::{Uuid, prelude::*};
    /// # fn f(world: &mut World) {
    /// let receipt: Uuid = world.new_uuid();
    /// # }
    /// ```
    pub fn new_uuid(&mut self) -> Uuid {
        let bits = u128::from(self.random()) << 64 | u128::from(self.random());
        uuid::Builder::from_random_bytes(bits.to_le_bytes()).into_uuid()
    }

    fn random(&mut self) -> u64 {
        sure(self.host.random(decode)).unwrap_or_default()
    }
}
