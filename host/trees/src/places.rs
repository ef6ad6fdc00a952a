//! What is edited in the game stands on no line of a file, so a fault names its node instead.

use mudhost_model::node_place;

use super::{Action, Step, Tree};

/// Ends the place of whatever has no line.
const NO_LINE: &str = ":0";

pub fn name_edited_nodes(tree: &mut Tree) {
    if tree.declaration.place.ends_with(NO_LINE) {
        tree.declaration.place = "as edited in the game".into();
    }
    name_list(&mut tree.body, &tree.key, "");
}

/// The paths are those that `@tree show` gives.
fn name_list(steps: &mut [Step], key: &str, prefix: &str) {
    for (step, number) in steps.iter_mut().zip(1..) {
        name_step(step, key, &format!("{prefix}{number}"));
    }
}

fn name_step(step: &mut Step, key: &str, path: &str) {
    if step.place.ends_with(NO_LINE) {
        step.place = node_place(key, path);
    }
    match &mut step.action {
        // An alternative is wrapped in a sequence that nobody wrote.
        Action::Sequence(steps) if step.place.is_empty() && steps.len() == 1 => {
            name_step(&mut steps[0], key, path)
        }
        Action::Sequence(steps)
        | Action::Fallback(steps)
        | Action::Random(steps)
        | Action::Not(steps)
        | Action::ForEach { body: steps, .. } => name_list(steps, key, &format!("{path}.")),
        Action::If { test, then, otherwise } => {
            for (port, steps) in [("test", test), ("then", then), ("else", otherwise)] {
                name_list(steps, key, &format!("{path}.{port}."));
            }
        }
        _ => {}
    }
}
