//! Turns a tree's nodes into steps, finding every mistake that can be found before it runs.

mod data;
mod lints;
mod nodes;

use std::{cell::RefCell, collections::BTreeSet};

use mudhost_link::{Lint, LiveType, Registry, RunningPack};
use mudhost_model::{Node, Reader, Toml, spelling};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::{Schema, Value};

use super::{
    Action, Mention, Step, Tree, Trees, Variable,
    expression::{self, Expression, Scope, Typed},
    types::{self, WHOLE},
};

pub(crate) struct Compiler<'a> {
    registry: &'a Registry,
    trees: &'a Trees,
    pack: &'a RunningPack,
    tree: &'a Tree,
    path: &'a str,
    pub variables: Vec<(String, Schema)>,
    /// The variables that are filled on every way to the node being compiled.
    filled: BTreeSet<Variable>,
    /// Variables whose node had a mistake, so that their uses are not reported as well.
    spoilt: Vec<String>,
    pub keys: Vec<Mention>,
    pub lints: Vec<Lint>,
    pub mistakes: Vec<String>,
    pub alters: bool,
    /// The private types whose values it uses.
    pub private: RefCell<BTreeSet<String>>,
    /// For an editor: what is filled at the line of each node.
    pub scopes: Option<Vec<(usize, BTreeSet<Variable>)>>,
}

/// A mistake's line and message. An empty message has been reported already.
type Compiled<T> = Result<T, (usize, String)>;

impl Scope for Compiler<'_> {
    fn variable(&self, name: &str) -> Result<(Variable, Schema), String> {
        match self.variables.iter().position(|(known, _)| known == name) {
            Some(variable) if self.filled.contains(&variable) => {
                self.note_field_of_event(variable);
                Ok((variable, self.variables[variable].1.clone()))
            }
            _ if self.spoilt.iter().any(|it| it == name) => Err(String::new()),
            Some(_) => Err(format!(
                "`${name}` may not be set here, since the branch that sets it may not have run"
            )),
            None => {
                let known: Vec<_> = self
                    .filled
                    .iter()
                    .map(|&variable| format!("${}", self.variables[variable].0))
                    .collect();
                let hint =
                    match spelling::hint(&format!("${name}"), known.iter().map(String::as_str)) {
                        hint if hint.is_empty() && !known.is_empty() => {
                            format!("; there are {}", known.join(", "))
                        }
                        hint => hint,
                    };
                Err(format!("`${name}` is not set{hint}"))
            }
        }
    }

    fn component(&self, name: &str) -> Result<(usize, Schema), String> {
        let is_relation = |ty: &LiveType| matches!(ty.kind, Kind::Relation { .. });
        let ty = self.registry.find_component(self.pack, name).map_err(|problem| {
            match self.registry.find_type(self.pack, name, "", is_relation) {
                Ok(_) => format!("`{name}` is a relation, which the node `target_of` follows"),
                Err(_) => problem,
            }
        })?;
        self.note_type(ty);
        Ok((ty, Schema::Struct(self.registry.types[ty].record.clone())))
    }
}

impl<'a> Compiler<'a> {
    fn note_type(&self, ty: usize) {
        let ty = &self.registry.types[ty];
        self.private.borrow_mut().extend(ty.is_private().then(|| ty.short_name().into()));
    }

    /// Whom a private event is about is no secret from a tree that is run for them.
    fn note_field_of_event(&self, variable: Variable) {
        let Some(trigger) = &self.tree.trigger else { return };
        let event = &self.registry.types[trigger.event];
        // These carry whatever a player types, private lines and slipped passwords included.
        let has_lines = ["host:LineTyped", "host:CommandUnknown"].contains(&event.name.as_str());
        if (has_lines || event.is_private())
            && let Some(field) = event.record.fields.get(variable)
            && !event.entity_fields().any(|it| it == variable)
        {
            self.private.borrow_mut().insert(format!("{}.{}", event.short_name(), field.name));
        }
    }

    pub fn new(
        registry: &'a Registry,
        trees: &'a Trees,
        pack: &'a RunningPack,
        tree: &'a Tree,
        path: &'a str,
    ) -> Self {
        let (variables, filled) = (tree.parameters.clone(), (0..tree.parameters.len()).collect());
        Self {
            registry,
            trees,
            pack,
            tree,
            path,
            variables,
            filled,
            spoilt: vec![],
            keys: vec![],
            lints: vec![],
            mistakes: vec![],
            alters: false,
            private: RefCell::default(),
            scopes: None,
        }
    }

    /// A list of nodes, or one alone, run in order.
    pub fn steps(&mut self, nodes: &Node) -> Vec<Step> {
        nodes.items().iter().filter_map(|node| self.step(node)).collect()
    }

    /// Nodes that may not run, or whose work may be undone: what they set is gone afterwards.
    fn branch(&mut self, nodes: &Node) -> (Vec<Step>, BTreeSet<Variable>) {
        let before = self.filled.clone();
        (self.steps(nodes), std::mem::replace(&mut self.filled, before))
    }

    /// Nodes of which one will run: only what all of them set is set afterwards.
    fn alternatives(&mut self, nodes: &Node) -> Vec<Step> {
        let (steps, filled): (Vec<_>, Vec<_>) =
            nodes.items().iter().map(|node| self.branch(node)).unzip();
        self.filled = filled.into_iter().reduce(|a, b| &a & &b).unwrap_or(self.filled.clone());
        let step = |steps: Vec<Step>| Step {
            place: String::new(),
            refusal: None,
            action: Action::Sequence(steps),
        };
        steps.into_iter().map(step).collect()
    }

    fn step(&mut self, node: &Node) -> Option<Step> {
        self.scopes.iter_mut().for_each(|scopes| scopes.push((node.line, self.filled.clone())));
        let step = self.try_step(node).map_err(|(line, problem)| {
            self.mistakes
                .extend((!problem.is_empty()).then(|| format!("{}:{line}: {problem}", self.path)));
            let ports = node.entries().iter().flat_map(|(_, ports)| ports.entries());
            self.spoilt.extend(
                ports
                    .filter_map(|(_, value)| Some(value.as_str()?.strip_prefix('$')?.to_string()))
                    .filter(|it| !self.variables.iter().any(|known| known.0 == *it))
                    .filter(|it| !problem.contains(&format!("`${it}`"))),
            );
        });
        step.ok()
    }

    fn try_step(&mut self, node: &Node) -> Compiled<Step> {
        let refusal = node
            .get("refusal")
            .map(|text| self.input(text, &Schema::String, "refusal"))
            .transpose()?;
        let named: Vec<_> = node.entries().iter().filter(|(key, _)| key != "refusal").collect();
        let action = match (&node.value, &named[..]) {
            (Toml::String(_), _) => Action::Check(self.input(node, &Schema::Bool, "check")?),
            (Toml::List(_), _) => Action::Sequence(self.steps(node)),
            (_, [(name, ports)]) => self.node(name, ports)?,
            _ => return Err((
                node.line,
                "a node is written { name = { port = value } }, with at most a `refusal` beside it"
                    .into(),
            )),
        };
        Ok(Step { place: format!("{}:{}", self.path, node.line), refusal, action })
    }

    /// A value for a port of a known type.
    fn input(&mut self, node: &Node, wanted: &Schema, port: &str) -> Compiled<Expression> {
        let here = |problem: String| {
            (node.line, if problem.is_empty() { problem } else { format!("`{port}`: {problem}") })
        };
        let (expression, schema) = match (node.as_str(), types::required(wanted)) {
            (Some(text), Schema::String | Schema::Text) => {
                expression::parse_text(text, self).map_err(here)?
            }
            (Some(word), Schema::Entity)
                if self.variable(word).is_ok() && !self.pack.revision.defines(word) =>
            {
                return Err(here(format!("there is no entity `{word}`; did you mean `${word}`?")));
            }
            (Some(key), Schema::Entity) if !key.contains('$') => {
                let key = self.pack.full_key(key);
                let (place, is_template) = (
                    format!("{}:{}", self.path, node.line),
                    ["template", "kind", "material"].contains(&port),
                );
                self.keys.push(Mention { key: key.clone(), place, is_template });
                (Expression::Key(key), Schema::Entity)
            }
            (Some(text), schema)
                if text.contains('$') || types::is_number(schema) || *schema == Schema::Bool =>
            {
                expression::parse(text, self).map_err(here)?
            }
            (None, schema @ Schema::Enum { variants, .. })
                if let [(name, fields)] = node.entries()
                    && (schema.has_entities()
                        || mudhost_model::nodes::to_text(fields).contains('$')) =>
            {
                (self.variant(variants, name, fields, port)?, schema.clone())
            }
            _ => {
                let mut reader = Reader::new(&|_| {
                    Err("an entity cannot be written inside a list or table here".into())
                });
                let constant = reader.value(wanted, node, port).map(Expression::Constant);
                return constant.ok_or_else(|| {
                    reader
                        .mistakes
                        .into_iter()
                        .map(|it| (it.line, it.message))
                        .next()
                        .unwrap_or_default()
                });
            }
        };
        if !types::fits(&schema, wanted) {
            return Err(here(format!(
                "it takes {}, not {}",
                types::name(wanted),
                types::name(&schema)
            )));
        }
        let expression = if *types::required(&schema) == Schema::Text {
            expression::present((expression, schema.clone())).0
        } else {
            expression
        };
        Ok(if schema == *wanted && schema != Schema::Text {
            expression
        } else {
            Expression::Convert(expression.into(), wanted.clone())
        })
    }

    /// A value for a port that takes any type.
    fn any(&mut self, node: &Node, port: &str) -> Compiled<Typed> {
        let parsed = match &node.value {
            Toml::Bool(flag) => Ok((Expression::Constant(Value::Bool(*flag)), Schema::Bool)),
            Toml::Int(whole) => Ok((Expression::Constant(Value::Int(*whole)), WHOLE)),
            Toml::Float(number) if number.is_finite() => {
                Ok((Expression::Constant(Value::Float(*number)), Schema::F64))
            }
            Toml::String(text) if text.contains('$') && expression::find_braces(text).is_none() => {
                expression::parse(text, self)
            }
            Toml::String(text) => expression::parse_text(text, self),
            _ => Err("it takes a number, a flag, text or an expression".into()),
        };
        parsed.map_err(|problem| {
            (node.line, if problem.is_empty() { problem } else { format!("`{port}`: {problem}") })
        })
    }

    /// The variable that an output port names. A variable keeps one type throughout.
    fn output(&mut self, node: &Node, schema: &Schema, port: &str) -> Compiled<Variable> {
        let name = node
            .as_str()
            .and_then(|it| it.strip_prefix('$'))
            .filter(|it| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let name = name.ok_or((
            node.line,
            format!("`{port}` is an output, and names the variable to fill, such as \"$x\""),
        ))?;
        let variable =
            self.variables.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                self.variables.push((name.into(), schema.clone()));
                self.variables.len() - 1
            });
        let known = &self.variables[variable].1;
        if variable < self.tree.parameters.len() {
            return Err((
                node.line,
                format!(
                    "`${name}` is given to the tree, and cannot be filled; use another name, or `alter`"
                ),
            ));
        } else if !(known.same_shape(schema) || types::is_number(known) && types::is_number(schema))
        {
            return Err((
                node.line,
                format!(
                    "`${name}` is {} elsewhere, and {} here",
                    types::name(known),
                    types::name(schema)
                ),
            ));
        }
        self.filled.insert(variable);
        Ok(variable)
    }
}
