//! Runs compiled trees.

mod data;
mod script;
mod trial;

use mudhost_confined::{CheckedGame, admit};
use mudhost_link::Registry;
use mudhost_pack_api::{Entity, Stop, Text, abi::Found};
use mudhost_runtime::{DelayedCall, Game};
use mudhost_schema::{Encoding, Value};

use super::{
    Action, Halt, Leaf, Step, Tree, Trees, Variable,
    evaluate::{entity, text},
    expression::Expression,
    types,
};

pub use script::resume;
pub use trial::{Trial, trial};

const MAX_STEPS: u32 = 100_000;
/// Nodes inside nodes, through calls too.
const MAX_DEPTH: usize = 100;

struct Run<'a> {
    game: CheckedGame<'a>,
    registry: &'a Registry,
    trees: &'a Trees,
    /// The outermost tree, which names the dice.
    tree: &'a Tree,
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
    /// Only in the trial of a script.
    script_trial: Option<mudhost_script::Trial>,
}

/// Runs a tree as a callback: a handler's input and result, or a delayed call's arguments and permit.
pub fn run(
    game: &mut Game,
    registry: &Registry,
    trees: &Trees,
    index: usize,
    mut input: &[u8],
    result: &mut Vec<u8>,
) -> Found {
    let (tree, id) = (&trees[index], registry.data_callback(index));
    let event = tree.trigger.as_ref().map(|trigger| &registry.types[trigger.event].record);
    let variables: Vec<_> = match event {
        Some(event) => {
            let holder: Option<Entity>;
            (holder, input) = postcard::take_from_bytes(input)?;
            event.decode(input)?.into_iter().chain(holder.map(Value::Entity)).collect()
        }
        None => (tree.parameters.iter())
            .map(|(_, schema)| Encoding::Postcard.read(schema, &mut input))
            .collect::<Result<_, _>>()?,
    };
    let permit = match event {
        Some(_) => admit(game, &registry.callbacks[id], &variables),
        None => Ok(postcard::from_bytes(input)?),
    };
    let (mark, (admitted, permit)) = (game.mark(), permit.map_or((false, None), |it| (true, it)));
    let mut run = Run::new(CheckedGame::new(game, permit), registry, trees, tree, variables);
    let outcome = if admitted { run.tree(index) } else { Err(Halt::Fail) };
    let Run { mut game, variables, refusals, cancelled, .. } = run;
    let mut refusals = refusals.into_iter();
    game.note_result(outcome.is_ok());
    match outcome {
        Ok(()) => {
            *result = event
                .map(|event| event.encode(&variables[..event.fields.len()]))
                .transpose()?
                .unwrap_or_default();
            Ok(!cancelled)
        }
        Err(Halt::Fault(message)) => Err(Stop::Fault(message)),
        // The owner's tree may be a rule, which lets nobody by when it is broken.
        Err(Halt::PastBudget(excess)) if !game.is_confined() && event.is_some() => {
            Err(Stop::Fault(format!("it passed its budget, with {excess}")))
        }
        Err(Halt::Fail) if let Some(first) = refusals.next() => {
            Err(Stop::Refusal(refusals.fold(first, |mut all, next| {
                all = all.plain("\n");
                all.append(&next);
                all
            })))
        }
        // It did not apply, and the event goes on.
        Err(_) => {
            game.roll_back(mark);
            *result = input.into();
            Ok(true)
        }
    }
}

impl<'a> Run<'a> {
    fn new(
        game: CheckedGame<'a>,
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
            tree,
            variables,
            overwritten: vec![],
            refusals: vec![],
            cancelled: false,
            steps: 0,
            depth: 0,
            trace: None,
            script_trial: None,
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
            Err(Halt::Fault(format!("the tree has run more than {MAX_STEPS} nodes")))
        } else if self.depth > MAX_DEPTH {
            Err(Halt::Fault(format!("nodes and calls are nested more than {MAX_DEPTH} deep")))
        } else {
            self.game.step().and_then(|()| self.act(&step.action))
        };
        self.depth -= 1;
        match (self.as_failure(outcome), &step.refusal) {
            (Err(Halt::Fail), Some(refusal)) => {
                self.refusals.truncate(refusals);
                match self.value(refusal) {
                    Ok(words) => self.refuse(Text::from(text(&words)).with_commands()),
                    Err(Halt::Denied(why)) => self.deny(why),
                    Err(halt) => Err(halt),
                }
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

    /// The node fails, since whom it meets decides what it may do.
    fn deny(&mut self, why: String) -> Result<(), Halt> {
        let actor = self.game.actor();
        self.game.explain_denial(actor, (self.tree.sort(), &self.tree.key), &why);
        let last = self.trace.iter_mut().flatten().rfind(|it| it.result.is_empty());
        last.into_iter().for_each(|it| it.denial = Some(why.clone()));
        Err(Halt::Fail)
    }

    fn refuse<T>(&mut self, words: Text) -> Result<T, Halt> {
        self.refusals
            .extend((!words.is_empty() && !self.refusals.contains(&words)).then_some(words));
        Err(Halt::Fail)
    }

    fn value(&self, expression: &Expression) -> Result<Value, Halt> {
        expression.evaluate(&self.game, &self.variables)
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
                let chosen = self.game.fraction(&self.tree.key) * steps.len() as f64;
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
                self.call(*tree, self.values(arguments)?)?
            }
            Action::Call { tree, arguments, delay: Some(delay) } => {
                self.call_later(
                    &self.trees[*tree],
                    &self.values(arguments)?,
                    types::number(&self.value(delay)?),
                )?;
            }
            Action::Check(condition) => succeeds(self.value(condition)? == Value::Bool(true))?,
            Action::Set(variable, value) => self.fill(*variable, self.value(value)?),
            Action::Alter(field, value) => self.alter(*field, self.value(value)?)?,
            Action::Cancel => self.cancelled = true,
            Action::Component { entity: whose, ty, edit } => {
                self.edit(entity(&self.value(whose)?), *ty, edit)?
            }
            Action::Resource { ty, edit } => self.edit_resource(*ty, edit)?,
            Action::Link { ends, ty, fields } => self.link(ends, *ty, fields.as_deref())?,
            Action::Leaf { leaf, inputs, outputs } => {
                let inputs = self.values(inputs)?;
                let results = match leaf {
                    Leaf::Builtin(builtin) => {
                        let function = builtin.function.ok_or(Halt::Fail)?;
                        function(&mut self.game, &self.tree.key, &inputs)?.into_iter().collect()
                    }
                    Leaf::Pack(ty) => self.game.call(&self.registry.types[*ty], &inputs)?,
                };
                outputs
                    .iter()
                    .zip(results)
                    .for_each(|(variable, value)| _ = variable.map(|it| self.fill(it, value)));
            }
        }
        Ok(())
    }

    /// Runs a whole tree on the present variables, with no more authority than its author has.
    fn tree(&mut self, index: usize) -> Result<(), Halt> {
        let tree = &self.trees[index];
        let given = &self.variables[..tree.parameters.len()];
        let entered = self.game.enter(self.registry.data_callback(index), given)?;
        let outcome = self.body(tree);
        self.game.leave(entered, outcome)
    }

    fn body(&mut self, tree: &Tree) -> Result<(), Halt> {
        let Some(script) = &tree.script else { return self.sequence(&tree.body) };
        let outcome = self.script(tree, script);
        self.as_failure(outcome)
    }

    /// A refusal or a denial is noted, and is then a failure like any other.
    fn as_failure(&mut self, outcome: Result<(), Halt>) -> Result<(), Halt> {
        match outcome {
            Err(Halt::Refused(words)) => self.refuse(words),
            Err(Halt::Denied(why)) => self.deny(why),
            outcome => outcome,
        }
    }

    fn call(&mut self, index: usize, mut variables: Vec<Value>) -> Result<(), Halt> {
        variables.resize(self.trees[index].variables, Value::Bool(false));
        let outer = (
            std::mem::replace(&mut self.variables, variables),
            std::mem::take(&mut self.overwritten),
        );
        let outcome = self.tree(index);
        (self.variables, self.overwritten) = outer;
        // It has been undone on its author's budget, which is no fault of the caller's.
        outcome.map_err(|halt| if let Halt::PastBudget(_) = halt { Halt::Fail } else { halt })
    }

    fn call_later(&mut self, tree: &Tree, arguments: &[Value], seconds: f64) -> Result<(), Halt> {
        let shape = tree.shape();
        let row = shape.encode(arguments).map_err(Halt::fault)?;
        let call = DelayedCall { callee: tree.key.clone(), shape, row };
        self.game.call_later(&call, (seconds * 1e6) as u64)
    }
}
