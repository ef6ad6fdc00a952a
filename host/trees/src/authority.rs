//! Finds, before a builder's tree is saved, what no run of it would be allowed to do.

use mudhost_confined::{Reach, check_event, check_node, permit};
use mudhost_runtime::Game;
use mudhost_schema::Value;

use crate::{Action, Leaf, Step, Tree, draft::line_in, expression::Expression};

impl Tree {
    /// Each with its line in a draft.
    pub fn beyond_authority(&self, game: &Game) -> Vec<(usize, String)> {
        let Some(zone) = &self.authority else { return vec![] };
        let event = self.trigger.as_ref().map(|it| &game.registry.types[it.event]);
        let mut found: Vec<_> =
            event.and_then(|it| Some((0, check_event(it).err()?))).into_iter().collect();
        let reach = Reach { game, permit: &permit(game, zone, []), owed: &Default::default() };
        let mut waiting: Vec<&Step> = self.body.iter().rev().collect();
        while let Some(step) = waiting.pop() {
            let problem = check(&reach, &step.action).err();
            found.extend(problem.map(|it| (line_in(&step.place).unwrap_or_default(), it)));
            waiting.extend(children(&step.action).into_iter().flatten().rev());
        }
        found
    }
}

fn children(action: &Action) -> Vec<&[Step]> {
    match action {
        Action::Sequence(steps)
        | Action::Fallback(steps)
        | Action::Random(steps)
        | Action::Not(steps)
        | Action::ForEach { body: steps, .. } => vec![steps],
        Action::If { test, then, otherwise } => vec![test, then, otherwise],
        _ => vec![],
    }
}

/// What is the same in every run.
fn known(game: &Game, input: &Expression) -> Option<Value> {
    match input {
        Expression::Constant(value) => Some(value.clone()),
        Expression::Key(key) => game.find(game.main, key).map(Value::Entity),
        Expression::Convert(inner, _) => known(game, inner),
        _ => None,
    }
}

fn check(reach: &Reach, action: &Action) -> Result<(), String> {
    let check_owned = |input: &Expression| match known(reach.game, input) {
        Some(Value::Entity(entity)) => reach.check_owned(entity),
        _ => Ok(()),
    };
    match action {
        Action::Component { entity, .. } => check_owned(entity),
        Action::Link { ends, .. } => ends.iter().try_for_each(check_owned),
        Action::Resource { .. } => Err("only an admin's tree can change a resource".into()),
        Action::Leaf { leaf: Leaf::Builtin(builtin), inputs, .. } if builtin.changes_first => {
            check_owned(&inputs[0])
        }
        Action::Leaf { leaf: Leaf::Pack(node), inputs, .. } => {
            let node = &reach.game.registry.types[*node];
            check_node(node)?;
            let mut ports = inputs.iter().map(|it| known(reach.game, it)).enumerate();
            ports.try_for_each(|(port, value)| {
                // Where something may go depends on what it is.
                let check = |is_character| {
                    value
                        .as_ref()
                        .map_or(Ok(()), |it| reach.check_port(node, port, it, is_character))
                };
                check(true).or_else(|_| check(false))
            })
        }
        _ => Ok(()),
    }
}
