//! Things that happen later.

use std::{fmt, hash, marker::PhantomData, time::Duration};

use mudhost_schema::Schema;
use serde::{Deserialize, Serialize};

use super::{World, ignore, micros, sure};
use crate::{
    Data, Outcome, Timer,
    abi::{description::Request, due::Due},
    data::{decode, encoded},
    pack::index,
};

mod stored {
    /// Its name and its fields are in saved worlds.
    #[derive(
        crate::Data, serde::Serialize, serde::Deserialize, Clone, Copy, Debug, PartialEq, Hash,
    )]
    pub struct TimerId {
        pub due: u64,
        pub serial: u64,
    }
}

/// Names a timer of type `T` that has been set. It can be kept in a component.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Timer, Serialize, Deserialize)]
/// struct Explode { bomb: Entity }
///
/// #[derive(Component, Serialize, Deserialize)]
/// struct Lit { fuse: TimerId<Explode> }
///
/// fn light(world: &mut World, bomb: Entity) -> Outcome {
///     let fuse = world.start_timer(Duration::from_secs(10), Explode { bomb })?;
///     world.insert(bomb, Lit { fuse })
/// }
///
/// fn defuse(world: &mut World, bomb: Entity) -> Outcome {
///     let Lit { fuse } = world.get(bomb).or_refuse("It is not lit.")?;
///     world.cancel_timer(fuse);
///     world.remove::<Lit>(bomb);
///     Ok(())
/// }
/// ```
///
/// The id of another type's timer does not compile:
///
/// ```compile_fail,E0308
/// # use mudhost_pack_api::prelude::*;
/// # #[derive(Timer, Serialize, Deserialize)] struct Explode;
/// # #[derive(Timer, Serialize, Deserialize)] struct Fizzle;
/// # fn f(world: &mut World) -> Outcome {
/// let fuse: TimerId<Explode> = world.start_timer(Duration::from_secs(10), Fizzle)?;
/// # Ok(()) }
/// ```
///
/// A plain `TimerId`, which [`World::after`] gives, may be of any type. Both are stored alike, so a
/// field can go from the one to the other without a migration.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct TimerId<T = ()>(stored::TimerId, #[serde(skip)] PhantomData<fn() -> T>);

impl<T> TimerId<T> {
    /// The [`World::now`] from which the timer may fire, or the [`World::unix_time`] if it was set
    /// with [`World::at`]. [`World::time_left`] works for both.
    pub fn due(self) -> Duration {
        let (Due::GameTime(micros) | Due::WallClock(micros)) = Due::from_bits(self.0.due);
        Duration::from_micros(micros)
    }

    /// The same id without its type, for a field that holds timers of several types.
    pub fn untyped(self) -> TimerId {
        TimerId(self.0, PhantomData)
    }
}

/// Nothing checks the type. With the wrong one, there is no such timer to cancel.
impl<T: Timer> From<TimerId> for TimerId<T> {
    fn from(id: TimerId) -> Self {
        Self(id.0, PhantomData)
    }
}

// Derives would ask the same of `T`.
impl<T> Copy for TimerId<T> {}

impl<T> Clone for TimerId<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for TimerId<T> {}

impl<T> PartialEq for TimerId<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> hash::Hash for TimerId<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for TimerId<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: 'static> Data for TimerId<T> {
    const FIXED_SIZE: Option<usize> = stored::TimerId::FIXED_SIZE;

    fn schema() -> Schema {
        stored::TimerId::schema()
    }

    fn write_fixed(&self, out: &mut &mut [u8]) {
        self.0.write_fixed(out);
    }

    fn read_fixed(bytes: &mut &[u8]) -> Self {
        Self(Data::read_fixed(bytes), PhantomData)
    }
}

impl World {
    /// Sets a timer. It fires exactly once, in the first tick after `delay`, in whichever build
    /// is running then. The delay stands still while the game is stopped.
    ///
    /// A refusal undoes the callback and ends the timer, and nobody hears it; so put what may
    /// refuse in [`World::attempt`] if the timer is to set itself again. After a fault it is tried
    /// in the next tick, and after three it waits for a new build or `@resume`.
    ///
    /// To keep the id, use [`World::start_timer`], whose id knows its type.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Timer, Serialize, Deserialize)]
    /// struct BurnOut { torch: Entity }
    ///
    /// fn light(world: &mut World, torch: Entity) -> Outcome {
    ///     world.after(Duration::from_secs(600), BurnOut { torch })?;
    ///     world.tag(torch, "luminous")
    /// }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.timer(|world, timer: BurnOut| world.destroy(timer.torch));
    /// }
    /// ```
    #[track_caller]
    pub fn after<T: Timer>(&mut self, delay: Duration, timer: T) -> Outcome<TimerId> {
        self.start_timer(delay, timer).map(TimerId::untyped)
    }

    /// As [`World::after`], with an id that knows its type. [`TimerId`] has an example.
    #[track_caller]
    pub fn start_timer<T: Timer>(&mut self, delay: Duration, timer: T) -> Outcome<TimerId<T>> {
        let id =
            self.host.set_timer(index::<T>(), micros(delay), encoded(&timer)[..].into(), decode)?;
        Ok(id.expect("the host replies with an id"))
    }

    /// Sets a timer for a [`World::unix_time`]. If the game is stopped then, it fires in the first
    /// tick after the start. Timers that are overdue fire in the order in which they were due. In
    /// all else it is like one from [`World::after`].
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Timer, Serialize, Deserialize)] struct DrawLottery;
    /// # fn f(world: &mut World) -> Outcome {
    /// let tomorrow = world.unix_time() + Duration::from_hours(24);
    /// let draw = world.at(tomorrow, DrawLottery)?;
    /// assert_eq!(world.time_left(draw), Duration::from_hours(24));
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn at<T: Timer>(&mut self, unix_time: Duration, timer: T) -> Outcome<TimerId<T>> {
        let (ty, unix_micros, row) = (index::<T>(), micros(unix_time), &encoded(&timer)[..]);
        let id = self.request(Request::SetTimerAt { ty, unix_micros, row }, decode)?;
        Ok(id.expect("the host replies with an id"))
    }

    /// How long it is until a timer is due, by its own clock. Zero once it is.
    pub fn time_left<T>(&self, id: TimerId<T>) -> Duration {
        id.due().saturating_sub(match Due::from_bits(id.0.due) {
            Due::GameTime(_) => self.now(),
            Due::WallClock(_) => self.unix_time(),
        })
    }

    /// Cancels a timer, and says whether it was still waiting. A plain [`TimerId`] needs the type
    /// to be named.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Timer, Serialize, Deserialize)] struct Explode;
    /// # fn f(world: &mut World, fuse: TimerId<Explode>, plain: TimerId) {
    /// world.cancel_timer(fuse);
    /// world.cancel_timer::<Explode>(plain);
    /// # }
    /// ```
    ///
    /// ```compile_fail,E0277
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Timer, Serialize, Deserialize)] struct Explode;
    /// # #[derive(Timer, Serialize, Deserialize)] struct Fizzle;
    /// # fn f(world: &mut World, fuse: TimerId<Explode>) {
    /// world.cancel_timer::<Fizzle>(fuse); // It is no timer of that type.
    /// # }
    /// ```
    #[track_caller]
    pub fn cancel_timer<T: Timer>(&mut self, id: impl Into<TimerId<T>>) -> bool {
        let stored::TimerId { due, serial } = id.into().0;
        sure(self.host.cancel_timer(index::<T>(), due, serial, ignore)).is_some()
    }
}
