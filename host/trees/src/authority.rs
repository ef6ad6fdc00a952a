//! Finds, before a builder's tree runs, what no run of it would be allowed to do.

use mudhost_confined::{Reach, check_alterable, check_event, check_node, permit};
use mudhost_link::{Bearers, Claim, Lint};
use mudhost_model::zone_name;
use mudhost_runtime::Game;
use mudhost_schema::Value;

use crate::{Action, Leaf, Step, Tree, draft::line_in, expression::Expression};

impl Tree {
    /// Each with its line in a draft.
    pub fn beyond_authority(&self, game: &Game) -> Vec<(usize, String)> {
        let found = self.denials(game).into_iter();
        found.map(|(place, problem)| (line_in(place).unwrap_or_default(), problem)).collect()
    }

    /// The same for a tree that has loaded, whose `authority` may have been written by hand.
    pub fn authority_lints(&self, game: &Game) -> Vec<Lint> {
        let mut found = self.denials(game);
        if let (Some(zone), Some(trigger)) = (&self.authority, &self.trigger)
            && !matches!(&trigger.bearers, Some(Bearers::Key(key)) if game.zone_covers_key(zone, key))
        {
            let problem = format!("it needs a `for` within its authority, `{}`", zone_name(zone));
            found.push((&self.declaration.place, problem));
        }
        let lint = |(place, problem): (&String, _)| Lint {
            place: place.clone(),
            claim: Claim::Wrong(problem),
        };
        found.into_iter().map(lint).collect()
    }

    /// Each with its place.
    fn denials(&self, game: &Game) -> Vec<(&String, String)> {
        let Some(zone) = &self.authority else { return vec![] };
        let event = self.trigger.as_ref().map(|it| &game.registry.types[it.event]);
        let problem = event.and_then(|it| check_event(it).err());
        let mut found = Vec::from_iter(problem.map(|it| (&self.declaration.place, it)));
        let reach = Reach { game, permit: &permit(game, zone, []), owed: &Default::default() };
        let mut waiting: Vec<&Step> = self.body.iter().rev().collect();
        while let Some(step) = waiting.pop() {
            let problem = match (&step.action, event) {
                (Action::Alter(..), Some(event)) => check_alterable(event).err(),
                (action, _) => check(&reach, action).err(),
            };
            found.extend(problem.map(|it| (&step.place, it)));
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
