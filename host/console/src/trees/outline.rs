//! A tree's nodes by path: `3` is the third, `3.1` the first inside that, and `3.then.1` the first
//! in its `then`. Only the nodes on the way to a change are respelt.

use mudhost_model::{Node, Toml, nodes};
use mudhost_trees::NodeEntry;

/// One node, however it is written.
pub struct View {
    pub name: String,
    /// A table.
    pub ports: Node,
    pub refusal: Option<Node>,
}

/// A node that has been given its place in the outline, plus one, as its line.
pub struct Item {
    pub path: String,
    pub depth: usize,
    pub view: View,
}

/// A list of nodes, and a place in it. The steps lead through a node's port each.
#[derive(Clone)]
pub struct Path {
    steps: Vec<(usize, String)>,
    /// `None` for after the last.
    index: Option<usize>,
}

impl Path {
    pub const END: Self = Self { steps: vec![], index: None };

    pub fn parse(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is not a path, such as 2, 2.1, 2.then.1 or 2.end.");
        let (mut steps, mut parts) = (Vec::new(), text.split('.').peekable());
        loop {
            let index = match parts.next().ok_or_else(wrong)? {
                "end" => None,
                number => Some(
                    number
                        .parse()
                        .ok()
                        .and_then(|it: usize| it.checked_sub(1))
                        .ok_or_else(wrong)?,
                ),
            };
            if parts.peek().is_none() {
                return Ok(Self { steps, index });
            }
            let port = parts.next_if(|it| *it != "end" && it.starts_with(char::is_alphabetic));
            steps.push((index.ok_or_else(wrong)?, port.unwrap_or("do").into()));
        }
    }

    fn is_inside(&self, other: &Self) -> bool {
        self.steps.starts_with(&other.steps)
            && self.steps.get(other.steps.len()).map(|it| it.0) == other.index
    }
}

pub struct Outline<'c>(pub &'c [NodeEntry]);

impl Outline<'_> {
    pub fn entry(&self, name: &str) -> Option<&NodeEntry> {
        self.0.iter().find(|it| it.name == name || format!("{}:{}", it.pack, it.name) == name)
    }

    /// The ports of a node that hold nodes.
    pub fn branches(&self, name: &str) -> Vec<&str> {
        let inputs = self.entry(name).into_iter().flat_map(|entry| &entry.inputs);
        inputs.filter(|port| port.ty == "nodes").map(|port| port.name.as_str()).collect()
    }

    fn first_port(&self, name: &str) -> Option<&str> {
        let entry = self.entry(name);
        entry.map_or(Some("value"), |it| {
            it.inputs.iter().chain(&it.outputs).next().map(|it| it.name.as_str())
        })
    }

    pub fn view(&self, node: &Node) -> View {
        let mut named = node.entries().iter().filter(|(key, _)| key != "refusal");
        let (name, value) = match (&node.value, named.next(), named.next()) {
            (Toml::List(_), ..) => ("sequence", node),
            (_, Some((name, value)), None) => (name.as_str(), value),
            _ => ("check", node),
        };
        let ports = match (&value.value, self.first_port(name)) {
            (Toml::Table(_), first) if first != Some("do") || value.get("do").is_some() => {
                value.clone()
            }
            (_, first) => {
                nodes::table(first.map(|first| (first.into(), value.clone())).into_iter().collect())
            }
        };
        View { name: name.into(), ports, refusal: node.get("refusal").cloned() }
    }

    /// In its shortest form.
    pub fn spell(&self, view: View) -> Node {
        let value = match view.ports.entries() {
            [] if self.first_port(&view.name).is_none() => nodes::new(Toml::Bool(true)),
            [(port, value)]
                if self.first_port(&view.name) == Some(port)
                    && !matches!(value.value, Toml::Table(_)) =>
            {
                value.clone()
            }
            _ => view.ports,
        };
        if view.name == "check" && view.refusal.is_none() && value.as_str().is_some() {
            return value;
        }
        let refusal = view.refusal.map(|refusal| ("refusal".into(), refusal));
        nodes::table([(view.name, value)].into_iter().chain(refusal).collect())
    }

    /// Lists a tree's nodes, outermost first, and returns the tree with each one's number as its line.
    pub fn number(&self, tree: &Node) -> (Node, Vec<Item>) {
        let (mut tree, mut items) = (nodes::unlined(tree.clone()), Vec::new());
        let body = tree.get("do").map(|body| self.number_list(body, "", 0, &mut items));
        nodes::put(&mut tree, &["do"], body);
        (tree, items)
    }

    fn number_list(&self, list: &Node, prefix: &str, depth: usize, items: &mut Vec<Item>) -> Node {
        let numbered = list.items().iter().zip(1..).map(|(node, number)| {
            let (path, mut node) = (format!("{prefix}{number}"), node.clone());
            nodes::set_line(&mut node, items.len() + 1);
            items.push(Item { path: path.clone(), depth, view: self.view(&node) });
            let mut view = self.view(&node);
            let branches = self.branches(&view.name);
            if branches.is_empty() {
                return node;
            }
            for port in branches {
                let prefix =
                    if port == "do" { format!("{path}.") } else { format!("{path}.{port}.") };
                let inner =
                    view.ports.get(port).map(|it| self.number_list(it, &prefix, depth + 1, items));
                nodes::put(&mut view.ports, &[port], inner);
            }
            view.ports.line = node.line;
            Node { line: node.line, ..self.spell(view) }
        });
        nodes::new(Toml::List(numbered.collect()))
    }

    /// Gives `work` the list that a path leads to.
    fn in_list<T>(
        &self,
        ports: &mut Node,
        port: &str,
        steps: &[(usize, String)],
        work: impl FnOnce(&mut Vec<Node>) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut list = ports.get(port).map_or(vec![], |it| it.items().to_vec());
        let result = match steps.split_first() {
            None => work(&mut list)?,
            Some(((index, port), rest)) => {
                let node = list.get_mut(*index).ok_or_else(no_node)?;
                let mut view = self.view(node);
                match &self.branches(&view.name)[..] {
                    [] => return Err(format!("`{}` holds no nodes.", view.name)),
                    ports if ports.contains(&port.as_str()) => {}
                    ports => {
                        return Err(format!(
                            "`{}` holds its nodes in {}.",
                            view.name,
                            ports.join(", ")
                        ));
                    }
                }
                let result = self.in_list(&mut view.ports, port, rest, work)?;
                *node = self.spell(view);
                result
            }
        };
        nodes::put(ports, &[port], Some(nodes::new(Toml::List(list))));
        Ok(result)
    }

    pub fn at<T>(
        &self,
        tree: &mut Node,
        path: &Path,
        work: impl FnOnce(&mut Node) -> Result<T, String>,
    ) -> Result<T, String> {
        self.in_list(tree, "do", &path.steps, |list| {
            work(path.index.and_then(|at| list.get_mut(at)).ok_or_else(no_node)?)
        })
    }

    pub fn insert(&self, tree: &mut Node, path: &Path, node: Node) -> Result<(), String> {
        self.in_list(tree, "do", &path.steps, |list| match path.index.unwrap_or(list.len()) {
            at if at <= list.len() => {
                list.insert(at, node);
                Ok(())
            }
            _ => Err(format!("That list has {}; `end` is after the last.", list.len())),
        })
    }

    pub fn remove(&self, tree: &mut Node, path: &Path) -> Result<Node, String> {
        self.in_list(tree, "do", &path.steps, |list| {
            Ok(list.remove(path.index.filter(|&at| at < list.len()).ok_or_else(no_node)?))
        })
    }

    /// `to` goes by the numbers as they are before the move, and its last is where the node ends up.
    pub fn shift(&self, tree: &mut Node, from: &Path, to: &Path) -> Result<(), String> {
        let (node, mut to) = (self.remove(tree, from)?, to.clone());
        if to.is_inside(from) {
            return Err("A node cannot go inside itself.".into());
        }
        if to.steps.starts_with(&from.steps)
            && let Some((index, _)) = to.steps.get_mut(from.steps.len())
            && Some(*index) > from.index
        {
            *index -= 1;
        }
        self.insert(tree, &to, node)
    }
}

fn no_node() -> String {
    "There is no such node. `@tree show` numbers them.".into()
}
