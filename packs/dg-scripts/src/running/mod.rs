//! One run of a trigger on its holder, from its start or from a `wait`.

mod flow;
pub mod limits;
pub mod reports;
mod statements;
pub mod variables;
pub mod waiting;

use std::cell::RefCell;

use mudhost_pack_api::{Key, prelude::*};

use self::{limits::Nesting, waiting::Progress};
use crate::{
    authority,
    data::{DgSource, DgTrigger, Sort},
    language::lines::Script,
    things::{room_of, sort_of},
};
pub use statements::is_statement;

/// Why a line did nothing. The script goes on.
pub struct Problem(pub String);

pub type Done<T = ()> = Result<T, Problem>;

pub fn problem<T>(why: impl Into<String>) -> Done<T> {
    Err(Problem(why.into()))
}

impl From<Stop> for Problem {
    fn from(stop: Stop) -> Self {
        Self(stop.to_string())
    }
}

/// What a trigger is told of its occasion.
#[derive(Clone)]
pub enum Given {
    Thing(Entity),
    Text(String),
}

pub struct Run<'w> {
    pub world: &'w mut World,
    pub holder: Entity,
    pub sort: Sort,
    /// Where `%at%` has put an object or a room for one command.
    pub elsewhere: Option<Entity>,
    /// The trigger's, in which its numbers are looked up.
    pub pack: String,
    pub color_mark: Option<char>,
    /// See [`authority::builders_work`].
    pub limits: Vec<Entity>,
    pub progress: Progress,
    /// What the last `return` gave.
    pub result: Option<i64>,
    /// The line that is running, from 0.
    line: usize,
    tracers: Vec<Entity>,
    /// What each of them has been shown, until it is kept.
    traced: RefCell<Vec<(Entity, String)>>,
    nesting: Nesting,
}

pub fn register(pack: &mut Pack) {
    waiting::register(pack);
    limits::register(pack);
    reports::register(pack);
}

/// `None` if it may not run. Otherwise what it returns, if it says, before it ends or waits.
pub fn start(
    world: &mut World,
    holder: Entity,
    trigger: Entity,
    given: &[(&str, Given)],
) -> Outcome<Option<Option<i64>>> {
    let Some(DgSource { text }) = world.get(trigger) else { return Ok(None) };
    let Some(mut run) = Run::new(world, holder, Progress::new(trigger, &text)) else {
        return Ok(None);
    };
    run.progress.private_to = reports::private_to(run.world, holder, trigger, given);
    for (name, value) in given {
        let value = match value {
            Given::Thing(entity) => run.reference(*entity),
            Given::Text(text) => text.clone(),
        };
        variables::set(&mut run.progress.locals, name, value, 0);
    }
    run.go_on(&text)
}

impl<'w> Run<'w> {
    /// `None` if a builder's script is outside its zone, or that is paused or has spent its budget.
    fn new(world: &'w mut World, holder: Entity, progress: Progress) -> Option<Self> {
        let trigger = progress.trigger;
        let limits = authority::builders_work(world, trigger, holder);
        if !limits.is_empty() {
            authority::is_within(world, &limits, room_of(world, holder)?).then_some(())?;
        }
        // The owner's script too, or it would be on the budget of a builder's that ran before it.
        world.work_for(limits.first().copied().unwrap_or(holder)).then_some(())?;
        let key = world.get::<Key>(trigger).map(|it| it.key).unwrap_or_default();
        Some(Self {
            sort: sort_of(world, holder),
            pack: key.split(':').next().unwrap_or_default().into(),
            color_mark: world.get::<DgTrigger>(trigger)?.color_mark.chars().next(),
            tracers: reports::tracers(world, trigger),
            traced: RefCell::default(),
            nesting: world.resource(),
            line: progress.next as usize,
            elsewhere: None,
            result: None,
            world,
            holder,
            limits,
            progress,
        })
    }

    fn go_on(mut self, source: &str) -> Outcome<Option<Option<i64>>> {
        if !self.enter()? {
            waiting::forget(self.world, self.holder, self.progress.trigger)?;
            return Ok(None);
        }
        // Whatever the script sets off must see that it is running.
        waiting::keep(self.world, self.holder, &self.progress)?;
        let wait = self.run_lines(&Script::read(source));
        self.leave()?;
        match wait.filter(|_| self.is_attached()) {
            Some(wait) => waiting::begin(self.world, self.holder, self.progress, wait)?,
            None => waiting::forget(self.world, self.holder, self.progress.trigger)?,
        }
        Ok(Some(self.result))
    }

    /// False once the script has purged its holder or detached itself.
    fn is_attached(&self) -> bool {
        waiting::is_running(self.world, self.holder, self.progress.trigger)
    }

    /// Has the game do something, which is undone if it refuses. Other scripts may run meanwhile.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut World) -> Outcome<T>) -> Done<T> {
        self.keep_trace()?;
        self.world.set_resource(self.nesting)?;
        let outcome = self.world.attempt(work);
        self.nesting = self.world.resource();
        // Those have had their own budgets.
        if self.limits.first().is_some_and(|&it| !self.world.work_for(it)) {
            self.report("it was ended, as its zone's budget is spent");
            self.progress.next = u32::MAX;
        }
        Ok(outcome?)
    }

    pub fn call<F: Function>(&mut self, function: F) -> Done<F::Returns> {
        self.attempt(|world| world.call(function))
    }
}
