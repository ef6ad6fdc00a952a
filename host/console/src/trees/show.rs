//! A tree as its editor sees it: each node with its path, variables and mistakes.

use mudhost_content::{
    entries::{self, EntryId},
    lints,
};
use mudhost_model::{
    Node,
    data::script::{SCRIPT, text_of},
    nodes,
};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::{self as trees, Checked, NodeEntry};
use serde_json::{Value as Json, json};

use super::{
    outline::{Item, Outline},
    sort,
};
use crate::{Answer, Reply, count, values::revision_of, zones};

pub struct Inspected {
    catalogue: Vec<NodeEntry>,
    pub items: Vec<Item>,
    pub checked: Checked,
    /// What can be saved, but cannot work as it is written.
    warnings: Vec<(usize, String)>,
    /// Its mistakes are then at its lines, and not at nodes.
    is_script: bool,
}

impl Inspected {
    /// As it would be once `actor` had saved it.
    fn new(game: &mut Game, actor: Entity, id: &EntryId, tree: &Node) -> Result<Self, String> {
        let mut tree = tree.clone();
        // One that is only being looked at keeps its own authority.
        if !nodes::same(entries::definition(game, id).as_ref(), Some(&tree)) {
            zones::place_tree(game, actor, id, &mut tree).unwrap_or_default();
            entries::authority::stamp(game, actor, id, &mut tree);
        }
        let catalogue = trees::catalogue(&game.registry);
        let (numbered, items) = Outline(&catalogue).number(&tree);
        let pack = game.registry.running(&id.pack)?;
        let check_key = |mention: &_| mudhost_content::check_mention(game, pack, None, mention);
        let mut checked = trees::check(&game.registry, pack, &id.name, numbered, check_key);
        checked.mistakes.extend(checked.tree.iter().flat_map(|it| it.beyond_authority(game)));
        let mut warnings = Vec::new();
        for lint in checked.tree.iter().flat_map(|it| &it.lints) {
            let line = trees::line_in(&lint.place).unwrap_or(0);
            // A key that names nothing is both.
            if checked.mistakes.iter().all(|it| it.0 != line) {
                warnings
                    .extend(lints::problems(game, &lint.claim).into_iter().map(|it| (line, it)));
            }
        }
        Ok(Self { catalogue, items, checked, warnings, is_script: text_of(&tree).is_some() })
    }

    /// `None` for the header.
    pub fn item(&self, line: usize) -> Option<&Item> {
        self.items.get(line.checked_sub(1)?)
    }

    /// `None` for the header.
    fn script_line(&self, line: usize) -> Option<usize> {
        (self.is_script && line > 0).then_some(line)
    }

    fn mistakes(&self) -> Vec<String> {
        self.placed("Mistake", &self.checked.mistakes)
    }

    fn remarks(&self) -> Vec<String> {
        [self.mistakes(), self.placed("Warning", &self.warnings)].concat()
    }

    fn placed(&self, sort: &str, problems: &[(usize, String)]) -> Vec<String> {
        let line = |(line, problem): &(usize, String)| match self.item(*line) {
            Some(item) => format!("{sort} at {}: {problem}", item.path),
            None if self.script_line(*line).is_some() => {
                format!("{sort} at line {line}: {problem}")
            }
            None => format!("{sort}: {problem}"),
        };
        problems.iter().map(line).collect()
    }

    /// The ports that hold values, and not nodes.
    fn ports<'i>(&'i self, item: &'i Item) -> impl Iterator<Item = &'i (String, Node)> {
        let outline = Outline(&self.catalogue);
        item.view
            .ports
            .entries()
            .iter()
            .filter(move |(port, _)| !outline.branches(&item.view.name).contains(&port.as_str()))
    }

    fn line(&self, item: &Item) -> String {
        let refusal = item.view.refusal.iter().map(|refusal| ("refusal", refusal));
        let ports = self.ports(item).map(|(port, value)| (port.as_str(), value)).chain(refusal);
        let ports: String =
            ports.map(|(port, value)| format!(" {port}={}", nodes::to_text(value))).collect();
        format!("{}{} {}{ports}", "  ".repeat(item.depth), item.path, item.view.name)
    }

    fn as_json(&self, game: &Game, id: &EntryId, tree: &Node) -> Json {
        let node = |(item, line): (&Item, usize)| {
            let scope =
                self.checked.scopes.iter().find(|it| it.0 == line).into_iter().flat_map(|it| &it.1);
            json!({
                "path": item.path, "depth": item.depth, "name": item.view.name,
                "ports": nodes::to_json(&nodes::table(self.ports(item).cloned().collect())),
                "refusal": item.view.refusal.as_ref().map(nodes::to_json),
                "variables": scope.map(|(name, ty)| json!({ "name": name, "type": ty })).collect::<Json>(),
            })
        };
        let mistake = |(line, message): &(usize, String)| match self.is_script {
            true => json!({ "path": null, "line": self.script_line(*line), "message": message }),
            false => json!({ "path": self.item(*line).map(|it| &it.path), "message": message }),
        };
        let parameters = self.checked.tree.iter().flat_map(|it| &it.parameters);
        let parameters =
            parameters.map(|(name, ty)| json!({ "name": name, "type": trees::type_name(ty) }));
        json!({
            "key": id.key(), "revision": revision(game, id), "tree": nodes::to_json(tree),
            "variables": parameters.collect::<Json>(),
            "nodes": self.items.iter().zip(1..).map(node).collect::<Json>(),
            "mistakes": self.checked.mistakes.iter().map(mistake).collect::<Json>(),
            "warnings": self.warnings.iter().map(mistake).collect::<Json>(),
        })
    }
}

/// Changes whenever the live tree does.
pub fn revision(game: &Game, id: &EntryId) -> Option<String> {
    entries::definition(game, id).as_ref().map(revision_of)
}

/// Refuses a tree with mistakes.
pub fn compiled(
    game: &mut Game,
    actor: Entity,
    id: &EntryId,
    tree: &Node,
) -> Result<Inspected, String> {
    let inspected = Inspected::new(game, actor, id, tree)?;
    if let Some(name) = inspected.checked.private.iter().find(|it| !game.may_see_private(actor, it))
    {
        return Err(format!("`{name}` is private, so only an admin's tree can use it."));
    }
    match inspected.mistakes() {
        mistakes if mistakes.is_empty() => Ok(inspected),
        mistakes => Err(format!(
            "It has {}.\n{}",
            count(mistakes.len(), "mistake", "mistakes"),
            mistakes.join("\n")
        )),
    }
}

pub fn whole(game: &mut Game, actor: Entity, id: &EntryId, tree: &Node) -> Answer {
    let inspected = Inspected::new(game, actor, id, tree)?;
    let is_live = nodes::same(entries::definition(game, id).as_ref(), Some(tree));
    let state = if is_live { "live" } else { "not saved" };
    let mut lines = vec![format!("The {} {}, {state}.", sort(tree), id.key())];
    let header = tree.entries().iter().filter(|(key, _)| key != "do" && key != SCRIPT);
    lines.extend(header.map(|(key, value)| format!("{key} = {}", nodes::to_text(value))));
    let variables = inspected.checked.tree.iter().flat_map(|tree| &tree.parameters);
    let sign = |name: &str| match name {
        _ if !inspected.is_script => "$",
        "self" => "",
        _ => "event.",
    };
    let variables: Vec<_> = variables
        .map(|(name, schema)| format!("{}{name} ({})", sign(name), trees::type_name(schema)))
        .collect();
    lines.extend((!variables.is_empty()).then(|| format!("Variables: {}", variables.join(", "))));
    lines.extend(inspected.items.iter().map(|item| inspected.line(item)));
    match text_of(tree) {
        Some("") => lines
            .push("It has no lines. `@script add TEXT` adds one, and `@script paste` many.".into()),
        Some(text) => {
            lines.extend(
                text.lines()
                    .zip(1..)
                    .map(|(line, number)| format!("{number}: {}", line.replace('\t', "  "))),
            );
            lines.extend(first_line_in_file(game, id).filter(|_| is_live));
        }
        None if inspected.items.is_empty() => {
            lines.push("It has no nodes. `@tree add NODE` adds one.".into())
        }
        None => {}
    }
    lines.extend(inspected.remarks());
    Ok(Reply { text: lines.join("\n"), value: inspected.as_json(game, id, tree) })
}

/// A fault names a line of the file, if the script runs as that has it.
fn first_line_in_file(game: &Game, id: &EntryId) -> Option<String> {
    let written = &game.registry.pack(&id.pack)?.revision.declared.trees;
    let line = written.iter().find(|it| it.name == id.name)?.node.get(SCRIPT)?.line;
    let (path, _) = entries::filed(game, id).filter(|_| line > 1)?;
    Some(format!("Line 1 is line {line} of {path}."))
}

/// Short, for those who hear every line read out.
pub fn after_change(
    game: &mut Game,
    actor: Entity,
    id: &EntryId,
    tree: &Node,
    news: &str,
) -> Answer {
    let inspected = Inspected::new(game, actor, id, tree)?;
    let size = match text_of(tree) {
        Some(text) => count(text.lines().count(), "line", "lines"),
        None => count(inspected.items.len(), "node", "nodes"),
    };
    let mut lines = vec![format!("{news} It has {size}.")];
    lines.extend(inspected.remarks());
    Ok(Reply { text: lines.join("\n"), value: inspected.as_json(game, id, tree) })
}
