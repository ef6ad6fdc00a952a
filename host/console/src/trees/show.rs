//! A tree as its editor sees it: each node with its path, variables and mistakes.

use mudhost_content::{
    entries::{self, EntryId},
    lints,
};
use mudhost_model::{Node, nodes};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::{self as trees, Checked, NodeEntry};
use serde_json::{Value as Json, json};

use super::outline::{Item, Outline};
use crate::{Answer, Reply, count, values::revision_of, zones};

pub struct Inspected {
    catalogue: Vec<NodeEntry>,
    pub items: Vec<Item>,
    pub checked: Checked,
    /// What can be saved, but cannot work as it is written.
    warnings: Vec<(usize, String)>,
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
        Ok(Self { catalogue, items, checked, warnings })
    }

    /// `None` for the header.
    pub fn item(&self, line: usize) -> Option<&Item> {
        self.items.get(line.checked_sub(1)?)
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
        let mistake = |(line, message): &(usize, String)| json!({ "path": self.item(*line).map(|it| &it.path), "message": message });
        json!({
            "key": id.key(), "revision": revision(game, id), "tree": nodes::to_json(tree),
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
    let mut lines = vec![format!("The {id}, {}.", if is_live { "live" } else { "not saved" })];
    let header = tree.entries().iter().filter(|(key, _)| key != "do");
    lines.extend(header.map(|(key, value)| format!("{key} = {}", nodes::to_text(value))));
    let variables = inspected.checked.tree.iter().flat_map(|tree| &tree.parameters);
    let variables: Vec<_> =
        variables.map(|(name, schema)| format!("${name} ({})", trees::type_name(schema))).collect();
    lines.extend((!variables.is_empty()).then(|| format!("Variables: {}", variables.join(", "))));
    lines.extend(inspected.items.iter().map(|item| inspected.line(item)));
    lines.extend(
        inspected.items.is_empty().then(|| "It has no nodes. `@tree add NODE` adds one.".into()),
    );
    lines.extend(inspected.remarks());
    Ok(Reply { text: lines.join("\n"), value: inspected.as_json(game, id, tree) })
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
    let mut lines =
        vec![format!("{news} It has {}.", count(inspected.items.len(), "node", "nodes"))];
    lines.extend(inspected.remarks());
    Ok(Reply { text: lines.join("\n"), value: inspected.as_json(game, id, tree) })
}
