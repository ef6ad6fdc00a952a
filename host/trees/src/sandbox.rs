//! Expressions apart from any tree or pack, for `tests/fuzz`.

use std::{
    cell::{Cell, RefCell},
    io,
    path::Path,
};

use mudhost_confined::CheckedGame;
use mudhost_model::Clock;
use mudhost_platform::activity::Activity;
use mudhost_runtime::{Game, NoStaffTools};
use mudhost_schema::{Record, Schema, Value};
use mudhost_world::World;

use super::{
    Halt, Variable,
    expression::{self, Scope},
    types,
};

pub struct Sandbox {
    game: RefCell<Game>,
    variables: Vec<(&'static str, Schema)>,
    /// The one component. It has a type and no store, so what reads it is not evaluated.
    component: Record,
    reads_component: Cell<bool>,
}

/// What became of an expression that was accepted.
#[derive(Debug, PartialEq)]
pub enum Evaluated {
    Value(Value),
    Failed,
    Fault(String),
    Skipped,
}

impl Sandbox {
    /// It makes one file in `scratch`.
    pub fn new(
        scratch: &Path,
        variables: Vec<(&'static str, Schema)>,
        component: Record,
    ) -> io::Result<Self> {
        let (activity, _) = Activity::take_over(&scratch.join("activity"))?;
        let game = Game::new(World::new(), Clock::default(), activity, [0; 32], &NoStaffTools);
        Ok(Self { game: game.into(), variables, component, reads_component: Cell::new(false) })
    }

    /// Reads and evaluates `source` as a port does: one that takes text, or any other.
    pub fn run(
        &self,
        source: &str,
        is_text: bool,
        values: &[Value],
    ) -> Result<(Schema, Evaluated), String> {
        self.reads_component.set(false);
        let parse = if is_text { expression::parse_text } else { expression::parse };
        let (expression, schema) = parse(source, self)?;
        if self.reads_component.get() {
            return Ok((schema, Evaluated::Skipped));
        }
        let mut game = self.game.borrow_mut();
        let evaluated = match expression.evaluate(&CheckedGame::new(&mut game, None), values) {
            Ok(value) => Evaluated::Value(value),
            Err(Halt::Fault(why)) => Evaluated::Fault(why),
            Err(_) => Evaluated::Failed,
        };
        Ok((schema, evaluated))
    }

    /// A type that a data file declares, and its name.
    pub fn declare(name: &str) -> Option<(Schema, String)> {
        types::parse(name).map(|schema| (schema.clone(), types::name(&schema)))
    }
}

impl Scope for Sandbox {
    fn variable(&self, name: &str) -> Result<(Variable, Schema), String> {
        let place = self.variables.iter().position(|it| it.0 == name).ok_or("it is not set")?;
        Ok((place, self.variables[place].1.clone()))
    }

    fn component(&self, name: &str) -> Result<(usize, Schema), String> {
        if name != self.component.name {
            return Err("there is no such component".into());
        }
        self.reads_component.set(true);
        Ok((0, Schema::Struct(self.component.clone())))
    }
}
