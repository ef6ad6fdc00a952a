//! Runs compiled trees.

mod trial;

use mudhost_link::Registry;
use mudhost_pack_api::{
    Entity, Stop, Text,
    abi::{Found, description::Kind},
};
use mudhost_runtime::{DelayedCall, Game};
use mudhost_schema::{Encoding, Field, Record, Schema, Value};

use super::{
    Action, Edit, Halt, Leaf, Step, Tree, Trees, Variable, builtins,
    evaluate::{entity, text},
    expression::Expression,
    types,
};

pub use trial::{Trial, trial};

const MAX_STEPS: u32 = 100_000;
/// Nodes inside nodes, through calls too.
const MAX_DEPTH: usize = 100;
const MAX_LATER: usize = 1_000_000;

struct Run<'a> {
    game: &'a mut Game,
    registry: &'a Registry,
    trees: &'a Trees,
    /// The outermost tree, which names the dice.
    key: &'a str,
    variables: Vec<Value>,
    /// What each variable held before it was filled, for undoing a failed branch.
    overwritten: Vec<(Variable, Value)>,
    /// Why steps have failed. These outlive the undoing of their branches.
    refusals: Vec<Text>,
    cancelled: bool,
    steps: u32,
    depth: usize,
    /// Only in a trial.
    trace: Option<Vec<trial::Traced>>,
}

/// Runs a tree as a callback: a handler's input and result, or a subtree's arguments as postcard.
pub fn run(
    game: &mut Game,
    registry: &Registry,
    trees: &Trees,
    tree: &Tree,
    mut input: &[u8],
    result: &mut Vec<u8>,
) -> Found {
    let event = tree.trigger.as_ref().map(|trigger| &registry.types[trigger.event].record);
    let variables = match event {
        Some(event) => {
            let holder: Option<Entity>;
            (holder, input) = postcard::take_from_bytes(input)?;
            event.decode(input)?.into_iter().chain(holder.map(Value::Entity)).collect()
        }
        None => tree
            .parameters
            .iter()
            .map(|(_, schema)| Encoding::Postcard.read(schema, &mut input))
            .collect::<Result<Vec<_>, _>>()?,
    };
    let mark = game.mark();
    let mut run = Run::new(game, registry, trees, tree, variables);
    let outcome = run.sequence(&tree.body);
    let Run { game, variables, refusals, cancelled, .. } = run;
    let mut refusals = refusals.into_iter();
    match outcome {
        Ok(()) => {
            *result = event
                .map(|event| event.encode(&variables[..event.fields.len()]))
                .transpose()?
                .unwrap_or_default();
            Ok(!cancelled)
        }
        Err(Halt::Fail) => match refusals.next() {
            Some(first) => Err(Stop::Refusal(refusals.fold(first, |mut all, next| {
                all = all.plain("\n");
                all.append(&next);
                all
            }))),
            // It only did not apply, and the event goes on.
            None => {
                game.roll_back(mark);
                *result = input.into();
                Ok(true)
            }
        },
        Err(Halt::Fault(message)) => Err(Stop::Fault(message)),
    }
}

fn fault(error: impl ToString) -> Halt {
    Halt::Fault(error.to_string())
}

impl<'a> Run<'a> {
    fn new(
        game: &'a mut Game,
        registry: &'a Registry,
        trees: &'a Trees,
        tree: &'a Tree,
        mut variables: Vec<Value>,
    ) -> Self {
        variables.resize(tree.variables, Value::Bool(false));
        Self {
            game,
            registry,
            trees,
            key: &tree.key,
            variables,
            overwritten: vec![],
            refusals: vec![],
            cancelled: false,
            steps: 0,
            depth: 0,
            trace: None,
        }
    }

    fn sequence(&mut self, steps: &[Step]) -> Result<(), Halt> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// Runs steps, and says whether they succeeded. What they did is kept only if so, and if `keep`.
    fn attempt(&mut self, steps: &[Step], keep: bool) -> Result<bool, Halt> {
        let (mark, overwritten, cancelled) =
            (self.game.mark(), self.overwritten.len(), self.cancelled);
        let succeeded = match self.sequence(steps) {
            Err(fault @ Halt::Fault(_)) => return Err(fault),
            outcome => outcome.is_ok(),
        };
        if !(succeeded && keep) {
            self.game.roll_back(mark);
            self.cancelled = cancelled;
            self.overwritten
                .drain(overwritten..)
                .rev()
                .for_each(|(variable, old)| self.variables[variable] = old);
        }
        Ok(succeeded)
    }

    /// As [`Run::attempt`], for one of several branches: why it failed is said before the next runs.
    fn branch(&mut self, steps: &[Step]) -> Result<bool, Halt> {
        let earlier = self.refusals.len();
        let succeeded = self.attempt(steps, true)?;
        if !succeeded {
            self.refusals[earlier..]
                .iter()
                .for_each(|refusal| self.game.tell_actor(refusal.clone()));
        }
        Ok(succeeded)
    }

    /// As [`Run::attempt`], for steps that are asked as a question: a no is not a refusal.
    fn test(&mut self, steps: &[Step], keep: bool) -> Result<bool, Halt> {
        let refusals = self.refusals.len();
        self.attempt(steps, keep).inspect(|_| self.refusals.truncate(refusals))
    }

    fn step(&mut self, step: &Step) -> Result<(), Halt> {
        if self.trace.is_some() { self.traced_step(step) } else { self.plain_step(step) }
    }

    fn plain_step(&mut self, step: &Step) -> Result<(), Halt> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let refusals = self.refusals.len();
        let outcome = if self.steps > MAX_STEPS {
            Err(fault(format!("the tree has run more than {MAX_STEPS} nodes")))
        } else if self.depth > MAX_DEPTH {
            Err(fault(format!("nodes and calls are nested more than {MAX_DEPTH} deep")))
        } else {
            self.act(&step.action)
        };
        self.depth -= 1;
        match (outcome, &step.refusal) {
            (Err(Halt::Fail), Some(refusal)) => {
                self.refusals.truncate(refusals);
                let words = Text::from(text(&self.value(refusal)?));
                self.refuse(words)
            }
            // The innermost step names the place.
            (Err(Halt::Fault(message)), _)
                if !step.place.is_empty() && !mudhost_model::names_a_step(&message) =>
            {
                Err(Halt::Fault(format!("{message} ({})", step.place)))
            }
            (outcome, _) => outcome,
        }
    }

    fn refuse<T>(&mut self, words: Text) -> Result<T, Halt> {
        self.refusals
            .extend((!words.is_empty() && !self.refusals.contains(&words)).then_some(words));
        Err(Halt::Fail)
    }

    fn value(&self, expression: &Expression) -> Result<Value, Halt> {
        expression.evaluate(self.game, &self.variables)
    }

    fn values(&self, expressions: &[Expression]) -> Result<Vec<Value>, Halt> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn fill(&mut self, variable: Variable, value: Value) {
        self.overwritten.push((variable, std::mem::replace(&mut self.variables[variable], value)));
    }

    fn act(&mut self, action: &Action) -> Result<(), Halt> {
        let succeeds = |condition| if condition { Ok(()) } else { Err(Halt::Fail) };
        match action {
            Action::Sequence(steps) => self.sequence(steps)?,
            Action::Fallback(steps) => {
                let mut tries = steps.chunks(1).map(|step| self.branch(step));
                succeeds(
                    tries.find(|outcome| !matches!(outcome, Ok(false))).transpose()?.is_some(),
                )?;
            }
            Action::Random(steps) => {
                let chosen = builtins::fraction(self.game, self.key) * steps.len() as f64;
                self.step(steps.get(chosen as usize).ok_or(Halt::Fail)?)?;
            }
            Action::Not(steps) => succeeds(!self.test(steps, false)?)?,
            Action::If { test, then, otherwise } => {
                let branch = if self.test(test, true)? { then } else { otherwise };
                self.sequence(branch)?;
            }
            Action::ForEach { list, item, body } => {
                let Value::List(items) = self.value(list)? else { return Err(Halt::Fail) };
                for value in items {
                    self.fill(*item, value);
                    self.branch(body)?;
                }
            }
            Action::Call { tree, arguments, delay: None } => {
                self.call(&self.trees[*tree], self.values(arguments)?)?
            }
            Action::Call { tree, arguments, delay: Some(delay) } => {
                self.call_later(
                    &self.trees[*tree],
                    &self.values(arguments)?,
                    types::number(&self.value(delay)?),
                )?;
            }
            Action::Check(condition) => succeeds(self.value(condition)? == Value::Bool(true))?,
            Action::Set(variable, value) | Action::Alter(variable, value) => {
                self.fill(*variable, self.value(value)?)
            }
            Action::Cancel => self.cancelled = true,
            Action::Component { entity: whose, ty, edit } => {
                self.edit(entity(&self.value(whose)?), *ty, edit)?
            }
            Action::Leaf { leaf, inputs, outputs } => {
                let inputs = self.values(inputs)?;
                let results = match leaf {
                    Leaf::Builtin(function) => {
                        function(self.game, self.key, &inputs)?.into_iter().collect()
                    }
                    Leaf::Pack(ty) => self.pack_node(*ty, &inputs)?,
                };
                outputs
                    .iter()
                    .zip(results)
                    .for_each(|(variable, value)| _ = variable.map(|it| self.fill(it, value)));
            }
        }
        Ok(())
    }

    fn call(&mut self, tree: &Tree, mut variables: Vec<Value>) -> Result<(), Halt> {
        variables.resize(tree.variables, Value::Bool(false));
        let outer = (
            std::mem::replace(&mut self.variables, variables),
            std::mem::take(&mut self.overwritten),
        );
        let outcome = self.sequence(&tree.body);
        (self.variables, self.overwritten) = outer;
        outcome
    }

    fn call_later(&mut self, tree: &Tree, arguments: &[Value], seconds: f64) -> Result<(), Halt> {
        let later = self.game.stores.later;
        if self.game.world.len(later) >= MAX_LATER {
            return Err(fault(format!("{MAX_LATER} delayed calls are waiting already")));
        }
        let field = |(name, schema): &(String, Schema)| Field {
            name: name.clone(),
            schema: schema.clone(),
            default: None,
            rules: vec![],
        };
        let shape =
            Record { name: String::new(), fields: tree.parameters.iter().map(field).collect() };
        let (key, _) =
            self.game.waiting_key(self.game.clock.now.saturating_add((seconds * 1e6) as u64), &[]);
        let row = shape.encode(arguments).map_err(fault)?;
        self.game.save(later, &key, &DelayedCall { callee: tree.key.clone(), shape, row });
        Ok(())
    }

    fn edit(&mut self, entity: Entity, ty: usize, edit: &Edit) -> Result<(), Halt> {
        let ty = &self.registry.types[ty];
        let values = match (edit, self.game.row(ty.store, entity)) {
            (Edit::Remove, _) => None,
            (Edit::Add, Some(_)) => return Ok(()),
            (Edit::Add, None) if self.game.world.is_alive(entity) => {
                Some(ty.record.fields.iter().map(Field::default_or_zero).collect())
            }
            (Edit::Write(field, value), Some(row)) => {
                let mut values = ty.record.decode(row).map_err(fault)?;
                values[*field] = self.value(value)?;
                Some(values)
            }
            (_, None) => return Err(Halt::Fail),
        };
        let row = values.map(|values| ty.record.encode(&values)).transpose().map_err(fault)?;
        row.iter()
            .try_for_each(|row| ty.validator.check(row))
            .map_err(|invalid| fault(format!("invalid {}: {invalid}", ty.name)))?;
        let changed = self.game.set(ty, entity, row.as_deref());
        self.game.observe(changed);
        Ok(())
    }

    fn pack_node(&mut self, ty: usize, inputs: &[Value]) -> Result<Vec<Value>, Halt> {
        let ty = &self.registry.types[ty];
        let (Some(id), Kind::Function { returns, .. }) = (ty.provider, &ty.kind) else {
            return Err(Halt::Fail);
        };
        let (input, mut result) = (ty.record.encode(inputs).map_err(fault)?, Vec::new());
        ty.validator
            .check(&input)
            .map_err(|invalid| fault(format!("invalid {}: {invalid}", ty.name)))?;
        match self.game.run(id, &input, &mut result) {
            Ok(_) => {}
            Err(Stop::Refusal(words)) => return self.refuse(words),
            Err(stop) => return Err(fault(stop)),
        }
        let encoding =
            if returns.fixed_size().is_some() { Encoding::Fixed } else { Encoding::Postcard };
        Ok(match (encoding.read(returns, &mut &result[..]).map_err(fault)?, returns) {
            (Value::List(fields), Schema::Struct(_)) => fields,
            (value, _) => vec![value],
        })
    }
}
