//! Runs a draft, and notes what each of its nodes or requests came to.

use mudhost_confined::{CheckedGame, permit};
use mudhost_pack_api::Text;
use mudhost_runtime::Game;
use mudhost_schema::Value;
use mudhost_script::TrialStep;

use super::Run;
use crate::{Halt, Step, Tree, Trees, draft::line_in};

const MAX_TRACED: usize = 1000;

pub struct Traced {
    pub line: usize,
    pub result: &'static str,
    /// The variables that it filled.
    pub filled: Vec<(usize, Value)>,
    /// Why it was beyond the tree's authority.
    pub denial: Option<String>,
}

pub struct Trial {
    /// In the order in which the nodes began.
    pub nodes: Vec<Traced>,
    /// What a script has asked of the game.
    pub requests: Vec<TrialStep>,
    /// Why a script has ended, if it went beyond its authority.
    pub denial: Option<String>,
    pub result: &'static str,
    pub refusals: Vec<Text>,
    pub fault: Option<String>,
    pub cancelled: bool,
    /// The private types that it has read, by itself or in a subtree.
    pub private_reads: Vec<String>,
}

fn in_a_word(outcome: &Result<(), Halt>) -> &'static str {
    match outcome {
        Ok(()) => "succeeded",
        Err(Halt::Fault(_) | Halt::PastBudget(_)) => "faulted",
        Err(_) => "failed",
    }
}

/// The caller rolls back. `answers` are for a script's questions.
pub fn trial(game: &mut Game, tree: &Tree, variables: Vec<Value>, answers: Vec<String>) -> Trial {
    let registry = game.registry.clone();
    let trees = Trees::of(&registry);
    let permit = tree.authority.as_ref().map(|zone| permit(game, zone, &variables));
    let mut run = Run::new(CheckedGame::new(game, permit), &registry, &trees, tree, variables);
    run.trace = Some(Vec::new());
    let (entered, mut denial) = (run.game.enter_draft(tree.pack), None);
    let outcome = match &tree.script {
        Some(script) => {
            run.script_trial = Some(mudhost_script::Trial { answers, steps: vec![] });
            let outcome = run.script(tree, script);
            if let Err(Halt::Denied(why)) = &outcome {
                denial = Some(why.clone());
            }
            run.as_failure(outcome)
        }
        None => run.body(tree),
    };
    let outcome = run.game.leave(entered, outcome);
    Trial {
        nodes: run.trace.unwrap_or_default(),
        requests: run.script_trial.unwrap_or_default().steps,
        denial,
        result: in_a_word(&outcome),
        refusals: if outcome.is_ok() { vec![] } else { run.refusals },
        private_reads: Vec::from_iter(run.game.private_reads.take()),
        cancelled: run.cancelled && outcome.is_ok(),
        fault: match outcome {
            Err(Halt::Fault(message)) => Some(message),
            Err(Halt::PastBudget(excess)) => {
                Some(format!("it would pass its budget, with {excess}"))
            }
            _ => None,
        },
    }
}

impl Run<'_> {
    pub(super) fn traced_step(&mut self, step: &Step) -> Result<(), Halt> {
        let trace = self.trace.get_or_insert_default();
        let Some(line) = line_in(&step.place).filter(|_| trace.len() < MAX_TRACED) else {
            return self.plain_step(step);
        };
        let (index, earlier) = (trace.len(), self.overwritten.len());
        trace.push(Traced { line, result: "", filled: vec![], denial: None });
        let outcome = self.plain_step(step);
        let trace = self.trace.get_or_insert_default();
        trace[index].result = in_a_word(&outcome);
        if trace.len() == index + 1 {
            let filled = self.overwritten.iter().skip(earlier);
            trace[index].filled = filled.map(|&(it, _)| (it, self.variables[it].clone())).collect();
        }
        outcome
    }
}
