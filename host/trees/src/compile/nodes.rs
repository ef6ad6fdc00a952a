//! Compiles one node, by its name.

use mudhost_link::drop_yielding;
use mudhost_model::{Node, Toml, spelling};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::{Record, Schema};

use super::{Compiled, Compiler};
use crate::{
    Action, Leaf, Tree,
    builtins::{self, BUILTINS, Builtin, DATA_NODES},
    catalogue::{outputs, pack_nodes},
    expression::{self, Expression},
    types,
};

/// What is written for a node's ports.
pub(super) struct Ports<'n> {
    pub node: &'n str,
    pub line: usize,
    written: Vec<(&'n str, &'n Node)>,
}

impl<'n> Ports<'n> {
    /// Anything but a table of ports is the value of the first.
    pub fn new(node: &'n str, value: &'n Node, known: &[&'n str]) -> Compiled<Self> {
        let written = match (&value.value, known.first()) {
            (Toml::Table(entries), first) if first != Some(&"do") || value.get("do").is_some() => {
                entries.iter().map(|(name, value)| (name.as_str(), value)).collect()
            }
            (_, Some(first)) => vec![(*first, value)],
            (_, None) => vec![],
        };
        match written.iter().find(|(name, _)| !known.contains(name)) {
            Some(("refusal", value)) => Err((
                value.line,
                format!("`refusal` goes beside `{node}`, and not among its ports"),
            )),
            Some((name, value)) => {
                let hint =
                    Some(spelling::hint(name, known.iter().copied())).filter(|it| !it.is_empty());
                Err((
                    value.line,
                    format!(
                        "`{node}` has no port `{name}`{}",
                        hint.unwrap_or(format!("; it has [{}]", known.join(", ")))
                    ),
                ))
            }
            None => Ok(Self { node, line: value.line, written }),
        }
    }

    fn of_builtin(builtin: &Builtin, value: &'n Node) -> Compiled<Self> {
        let ports = builtin.inputs.iter().chain(&builtin.output);
        let known: Vec<_> = ports.map(|port| port.0.trim_end_matches('?')).collect();
        Self::new(builtin.name, value, &known)
    }

    pub fn optional(&self, port: &str) -> Option<&'n Node> {
        self.written.iter().find(|(name, _)| *name == port).map(|(_, value)| *value)
    }

    pub fn required(&self, port: &str) -> Compiled<&'n Node> {
        self.optional(port)
            .ok_or_else(|| (self.line, format!("`{}` needs a value for `{port}`", self.node)))
    }

    pub fn name(&self, port: &str) -> Compiled<(&'n str, usize)> {
        let value = self.required(port)?;
        value
            .as_str()
            .map(|name| (name, value.line))
            .ok_or((value.line, format!("`{port}` must be a name in quotes")))
    }

    pub fn field(&self, record: &Record) -> Compiled<usize> {
        if record.as_enum().is_some() && self.optional("field").is_none() {
            return Ok(0);
        }
        let (name, line) = self.name("field")?;
        let hint = || spelling::hint(name, record.fields.iter().map(|field| field.name.as_str()));
        record
            .position(name)
            .ok_or_else(|| (line, format!("`{}` has no field `{name}`{}", record.name, hint())))
    }
}

impl Compiler<'_> {
    pub(super) fn node(&mut self, name: &str, value: &Node) -> Compiled<Action> {
        if let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name == name) {
            return self.builtin(builtin, &Ports::of_builtin(builtin, value)?);
        }
        let (owner, short) =
            name.split_once(':').map_or((None, name), |(owner, short)| (Some(owner), short));
        let named: Vec<_> = pack_nodes(self.registry)
            .filter(|(_, ty)| ty.snake_name == short && owner.is_none_or(|it| it == ty.owner()))
            .collect();
        let mut in_reach: Vec<_> =
            named.iter().filter(|(_, ty)| self.pack.reaches(ty.owner())).collect();
        drop_yielding(&mut in_reach, |it| it.1);
        let problem = match (&in_reach[..], named.first()) {
            ([(index, _)], _) => return self.pack_node(*index, name, value),
            ([(_, a), (_, b), ..], _) => format!(
                "`{name}` is ambiguous; write \"{}:{short}\" or \"{}:{short}\"",
                a.owner(),
                b.owner()
            ),
            ([], _)
                if owner.is_none_or(|it| it == "host")
                    && let Some(builtin) = DATA_NODES.iter().find(|it| it.name == short) =>
            {
                return self.on_data(&Ports::of_builtin(builtin, value)?);
            }
            ([], Some((_, ty))) => {
                format!("`{name}` belongs to another pack; {}", self.pack.how_to_reach(ty.owner()))
            }
            ([], None) => {
                let all: Vec<_> = builtins::all()
                    .map(|it| it.name.into())
                    .chain(pack_nodes(self.registry).map(|(_, ty)| ty.snake_name.clone()))
                    .collect();
                format!(
                    "there is no node `{name}`{}",
                    spelling::hint(name, all.iter().map(String::as_str))
                )
            }
        };
        Err((value.line, problem))
    }

    fn pack_node(&mut self, index: usize, name: &str, value: &Node) -> Compiled<Action> {
        let ty = &self.registry.types[index];
        let results = outputs(ty);
        let known: Vec<_> = ty
            .record
            .fields
            .iter()
            .map(|it| it.name.as_str())
            .chain(results.iter().map(|it| it.0.as_str()))
            .collect();
        let ports = Ports::new(name, value, &known)?;
        let inputs = self.fields(&ty.record, &ports)?;
        self.lint_pack_node(ty, ports.line, &inputs);
        if let [(port, Schema::Bool)] = &results[..]
            && ports.optional(port).is_none()
        {
            let problem = format!(
                "`{name}` succeeds whether it gives true or false; add `{port} = \"$it\"`, and \
                 then the node `\"$it\"`"
            );
            return Err((ports.line, problem));
        }
        let outputs = results.iter().map(|(port, schema)| {
            ports.optional(port).map(|it| self.output(it, schema, port)).transpose()
        });
        Ok(Action::Leaf {
            leaf: Leaf::Pack(index),
            inputs,
            outputs: outputs.collect::<Compiled<_>>()?,
        })
    }

    fn builtin(&mut self, builtin: &'static Builtin, ports: &Ports) -> Compiled<Action> {
        let schema = |ty: &str| types::parse(ty).unwrap_or(Schema::Duration);
        if builtin.function.is_some() {
            let inputs = builtin
                .inputs
                .iter()
                .map(|&(port, ty, _)| self.input(ports.required(port)?, &schema(ty), port));
            let inputs: Vec<_> = inputs.collect::<Compiled<_>>()?;
            self.lint_builtin(builtin.name, ports.line, &inputs);
            let output = builtin.output.and_then(|(port, ty, _)| {
                Some(self.output(ports.optional(port)?, &schema(ty), port))
            });
            return Ok(Action::Leaf {
                leaf: Leaf::Builtin(builtin),
                inputs,
                outputs: vec![output.transpose()?],
            });
        }
        if matches!(builtin.name, "fallback" | "random") {
            self.lint_choices(builtin.name, ports.required("do")?);
        }
        Ok(match builtin.name {
            "sequence" => Action::Sequence(self.steps(ports.required("do")?)),
            "fallback" => Action::Fallback(self.alternatives(ports.required("do")?)),
            "random" => Action::Random(self.alternatives(ports.required("do")?)),
            "not" => Action::Not(self.branch(ports.required("do")?).0),
            "if" => self.choice(ports)?,
            "for_each" => self.for_each(ports)?,
            "call" => self.call(ports, None)?,
            "after" => {
                let delay = self.input(ports.required("seconds")?, &Schema::Duration, "seconds")?;
                self.call(ports, Some(delay))?
            }
            "check" => Action::Check(self.input(ports.required("that")?, &Schema::Bool, "that")?),
            "set" => {
                let (value, schema) = self.any(ports.required("value")?, "value")?;
                Action::Set(self.output(ports.required("result")?, &schema, "result")?, value)
            }
            "alter" | "cancel" => self.on_event(ports)?,
            _ => self.on_data(ports)?,
        })
    }

    fn choice(&mut self, ports: &Ports) -> Compiled<Action> {
        let (before, nothing) =
            (self.filled.clone(), Node { line: ports.line, value: Toml::List(vec![]) });
        let test = self.steps(ports.required("test")?);
        let (then, filled_then) = self.branch(ports.optional("then").unwrap_or(&nothing));
        self.filled = before;
        let (otherwise, filled_otherwise) = self.branch(ports.optional("else").unwrap_or(&nothing));
        self.filled = &filled_then & &filled_otherwise;
        Ok(Action::If { test, then, otherwise })
    }

    fn for_each(&mut self, ports: &Ports) -> Compiled<Action> {
        let (list, Schema::List(schema)) =
            expression::present(self.any(ports.required("in")?, "in")?)
        else {
            return Err((ports.line, "`in` takes a list".into()));
        };
        let before = self.filled.clone();
        let item = self.output(ports.required("item")?, &schema, "item")?;
        let body = self.steps(ports.required("do")?);
        self.filled = before;
        Ok(Action::ForEach { list, item, body })
    }

    fn call(&mut self, ports: &Ports, delay: Option<Expression>) -> Compiled<Action> {
        let (name, line) = ports.name("tree")?;
        let (key, trees) = (self.pack.full_key(name), self.trees);
        let is_callable = |it: &Tree| {
            it.trigger.is_none() && self.pack.reaches(self.registry.packs[it.pack].name())
        };
        let Some((tree, called)) = trees.named(&key).filter(|(_, it)| is_callable(it)) else {
            let callable = trees.iter().filter(|it| is_callable(it));
            let hint = spelling::hint(&key, callable.map(|tree| tree.key.as_str()));
            return Err((
                line,
                format!(
                    "there is no tree `{name}` without an `on`, in this pack or its dependencies{hint}"
                ),
            ));
        };
        let nothing = Node { line, value: Toml::Table(vec![]) };
        let known: Vec<_> = called.parameters.iter().map(|(name, _)| name.as_str()).collect();
        let given = Ports::new(name, ports.optional("with").unwrap_or(&nothing), &known)?;
        let arguments = called
            .parameters
            .iter()
            .map(|(name, schema)| self.input(given.required(name)?, schema, name));
        Ok(Action::Call { tree, arguments: arguments.collect::<Compiled<_>>()?, delay })
    }

    fn on_event(&mut self, ports: &Ports) -> Compiled<Action> {
        let trigger = self
            .tree
            .trigger
            .as_ref()
            .ok_or((ports.line, format!("`{}` needs a tree with an `on`", ports.node)))?;
        let event = &self.registry.types[trigger.event];
        let cancellable = event.kind == Kind::Event { cancellable: true };
        match ports.node {
            "cancel" if cancellable => Ok(Action::Cancel),
            "alter" if cancellable || event.owner() != "host" => {
                let field = ports.field(&event.record)?;
                self.alters = true;
                Ok(Action::Alter(
                    field,
                    self.input(
                        ports.required("value")?,
                        &event.record.fields[field].schema,
                        "value",
                    )?,
                ))
            }
            verb => Err((ports.line, format!("nothing can {verb} `{}`", event.short_name()))),
        }
    }
}
