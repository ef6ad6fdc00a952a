//! An entry that has a script in the place of nodes.

use mudhost_confined::CheckedGame;
use mudhost_link::Registry;
use mudhost_pack_api::{
    Stop,
    abi::{Found, description::Kind},
};
use mudhost_runtime::{Game, Resumption};
use mudhost_schema::{Record, Value};
use mudhost_script::{Script, Who};

use super::Run;
use crate::{Halt, Tree, Trees, evaluate::entity};

fn who<'a>(registry: &'a Registry, trees: &Trees, tree: &'a Tree) -> Who<'a> {
    let running = trees.named(&tree.key).filter(|(_, it)| std::ptr::eq(*it, tree));
    let callback = running.map(|(index, _)| registry.data_callback(index));
    Who { registry, pack: &registry.packs[tree.pack], callback, key: &tree.key }
}

impl Run<'_> {
    pub(super) fn script(&mut self, tree: &Tree, script: &Script) -> Result<(), Halt> {
        let event = tree.trigger.as_ref().map(|it| &self.registry.types[it.event]);
        let parameters;
        let record: &Record = match event {
            Some(event) => &event.record,
            None => {
                parameters = tree.shape();
                &parameters
            }
        };
        let (given, rest) = self.variables[..tree.parameters.len()].split_at(record.fields.len());
        let can_cancel = event.is_some_and(|it| it.kind == Kind::Event { cancellable: true });
        let (who, about) =
            (who(self.registry, self.trees, tree), (rest.first().map(entity), can_cancel));
        let outcome =
            script.run(&mut self.game, who, (record, given), about, self.script_trial.as_mut());
        if let (Err(Halt::Fault(message)), actor) = (&outcome, self.game.actor()) {
            self.game.explain_fault(actor, &tree.key, message);
        }
        let (altered, is_cancelled) = outcome?;
        let changes =
            altered.into_iter().enumerate().filter(|(at, it)| event.is_some() && *it != given[*at]);
        let changes: Vec<(usize, Value)> = changes.collect();
        self.cancelled |= is_cancelled;
        changes.into_iter().try_for_each(|(field, value)| self.alter(field, value))
    }
}

/// Goes on with a script that began in this entry, whatever the entry has become since.
pub fn resume(
    game: &mut Game,
    registry: &Registry,
    trees: &Trees,
    index: usize,
    input: &[u8],
) -> Found {
    let (tree, mut resumption) = (&trees[index], postcard::from_bytes::<Resumption>(input)?);
    let mut game = CheckedGame::new(game, resumption.permit.take());
    let actor = resumption.suspended.actor.filter(|_| !resumption.suspended.is_private);
    let outcome = game.enter(registry.data_callback(index), &[]).and_then(|entered| {
        let outcome =
            Script::resume(tree.script.as_ref(), &mut game, who(registry, trees, tree), resumption);
        game.leave(entered, outcome)
    });
    match outcome {
        Ok(()) => Ok(true),
        Err(Halt::Refused(words)) => Err(Stop::Refusal(words)),
        Err(Halt::Fault(message)) => {
            game.explain_fault(actor, &tree.key, &message);
            Err(Stop::Fault(message))
        }
        Err(Halt::Denied(why)) => {
            game.explain_denial(actor, ("script", &tree.key), &why);
            Err(Stop::Refusal(Default::default()))
        }
        Err(Halt::Fail | Halt::PastBudget(_)) => Err(Stop::Refusal(Default::default())),
    }
}
