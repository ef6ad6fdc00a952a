//! What can be said about a callback after registering it.

use std::time::Duration;

use crate::{
    HandlerName, Role, SystemName,
    abi::description::{CallbackDeclaration, Setting},
};

/// When a handler runs. Within one priority, earlier packs go first, then earlier registrations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Priority {
    /// First: for handlers that forbid.
    Highest,
    /// For handlers that alter.
    High,
    /// The default.
    #[default]
    Normal,
    /// For handlers that react.
    Low,
    /// Last: sees the event as it will be applied.
    Lowest,
}

/// More about a command. See [`Pack::command`](crate::Pack::command).
pub struct CommandOptions<'a>(pub(super) &'a mut CallbackDeclaration);

/// More about a system. See [`Pack::system`](crate::Pack::system).
pub struct SystemOptions<'a>(pub(super) &'a mut CallbackDeclaration);

/// More about a handler. See [`Pack::on`](crate::Pack::on).
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # fn count(_: &mut World, _: &mut Event<Tick>) -> Outcome { Ok(()) }
/// # fn f(pack: &mut Pack) -> Outcome {
/// pack.on(count).named("census").priority(Priority::Low).after("town:births").reads_only();
/// # Ok(()) }
/// ```
pub struct HandlerOptions<'a>(pub(super) &'a mut CallbackDeclaration);

/// More about a view. See [`Pack::view`](crate::Pack::view).
pub struct ViewOptions<'a>(pub(super) &'a mut CallbackDeclaration);

macro_rules! options {
    ($ty:ident { $($(#[$doc:meta])* fn $name:ident($($arg:ident: $arg_ty:ty)?) => $setting:expr;)* }) => {
        impl $ty<'_> {
            $(
                $(#[$doc])*
                pub fn $name(self $(, $arg: $arg_ty)?) -> Self {
                    self.0.options.push($setting);
                    self
                }
            )*
        }
    };
}

options!(CommandOptions {
    /// Another word for the command. One punctuation mark, such as `'`, needs no space after it.
    fn alias(word: &str) => Setting::Alias(word.into());
    /// An alias that no other pack can take, as `n` always means `north`.
    fn fixed_alias(word: &str) => Setting::FixedAlias(word.into());
    /// How to type it, for `help`: `give ITEM to PERSON`.
    fn usage(usage: &str) => Setting::Usage(usage.into());
    /// What it does, for `help`. The first line is its summary.
    fn help(help: &str) => Setting::Help(help.into());
    /// The least role that may use it, short of an admin's `@grant`. To others it does not exist.
    /// Unless this is given, a command that starts with `@` is for admins.
    fn role(role: Role) => Setting::Role(role);
    /// It must be typed in full: no prefix runs it.
    fn exact() => Setting::Exact;
    /// What is typed with it and what it says are private, as for `tell`: builders never see them,
    /// and `mudhost replay` shows them only with `--private`. A command that replaces it is
    /// private too.
    fn private() => Setting::Private;
    /// For a command that a later version of a pack adds. It runs only where the typed word means
    /// nothing else: no other command, abbreviation, exit, channel or the like. `PACK:NAME` always
    /// runs it.
    fn yields() => Setting::Yields;
});

options!(ViewOptions {
    /// The heading of its panel. Unless given, it is made from the name.
    fn title(title: &str) => Setting::Title(title.into());
    /// Its GMCP package. Unless given, it is `Mudhost.View.Name`. Views that name one package
    /// are sent as one object, so any pack can add to `Char.Vitals`.
    fn gmcp(package: &str) => Setting::Gmcp(package.into());
    /// The least role that may see it. To others it does not exist.
    fn role(role: Role) => Setting::Role(role);
});

options!(SystemOptions {
    /// It runs only in the first tick after each multiple of `period` of [`World::now`], and its
    /// [`Tick`](crate::Tick) has the time since it last ran. Swaps and restarts change nothing of
    /// that. A run that falls in a pause is skipped, and its time is not made up.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn grow(_: &mut World, _: Tick) -> Outcome { Ok(()) }
    /// # fn register(pack: &mut Pack) {
    /// pack.system("crops", grow).every(Duration::from_mins(5));
    /// # }
    /// ```
    ///
    /// [`World::now`]: crate::World::now
    fn every(period: Duration) => Setting::Every(period);
    /// Lower runs first. The default is 0.
    fn priority(priority: i32) => Setting::Priority(priority);
    /// Runs before another system, if that is loaded. The
    /// build is refused if their priorities or other constraints say the opposite.
    fn before(system: impl SystemName) => Setting::Before(system.text().into());
    /// The reverse of [`before`](Self::before).
    fn after(system: impl SystemName) => Setting::After(system.text().into());
    /// It runs only in the worlds to which [`World::add_system`](crate::World::add_system) adds it.
    fn manual() => Setting::Manual;
});

options!(HandlerOptions {
    /// When it runs among the event's handlers.
    fn priority(priority: Priority) => Setting::Priority(priority as i32 - Priority::Normal as i32);
    /// Runs before another handler of the event, if that is
    /// loaded. The build is refused if their priorities or other constraints say the opposite.
    fn before(handler: impl HandlerName) => Setting::Before(handler.text().into());
    /// The reverse of [`before`](Self::before).
    fn after(handler: impl HandlerName) => Setting::After(handler.text().into());
    /// It does not run until [`World::subscribe`](crate::World::subscribe) or
    /// [`World::attach`](crate::World::attach) is called.
    fn manual() => Setting::Manual;
    /// It never alters the event, and faults if it does. `mudhost check` then does not ask for an
    /// order between it and other packs' handlers.
    fn reads_only() => Setting::ReadsOnly;
});

impl HandlerOptions<'_> {
    /// The name for ordering, subscribing and attaching. Unless given, it is the function's name.
    /// Subscriptions and attachments are saved under it, so a build that would lose them is refused.
    pub fn named(self, name: impl HandlerName) -> Self {
        self.0.name = name.to_register().into();
        self.0.options.push(Setting::Named);
        self
    }
}
