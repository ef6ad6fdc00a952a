//! Behaviour that comes and goes. It is all saved with the world.

use std::time::Duration;

use super::{World, ignore, micros, sure};
use crate::{
    Entity, EventType, HandlerName, Message, Outcome, SystemName,
    data::{decode, encoded},
    pack::index,
};

/// How a handler is attached. See [`World::attach`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Attach<'a> {
    holder: Entity,
    field: &'a str,
    once: bool,
    duration: Duration,
}

impl<'a> Attach<'a> {
    /// To an entity, a template or a world, until it is detached or that is destroyed.
    pub fn to(holder: Entity) -> Self {
        Self { holder, field: "", once: false, duration: Duration::MAX }
    }

    /// Only for events that name the holder in this field, and not in just any.
    pub fn as_field(self, field: &'a str) -> Self {
        Self { field, ..self }
    }

    /// Until it has run without refusing or faulting.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// For a time.
    pub fn lasting(self, duration: Duration) -> Self {
        Self { duration, ..self }
    }
}

impl World {
    /// Attaches one of this pack's [`manual`](crate::HandlerOptions::manual) event
    /// handlers, in place of any earlier attachment to the same holder.
    ///
    /// | Attached to | It runs |
    /// |---|---|
    /// | an entity | for each event that names the entity; for an event that names none, such as `Tick`, once for each holder |
    /// | a template | as if attached to each instance |
    /// | a world | for every such event in that world |
    ///
    /// To take over a player's input, attach a handler of [`LineTyped`](crate::LineTyped).
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// const SHIVER: Handler<Tick> = Handler::new("shiver");
    ///
    /// fn shiver(world: &mut World, tick: &mut Event<Tick>) -> Outcome {
    ///     tick.holder().into_iter().for_each(|victim| world.tell(victim, "You shiver."));
    ///     Ok(())
    /// }
    ///
    /// fn chill(world: &mut World, victim: Entity) -> Outcome {
    ///     world.attach(SHIVER, Attach::to(victim).lasting(Duration::from_secs(2)))
    /// }
    /// # fn register(pack: &mut Pack) {
    /// pack.handler(SHIVER, shiver).manual();
    /// # }
    /// ```
    #[track_caller]
    pub fn attach(&mut self, handler: impl HandlerName, how: Attach) -> Outcome {
        let Attach { holder, field, once, duration } = how;
        self.host
            .attach(
                handler.text().into(),
                holder.to_bits(),
                field.into(),
                once,
                micros(duration),
                ignore,
            )
            .map(drop)
    }

    /// The reverse of [`World::attach`].
    #[track_caller]
    pub fn detach(&mut self, handler: impl HandlerName, holder: Entity) -> Outcome {
        self.attach(handler, Attach::to(holder).lasting(Duration::ZERO))
    }

    /// Whether an entity has an attached handler or a tree for an event, its own or inherited.
    /// Nothing is run.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Event, Serialize, Deserialize)] struct Knock { door: Entity }
    /// # fn f(world: &mut World, door: Entity) -> Outcome {
    /// if !world.handles::<Knock>(door) {
    ///     return refuse("Nobody is in.");
    /// }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn handles<E: EventType>(&self, entity: Entity) -> bool {
        sure(self.host.handles(index::<E>(), entity.to_bits(), ignore)).is_some()
    }

    /// Makes a system run in the current world. It also ends a pause.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// const BIRDSONG: System = System::new("birdsong");
    /// const SUNRISE: System = System::new("sunrise");
    ///
    /// fn sunrise(world: &mut World, _: Tick) -> Outcome {
    ///     world.add_system(BIRDSONG)?;
    ///     world.pause_system(SUNRISE, Duration::from_secs(3600))
    /// }
    /// ```
    #[track_caller]
    pub fn add_system(&mut self, system: impl SystemName) -> Outcome {
        self.pause_system(system, Duration::ZERO)
    }

    /// Keeps a system from running in the current world until it is added again.
    #[track_caller]
    pub fn remove_system(&mut self, system: impl SystemName) -> Outcome {
        self.pause_system(system, Duration::MAX)
    }

    /// Keeps a system from running in the current world for a time.
    #[track_caller]
    pub fn pause_system(&mut self, system: impl SystemName, duration: Duration) -> Outcome {
        self.host.hold_system(system.text().into(), micros(duration), ignore).map(drop)
    }

    /// How much is left of an entity's cooldown; zero when it is ready. Names are shared by all
    /// packs and trees.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn shout(world: &mut World, call: &Call) -> Outcome {
    ///     if !world.cooldown(call.actor, "shout").is_zero() {
    ///         return refuse("You are still hoarse.");
    ///     }
    ///     world.start_cooldown(call.actor, "shout", Duration::from_secs(10))
    /// }
    /// ```
    pub fn cooldown(&self, entity: Entity, name: &str) -> Duration {
        Duration::from_micros(
            sure(self.host.cooldown(entity.to_bits(), name.into(), decode)).unwrap_or(0),
        )
    }

    /// Starts a cooldown, or with zero ends it.
    #[track_caller]
    pub fn start_cooldown(&mut self, entity: Entity, name: &str, duration: Duration) -> Outcome {
        self.host.start_cooldown(entity.to_bits(), name.into(), micros(duration), ignore).map(drop)
    }

    /// Sends an order to something that is part of the sender or inside it, however deep. It is
    /// handled in the next tick, if the recipient still exists. Any other recipient is a fault.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Message, Serialize, Deserialize)]
    /// struct Dim;
    ///
    /// fn sneak(world: &mut World, thief: Entity, lantern: Entity) -> Outcome {
    ///     world.send(thief, Dim, lantern)
    /// }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.message(|world, it: Delivery<Dim>| world.tag(it.recipient, "dim"));
    /// }
    /// ```
    #[track_caller]
    pub fn send<M: Message>(&mut self, sender: Entity, message: M, recipient: Entity) -> Outcome {
        self.host
            .send(
                index::<M>(),
                sender.to_bits(),
                recipient.to_bits(),
                encoded(&message)[..].into(),
                ignore,
            )
            .map(drop)
    }
}
