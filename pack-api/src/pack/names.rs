//! Constants that name handlers and systems, so that the compiler finds a wrong one.

use std::{fmt, marker::PhantomData};

/// Names a handler of the event `E`, or an observer of the type `E`, for attaching, subscribing
/// and ordering. Attachments are saved under the name, so the constant and the function can be
/// renamed freely.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// const SHIVER: Handler<Tick> = Handler::new("shiver");
///
/// fn register(pack: &mut Pack) {
///     pack.handler(SHIVER, shiver).manual();
///     pack.command("swim", |world, call| world.attach(SHIVER, Attach::to(call.actor).once()));
/// }
///
/// fn shiver(world: &mut World, tick: &mut Event<Tick>) -> Outcome {
///     tick.holder().into_iter().for_each(|swimmer| world.tell(swimmer, "You shiver."));
///     Ok(())
/// }
/// ```
///
/// A system's name will not do:
///
/// ```compile_fail,E0277
/// # use mudhost_pack_api::prelude::*;
/// const TIDES: System = System::new("tides");
/// # fn f(world: &mut World) -> Outcome {
/// world.subscribe(TIDES)
/// # }
/// ```
pub struct Handler<E>(&'static str, PhantomData<fn(E)>);

impl<E> Handler<E> {
    /// In a types crate, write `pack:name`, so that other packs can use the constant too.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

impl<E> Clone for Handler<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Handler<E> {}

impl<E> fmt::Debug for Handler<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler").field(&self.0).finish()
    }
}

/// Names a system, for pausing and ordering.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # fn tides(_: &mut World, _: Tick) -> Outcome { Ok(()) }
/// const TIDES: System = System::new("tides");
///
/// fn register(pack: &mut Pack) {
///     pack.system(TIDES, tides);
///     pack.command("calm", |world, _| world.pause_system(TIDES, Duration::from_secs(60)));
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct System(&'static str);

impl System {
    /// In a types crate, write `pack:name`, so that other packs can use the constant too.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// As it was given, for [`Preview::run_systems`](crate::Preview::run_systems).
    pub const fn name(self) -> &'static str {
        self.0
    }
}

/// A [`Handler`], or text: `name` in this pack, or `pack:name`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not name a handler")]
pub trait HandlerName {
    #[doc(hidden)]
    fn text(&self) -> &str;

    #[doc(hidden)]
    fn to_register(&self) -> &str {
        self.text()
    }
}

/// A [`System`], or text: `name` in this pack, or `pack:name`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not name a system")]
pub trait SystemName {
    #[doc(hidden)]
    fn text(&self) -> &str;

    #[doc(hidden)]
    fn to_register(&self) -> &str {
        self.text()
    }
}

macro_rules! names {
    ($($name:ident for $constant:ident $(<$event:ident>)?),*) => {$(
        impl$(<$event>)? $name for $constant$(<$event>)? {
            fn text(&self) -> &str {
                self.0
            }

            fn to_register(&self) -> &str {
                self.0.split_once(':').map_or(self.0, |(_, name)| name)
            }
        }

        impl<T: AsRef<str> + ?Sized> $name for &T {
            fn text(&self) -> &str {
                T::as_ref(self)
            }
        }

        impl<T: AsRef<str> + ?Sized> $name for &mut T {
            fn text(&self) -> &str {
                T::as_ref(self)
            }
        }
    )*};
}

names!(HandlerName for Handler<E>, SystemName for System);
