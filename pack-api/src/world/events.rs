//! Ways to make other code run, now or later.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{World, ignore, micros, sure};
use crate::{
    EventType, Function, Job, Outcome, Timer,
    abi::description::Request,
    data::{decode, encoded},
    pack::index,
};

/// Names a timer that has been set. It can be kept in a component.
#[derive(
    mudhost_pack_macros::Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash,
)]
pub struct TimerId {
    due: u64,
    serial: u64,
}

impl TimerId {
    /// The [`World::now`] from which the timer may fire.
    pub fn due(self) -> Duration {
        Duration::from_micros(self.due)
    }
}

impl World {
    /// Runs an event's handlers now. Returns the event as they left it, or `None` if one
    /// cancelled it, in which case its effect must not be applied. A handler's refusal of a
    /// cancellable event is returned, so that `?` passes it to the player.
    ///
    /// Callbacks may nest 32 deep. Past that, the whole transaction fails and the chain is shown.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Event, Serialize, Deserialize)] #[data(cancellable)]
    /// # struct Hit { target: Entity, amount: u32 }
    /// # #[derive(Component, Serialize, Deserialize)] struct Wounds(u32);
    /// # fn f(world: &mut World, target: Entity) -> Outcome {
    /// if let Some(hit) = world.emit(Hit { target, amount: 5 })? {
    ///     world.update(hit.target, |wounds: &mut Wounds| wounds.0 += hit.amount)?;
    /// }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn emit<E: EventType>(&mut self, event: E) -> Outcome<Option<E>> {
        self.host.emit(index::<E>(), encoded(&event)[..].into(), decode)
    }

    /// Whether another callback has set this one off. An observer that is not nested is hearing of
    /// a change by a data file or by the staff, and not by play.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Paint(u8);
    /// fn note_vandalism(world: &mut World, change: Change<Paint>) -> Outcome {
    ///     if world.is_nested() { world.tag(change.entity, "defaced") } else { Ok(()) }
    /// }
    /// ```
    pub fn is_nested(&self) -> bool {
        sure(self.request(Request::IsNested, ignore)).is_some()
    }

    /// Keeps an event for the next tick, which runs queued events in order before its systems.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Event, Serialize, Deserialize)] struct Dawn;
    /// # fn f(world: &mut World) -> Outcome {
    /// world.queue(Dawn)?;
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn queue<E: EventType>(&mut self, event: E) -> Outcome {
        self.host.queue(index::<E>(), encoded(&event)[..].into(), ignore).map(drop)
    }

    /// Turns on one of this pack's handlers, by name. The choice outlives swaps and restarts.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, eclipse: bool) -> Outcome {
    /// if eclipse { world.subscribe("howl")? } else { world.unsubscribe("howl")? }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn subscribe(&mut self, handler: &str) -> Outcome {
        self.host.subscribe(handler.into(), true, ignore).map(drop)
    }

    /// The reverse of [`World::subscribe`].
    #[track_caller]
    pub fn unsubscribe(&mut self, handler: &str) -> Outcome {
        self.host.subscribe(handler.into(), false, ignore).map(drop)
    }

    /// Sets a timer. It fires exactly once, in the first tick after `delay`, in whichever build
    /// is running then. A refusal undoes the callback and ends the timer, and nobody hears it; so
    /// put what may refuse in [`World::attempt`] if the timer is to set itself again. After a fault
    /// it is tried in the next tick, and after three it waits for a new build or `@resume`.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Timer, Serialize, Deserialize)]
    /// struct BurnOut { torch: Entity }
    ///
    /// fn light(world: &mut World, torch: Entity) -> Outcome<TimerId> {
    ///     world.after(Duration::from_secs(600), BurnOut { torch })
    /// }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.timer(|world, timer: BurnOut| world.destroy(timer.torch));
    /// }
    /// ```
    #[track_caller]
    pub fn after<T: Timer>(&mut self, delay: Duration, timer: T) -> Outcome<TimerId> {
        let id =
            self.host.set_timer(index::<T>(), micros(delay), encoded(&timer)[..].into(), decode)?;
        Ok(id.expect("the host replies with an id"))
    }

    /// Cancels a timer of type `T`, and says whether one was still waiting under that id.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Timer, Serialize, Deserialize)] struct Explode;
    /// # fn f(world: &mut World) -> Outcome {
    /// let fuse = world.after(Duration::from_secs(10), Explode)?;
    /// assert_eq!(fuse.due() - world.now(), Duration::from_secs(10));
    /// assert!(world.cancel_timer::<Explode>(fuse));
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn cancel_timer<T: Timer>(&mut self, id: TimerId) -> bool {
        sure(self.host.cancel_timer(index::<T>(), id.due, id.serial, ignore)).is_some()
    }

    /// Calls a function, in the current build of the pack that provides it. If it refuses or
    /// faults, what it did is undone.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Function, Serialize, Deserialize)]
    /// #[data(returns = u32)]
    /// struct Tax { price: u32 }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.function(|_, tax: Tax| Ok(tax.price / 10));
    /// }
    ///
    /// fn total(world: &mut World, price: u32) -> Outcome<u32> {
    ///     Ok(price + world.call(Tax { price })?)
    /// }
    /// ```
    #[track_caller]
    pub fn call<F: Function>(&mut self, function: F) -> Outcome<F::Returns> {
        let returned = self.host.call(index::<F>(), encoded(&function)[..].into(), decode)?;
        Ok(returned.expect("the host replies with a value"))
    }

    /// Starts a job once this transaction is stored, and returns its id. Its event is emitted
    /// exactly once, to the builds running then, or else [`JobFailed`](crate::JobFailed) is.
    /// The work itself runs again if the world host restarts before that.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Job, Serialize, Deserialize)]
    /// #[data(returns = NewsRead)]
    /// struct ReadNews { reader: Entity }
    ///
    /// #[derive(Event, Serialize, Deserialize)]
    /// struct NewsRead { reader: Entity, news: String }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.event::<NewsRead>();
    ///     pack.job(|_, job: ReadNews| {
    ///         Ok(NewsRead { reader: job.reader, news: std::fs::read_to_string("news.txt")? })
    ///     });
    ///     pack.command("news", |world, call| world.start_job(ReadNews { reader: call.actor }).map(drop));
    ///     pack.on(|world, read: &mut Event<NewsRead>| {
    ///         world.tell(read.reader, read.news.trim_end());
    ///         Ok(())
    ///     });
    /// }
    /// ```
    #[track_caller]
    pub fn start_job<J: Job>(&mut self, job: J) -> Outcome<u64> {
        Ok(self.host.start_job(index::<J>(), encoded(&job)[..].into(), decode)?.unwrap_or_default())
    }

    /// The request of a job of type `J`, from its start until its event or its
    /// [`JobFailed`](crate::JobFailed) has been handled. `None` for a job of another type.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Event, Serialize, Deserialize)] struct NewsRead;
    /// # #[derive(Job, Serialize, Deserialize)] #[data(returns = NewsRead)]
    /// # struct ReadNews { reader: Entity }
    /// fn apologize(world: &mut World, failed: &mut Event<JobFailed>) -> Outcome {
    ///     if let Some(ReadNews { reader }) = world.job_request(failed.id) {
    ///         world.tell(reader, "There is no news today.");
    ///     }
    ///     Ok(())
    /// }
    /// ```
    #[track_caller]
    pub fn job_request<J: Job>(&self, id: u64) -> Option<J> {
        sure(self.host.job_request(index::<J>(), id, decode))
    }
}
