//! Ways to make other code run, now or later.

use super::{World, ignore, sure};
use crate::{
    EventType, Function, HandlerName, Job, Outcome,
    abi::description::Request,
    data::{decode, encoded},
    pack::index,
};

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

    /// Turns on one of this pack's handlers. The choice outlives swaps and restarts.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// const HOWL: Handler<Tick> = Handler::new("howl");
    /// # fn f(world: &mut World, eclipse: bool) -> Outcome {
    /// if eclipse { world.subscribe(HOWL)? } else { world.unsubscribe(HOWL)? }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn subscribe(&mut self, handler: impl HandlerName) -> Outcome {
        self.host.subscribe(handler.text().into(), true, ignore).map(drop)
    }

    /// The reverse of [`World::subscribe`].
    #[track_caller]
    pub fn unsubscribe(&mut self, handler: impl HandlerName) -> Outcome {
        self.host.subscribe(handler.text().into(), false, ignore).map(drop)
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

    /// Calls the function that the running one replaced, with the same arguments or others. There,
    /// [`World::call`] would call the replacement again. Anywhere else this is a fault. See
    /// [`Pack::replace_function`](crate::Pack::replace_function).
    #[track_caller]
    pub fn call_replaced_function<F: Function>(&mut self, function: F) -> Outcome<F::Returns> {
        let request = Request::CallReplaced { ty: index::<F>(), row: &encoded(&function) };
        Ok(self.request(request, decode)?.expect("the host replies with a value"))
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
