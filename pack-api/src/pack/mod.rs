//! Registration: a pack's table of contents.

mod arguments;
mod clients;
mod migrations;
mod names;
mod options;
mod typed_commands;

use std::panic::Location;

pub use arguments::{Answer, Call, Change, Delivery, Event, LinkChange, Load, Unload, Worker};
pub use clients::ActionOptions;
pub use migrations::{Migrations, Row};
pub use names::{Handler, HandlerName, System, SystemName};
pub use options::{CommandOptions, HandlerOptions, Priority, SystemOptions, ViewOptions};
pub use typed_commands::{Argument, Between, Syntax, TypedCommand, Word};

use crate::{
    Component, Document, EventType, Function, Job, Message, Named, Outcome, Question, Relation,
    Resource, Settings, Tick, Timer, World,
    abi::{
        Found,
        description::{CallbackDeclaration, Claim, Description, Purpose},
        rows,
    },
    data::{decode, encode},
    kinds::TypeInfo,
};

pub(crate) type Callback = Box<dyn Fn(&mut World, &[u8], &mut Vec<u8>) -> Found + Send + Sync>;

/// What a pack provides, filled in by the function given to `export_pack!`.
///
/// That function runs again for every build and every start, so it only registers. Set-up that
/// touches the world belongs in [`Pack::on_load`].
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn register(pack: &mut Pack) {
///     pack.command("wave", |world, call| {
///         world.tell(call.actor, "You wave.");
///         Ok(())
///     });
/// }
/// ```
pub struct Pack {
    pub(crate) description: Description,
    pub(crate) callbacks: Vec<Callback>,
}

opaque_debug!(Pack, Migrations<'a>, Row<'a>, Worker<'a>, ActionOptions<'a>);
opaque_debug!(CommandOptions<'a>, HandlerOptions<'a>, SystemOptions<'a>, ViewOptions<'a>);

impl Pack {
    pub(crate) fn new(manifest: &[u8]) -> Self {
        let (manifest, types) = (manifest.into(), TypeInfo::number_all());
        Self {
            description: Description { manifest, types, ..Default::default() },
            callbacks: vec![],
        }
    }

    /// Registers a [`Component`] that this pack owns.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Rod;
    /// # #[derive(Relation, Serialize, Deserialize)] struct Hooked;
    /// # #[derive(Default)] #[derive(Resource, Serialize, Deserialize)] struct Tide;
    /// # #[derive(Document, Serialize, Deserialize)] struct Record;
    /// # #[derive(Event, Serialize, Deserialize)] struct Bite;
    /// # #[derive(Settings, Serialize, Deserialize)] struct Options;
    /// fn register(pack: &mut Pack) {
    ///     pack.component::<Rod>();
    ///     pack.relation::<Hooked>();
    ///     pack.resource::<Tide>();
    ///     pack.document::<Record>();
    ///     pack.event::<Bite>();
    ///     pack.settings::<Options>();
    /// }
    /// ```
    pub fn component<C: Component>(&mut self) -> Migrations<'_> {
        self.own::<C>()
    }

    /// Registers a [`Relation`] that this pack owns.
    pub fn relation<R: Relation>(&mut self) -> Migrations<'_> {
        self.own::<R>()
    }

    /// Registers a [`Resource`] that this pack owns.
    pub fn resource<R: Resource>(&mut self) -> Migrations<'_> {
        self.own::<R>()
    }

    /// Registers a collection of [`Document`]s that this pack owns.
    pub fn document<D: Document>(&mut self) -> Migrations<'_> {
        self.own::<D>()
    }

    /// Registers an [event](EventType) that this pack owns. Its migrations are for events that
    /// are waiting in the queue.
    pub fn event<E: EventType>(&mut self) -> Migrations<'_> {
        self.own::<E>()
    }

    /// Registers this pack's [`Settings`]. A build whose settings are wrong in the game's config
    /// is refused.
    pub fn settings<S: Settings>(&mut self) {
        self.own::<S>();
    }

    /// Says that a type which earlier builds had is gone on purpose. Its rows pass through the
    /// migrations given, which can move them elsewhere, and are then deleted. Given the name of a
    /// handler that is gone, it deletes that handler's attachments and subscription.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn register(pack: &mut Pack) {
    /// pack.retire("Hunger");
    /// # }
    /// ```
    pub fn retire(&mut self, name: &str) -> Migrations<'_> {
        self.description.claims.push(Claim::Retires { name: name.into() });
        Migrations::new(self, name)
    }

    /// Adds a command that takes no arguments, or reads them itself; for any other, see
    /// [`Pack::typed_command`]. It replaces one of the same name from an earlier pack, which it can
    /// still reach with [`World::call_replaced`].
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn whistle(_: &mut World, _: &Call) -> Outcome { Ok(()) }
    /// # fn register(pack: &mut Pack) {
    /// pack.command("whistle", whistle).alias("wh").usage("whistle [tune]").help("Whistles.");
    /// # }
    /// ```
    #[track_caller]
    pub fn command(
        &mut self,
        name: &str,
        run: impl Fn(&mut World, &Call) -> Outcome + Send + Sync + 'static,
    ) -> CommandOptions<'_> {
        CommandOptions(self.add(name, Purpose::Command, move |world, input, _| {
            let (actor, word, args) = postcard::from_bytes(input)?;
            run(world, &Call { actor, word, args }).map(|()| true)
        }))
    }

    /// Adds a system, which runs once in every tick, or [every so often](SystemOptions::every).
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn tides(_: &mut World, _: Tick) -> Outcome { Ok(()) }
    /// # fn register(pack: &mut Pack) {
    /// pack.system("tides", tides).priority(10).after("weather:wind");
    /// # }
    /// ```
    #[track_caller]
    pub fn system(
        &mut self,
        name: impl SystemName,
        run: impl Fn(&mut World, Tick) -> Outcome + Send + Sync + 'static,
    ) -> SystemOptions<'_> {
        SystemOptions(self.add(name.to_register(), Purpose::System, move |world, input, _| {
            let (number, delta) = postcard::from_bytes(input)?;
            run(world, Tick { number, delta }).map(|()| true)
        }))
    }

    /// Subscribes a handler to the event that its second argument names.
    ///
    /// If the handler refuses or faults, its own changes are undone. A cancellable event is then
    /// cancelled; any other goes on to the next handler.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn greet(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    ///     world.tell(login.player, "A bell rings for you.");
    ///     Ok(())
    /// }
    /// # fn register(pack: &mut Pack) {
    /// pack.on(greet).priority(Priority::Low);
    /// # }
    /// ```
    #[track_caller]
    pub fn on<E: EventType, F>(&mut self, handle: F) -> HandlerOptions<'_>
    where
        F: Fn(&mut World, &mut Event<E>) -> Outcome + Send + Sync + 'static,
    {
        let name = self.name_for::<F>(E::info());
        HandlerOptions(self.add(
            &name,
            Purpose::Handler { ty: index::<E>() },
            move |world, input, out| {
                let (holder, row) = postcard::take_from_bytes(input)?;
                let mut event = Event { payload: decode(row), holder, cancelled: false };
                handle(world, &mut event)?;
                encode(&event.payload, out);
                Ok(!event.cancelled)
            },
        ))
    }

    /// As [`Pack::on`], under a name that the pack's other code can use. See [`Handler`].
    #[track_caller]
    pub fn handler<E: EventType>(
        &mut self,
        name: Handler<E>,
        handle: impl Fn(&mut World, &mut Event<E>) -> Outcome + Send + Sync + 'static,
    ) -> HandlerOptions<'_> {
        self.on(handle).named(name)
    }

    /// Observes every time that a component is added, changed or removed, by whichever pack or
    /// data file. A migration is no change. The changes of one query may come as one transaction;
    /// if that fails, each comes again in its own.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Level(u32);
    /// fn celebrate(world: &mut World, change: Change<Level>) -> Outcome {
    ///     if let (Some(old), Some(new)) = (change.old, change.new) && new.0 > old.0 {
    ///         world.tell(change.entity, "You have gained a level!");
    ///     }
    ///     Ok(())
    /// }
    /// # fn register(pack: &mut Pack) {
    /// pack.on_change(celebrate);
    /// # }
    /// ```
    #[track_caller]
    pub fn on_change<C: Component, F>(&mut self, observe: F) -> HandlerOptions<'_>
    where
        F: Fn(&mut World, Change<C>) -> Outcome + Send + Sync + 'static,
    {
        let (name, purpose) =
            (self.name_for::<F>(C::info()), Purpose::ChangeObserver { ty: index::<C>() });
        HandlerOptions(self.add(&name, purpose, move |world, input, _| {
            for (entity, old, new) in rows::changes(input) {
                observe(world, Change { entity, old: old.map(decode), new: new.map(decode) })?;
            }
            Ok(true)
        }))
    }

    /// Observes every link of a relation that is made, moved, altered or broken, by whichever pack.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Relation, Serialize, Deserialize)] struct Follows;
    /// fn notice(world: &mut World, change: LinkChange<Follows>) -> Outcome {
    ///     if let Some(leader) = change.new {
    ///         world.tell(leader, "Somebody follows you.");
    ///     }
    ///     Ok(())
    /// }
    /// # fn register(pack: &mut Pack) {
    /// pack.on_link(notice);
    /// # }
    /// ```
    #[track_caller]
    pub fn on_link<R: Relation, F>(&mut self, observe: F) -> HandlerOptions<'_>
    where
        F: Fn(&mut World, LinkChange<R>) -> Outcome + Send + Sync + 'static,
    {
        let (name, purpose) =
            (self.name_for::<F>(R::info()), Purpose::LinkObserver { ty: index::<R>() });
        HandlerOptions(self.add(&name, purpose, move |world, input, _| {
            let ((source, old, new), data) = postcard::take_from_bytes(input)?;
            let (_, old_link, new_link) =
                rows::changes(data).next().unwrap_or((source, None, None));
            let (old_link, new_link) = (old_link.map(decode), new_link.map(decode));
            observe(world, LinkChange { source, old, new, old_link, new_link }).map(|()| true)
        }))
    }

    /// Registers a [`Timer`] and what happens when one fires. See [`World::after`].
    #[track_caller]
    pub fn timer<T: Timer>(
        &mut self,
        fire: impl Fn(&mut World, T) -> Outcome + Send + Sync + 'static,
    ) -> Migrations<'_> {
        self.add(T::info().name, Purpose::Timer { ty: index::<T>() }, move |world, input, _| {
            fire(world, decode(input)).map(|()| true)
        });
        self.own::<T>()
    }

    /// Registers a [`Question`] and what happens when a player answers. See [`World::ask`].
    #[track_caller]
    pub fn question<Q: Question>(
        &mut self,
        answered: impl Fn(&mut World, Answer<Q>) -> Outcome + Send + Sync + 'static,
    ) -> Migrations<'_> {
        self.add(Q::info().name, Purpose::Question { ty: index::<Q>() }, move |world, input, _| {
            let ((player, line), row) = postcard::take_from_bytes(input)?;
            answered(world, Answer { player, line, question: decode(row) }).map(|()| true)
        });
        self.own::<Q>()
    }

    /// Registers a [`Message`] and what its recipient does. See [`World::send`].
    #[track_caller]
    pub fn message<M: Message>(
        &mut self,
        obey: impl Fn(&mut World, Delivery<M>) -> Outcome + Send + Sync + 'static,
    ) -> Migrations<'_> {
        self.add(M::info().name, Purpose::Message { ty: index::<M>() }, move |world, input, _| {
            let ((sender, recipient), row) = postcard::take_from_bytes(input)?;
            obey(world, Delivery { sender, recipient, message: decode(row) }).map(|()| true)
        });
        self.own::<M>()
    }

    /// Provides a [`Function`] to every pack, or a [`Node`](crate::Node) to every tree too. See [`World::call`].
    #[doc(alias = "node")]
    #[track_caller]
    pub fn function<F: Function>(
        &mut self,
        run: impl Fn(&mut World, F) -> Outcome<F::Returns> + Send + Sync + 'static,
    ) {
        self.add_function(F::info().name, run);
        self.own::<F>();
    }

    /// Replaces another pack's [`Function`] or [`Node`](crate::Node), for every pack and tree that
    /// calls it. If several packs replace one, the last in load order is called. Each reaches the
    /// one before it with [`World::call_replaced_function`].
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Function, Serialize, Deserialize)] #[data(returns = u32)]
    /// # struct PriceOf { item: Entity }
    /// fn with_tax(world: &mut World, asked: PriceOf) -> Outcome<u32> {
    ///     let price = world.call_replaced_function(asked)?;
    ///     Ok(price + price / 10)
    /// }
    /// # fn register(pack: &mut Pack) {
    /// pack.replace_function(with_tax);
    /// # }
    /// ```
    #[track_caller]
    pub fn replace_function<F: Function>(
        &mut self,
        run: impl Fn(&mut World, F) -> Outcome<F::Returns> + Send + Sync + 'static,
    ) {
        self.add_function(&F::info().full_name(), run);
    }

    #[track_caller]
    fn add_function<F: Function>(
        &mut self,
        name: &str,
        run: impl Fn(&mut World, F) -> Outcome<F::Returns> + Send + Sync + 'static,
    ) {
        self.add(name, Purpose::Function { ty: index::<F>() }, move |world, input, out| {
            encode(&run(world, decode(input))?, out);
            Ok(true)
        });
    }

    /// Registers a [`Job`] and the work that it stands for. See [`World::start_job`].
    #[track_caller]
    pub fn job<J: Job>(
        &mut self,
        work: impl Fn(&Worker, J) -> Outcome<J::Returns> + Send + Sync + 'static,
    ) -> Migrations<'_> {
        let purpose = Purpose::Job { ty: index::<J>(), returns: index::<J::Returns>() };
        self.add(J::info().name, purpose, move |world, input, out| {
            encode(&work(&Worker(world), decode(input))?, out);
            Ok(true)
        });
        self.own::<J>()
    }

    /// Runs when this build starts, after its migrations and data. If it fails, the build is
    /// refused and the one before goes on.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn register(pack: &mut Pack) {
    /// pack.on_load(|world, load| {
    ///     if load == Load::Install {
    ///         let dragon = world.spawn(())?;
    ///         world.tag(dragon, "dragon")?;
    ///     }
    ///     Ok(())
    /// });
    /// # }
    /// ```
    #[track_caller]
    pub fn on_load(&mut self, run: impl Fn(&mut World, Load) -> Outcome + Send + Sync + 'static) {
        self.add("load", Purpose::Load, move |world, input, _| {
            run(world, postcard::from_bytes(input)?).map(|()| true)
        });
    }

    /// Runs before this build is replaced or unloaded. If it fails, its changes are undone and
    /// the swap goes on, so that a broken build can always be replaced.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(pack: &mut Pack) -> Outcome {
    /// pack.on_unload(|world, why| {
    ///     if why == Unload::Remove {
    ///         world.players().into_iter().for_each(|player| world.tell(player, "The fair closes."));
    ///     }
    ///     Ok(())
    /// });
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn on_unload(
        &mut self,
        run: impl Fn(&mut World, Unload) -> Outcome + Send + Sync + 'static,
    ) {
        self.add("unload", Purpose::Unload, move |world, input, _| {
            run(world, postcard::from_bytes(input)?).map(|()| true)
        });
    }

    fn own<T: Named>(&mut self) -> Migrations<'_> {
        let ty = index::<T>();
        self.description.claims.push(Claim::Owns { ty });
        let marks = T::info().marks.iter().map(|&mark| Claim::Marks { ty, mark });
        let expectations = (T::info().expectations)().into_iter();
        let expectations = expectations.map(|(field, expected)| Claim::Expects {
            ty,
            field: field.into(),
            expected,
        });
        self.description.claims.extend(marks.chain(expectations));
        Migrations::new(self, T::info().name)
    }

    #[track_caller]
    fn add(
        &mut self,
        name: &str,
        purpose: Purpose,
        callback: impl Fn(&mut World, &[u8], &mut Vec<u8>) -> Found + Send + Sync + 'static,
    ) -> &mut CallbackDeclaration {
        let caller = Location::caller();
        let place = format!("{}:{}", caller.file(), caller.line());
        self.callbacks.push(Box::new(callback));
        let declaration =
            CallbackDeclaration { name: name.into(), place, purpose, options: vec![] };
        self.description.callbacks.push_mut(declaration)
    }

    /// A function's own name, or for a closure its subject's, numbered if a handler has it.
    fn name_for<F>(&self, subject: &TypeInfo) -> String {
        let last = std::any::type_name::<F>().rsplit("::").next().unwrap_or_default();
        let is_function = last.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let base = if is_function { last } else { subject.name };
        let taken = |name: &String| {
            self.description
                .callbacks
                .iter()
                .any(|callback| callback.purpose.is_handler() && callback.name == *name)
        };
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        std::iter::once(base.into()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
    }
}

#[inline]
pub(crate) fn index<T: Named>() -> u32 {
    T::info().index()
}
