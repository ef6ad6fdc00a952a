//! Notes the nodes that compile, but that cannot do what their author meant.

use mudhost_link::{Claim, Lint, LiveType, lints};
use mudhost_model::Node;
use mudhost_schema::{Record, Rule, Validator, Value};

use super::Compiler;
use crate::{expression::Expression, types::number};

fn constant(expression: &Expression) -> Option<&Value> {
    match expression {
        Expression::Constant(value) => Some(value),
        Expression::Convert(inner, _) => constant(inner),
        _ => None,
    }
}

/// A key, or a constant text.
fn name(input: &Expression) -> Option<&String> {
    match (input, constant(input)) {
        (Expression::Key(key), _) => Some(key),
        (Expression::Convert(inner, _), _) if let Expression::Key(key) = &**inner => Some(key),
        (_, Some(Value::String(text))) => Some(text),
        _ => None,
    }
}

impl Compiler<'_> {
    fn lint(&mut self, line: usize, claims: impl IntoIterator<Item = Claim>) {
        let place = format!("{}:{line}", self.path);
        self.lints.extend(claims.into_iter().map(|claim| Lint { place: place.clone(), claim }));
    }

    pub(super) fn lint_choices(&mut self, node: &str, choices: &Node) {
        let problem = || format!("`{node}` has no nodes to choose from, so it always fails");
        self.lint(choices.line, choices.items().is_empty().then(problem).map(Claim::Wrong));
    }

    pub(super) fn lint_builtin(&mut self, node: &str, line: usize, inputs: &[Expression]) {
        let numbers: Option<Vec<_>> = inputs.iter().map(|it| constant(it).map(number)).collect();
        let problem = match (node, numbers.as_deref()) {
            ("chance", Some([percent])) if !(0.0..=100.0).contains(percent) => {
                format!("`chance` takes a percentage from 0 to 100, not {percent}")
            }
            ("roll", Some([from, to])) if from > to => {
                format!("`roll` always fails, since `from` is {from} and `to` is {to}")
            }
            _ => return,
        };
        self.lint(line, [Claim::Wrong(problem)]);
    }

    pub(super) fn lint_pack_node(&mut self, ty: &LiveType, line: usize, inputs: &[Expression]) {
        let name_in = |field: &str| name(inputs.get(ty.record.position(field)?)?);
        for (field, input) in ty.record.fields.iter().zip(inputs) {
            let name = name(input);
            let pack = self.pack.name();
            self.lint(
                line,
                name.into_iter().flat_map(|it| lints::of_name(ty, &field.name, it, pack)),
            );
            self.lint(line, lints::of_choice(ty, &field.name, name_in, pack));
            // Alone, so without the rules that need another field.
            let mut field = field.clone();
            field.rules.retain(|rule| !matches!(rule, Rule::AtMost(_)));
            let record = Record { name: String::new(), fields: vec![field] };
            let row = constant(input).filter(|_| !record.fields[0].rules.is_empty());
            let row = row.and_then(|value| record.encode(std::slice::from_ref(value)).ok());
            let invalid = row.and_then(|row| Validator::new(&record).check(&row).err());
            self.lint(line, invalid.map(|it| Claim::Wrong(format!("`{}`: {it}", ty.snake_name))));
        }
    }
}
