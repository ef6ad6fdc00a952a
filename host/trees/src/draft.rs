//! Checks a tree that is not in the registry.

use mudhost_link::RunningPack;
use mudhost_model::{Node, WrittenTree};
use mudhost_runtime::LoadedRegistry;

use super::{Mention, Tree, Trees, compile::Compiler, header, types};

/// Stands for a draft's file, in the places of its steps and mistakes.
const PATH: &str = "draft.toml";

/// Lines are those of the nodes that were given, which an editor can number as it likes.
#[derive(Default)]
pub struct Checked {
    /// Unless its header has a mistake.
    pub tree: Option<Tree>,
    pub variables: Vec<(String, mudhost_schema::Schema)>,
    pub mistakes: Vec<(usize, String)>,
    /// The variables that each node can use, with their types.
    pub scopes: Vec<(usize, Vec<(String, String)>)>,
    /// The private values that it uses.
    pub private: Vec<String>,
}

/// The line in a place, if that is in a draft.
pub fn line_in(place: &str) -> Option<usize> {
    place.strip_prefix(PATH)?.strip_prefix(':')?.parse().ok()
}

/// `check_key` says what is wrong with a key that the tree names.
pub fn check(
    registry: &LoadedRegistry,
    pack: &RunningPack,
    name: &str,
    node: Node,
    check_key: impl Fn(&Mention) -> Result<(), String>,
) -> Checked {
    let written = WrittenTree { path: PATH.into(), name: name.into(), node };
    let mut tree = match header::read(registry, pack, &written) {
        Ok(tree) => tree,
        Err(mistake) => return Checked { mistakes: vec![mistake], ..Checked::default() },
    };
    tree.pack = registry.packs.iter().position(|it| it.name() == pack.name()).unwrap_or_default();
    let trees = Trees::of(registry);
    let mut compiler = Compiler::new(registry, &trees, pack, &tree, PATH);
    compiler.scopes = Some(Vec::new());
    let body = written.node.get("do").map(|body| compiler.steps(body)).unwrap_or_default();
    let Compiler { variables, keys, mut mistakes, scopes, private, lints, .. } = compiler;
    tree.lints.extend(lints);
    tree.keys.extend(keys);
    mistakes.extend(tree.keys.iter().filter_map(|it| check_key(it).err()));
    let split = |mistake: String| match mistake.split_once(": ") {
        Some((place, problem)) if let Some(line) = line_in(place) => (line, problem.into()),
        _ => (0, mistake),
    };
    let named =
        |&variable: &usize| (variables[variable].0.clone(), types::name(&variables[variable].1));
    let scopes = scopes
        .into_iter()
        .flatten()
        .map(|(line, filled)| (line, filled.iter().map(named).collect()));
    let scopes = scopes.collect();
    (tree.body, tree.variables) = (body, variables.len());
    Checked {
        tree: Some(tree),
        variables,
        mistakes: mistakes.into_iter().map(split).collect(),
        scopes,
        private: private.into_inner().into_iter().collect(),
    }
}
