//! `@tree`: each member of staff has one draft, which changes nothing until it is saved.

mod catalogue;
mod nodes;
mod ordered;
mod outline;
mod show;
mod trial;

use mudhost_content::entries::{self, EntryId};
use mudhost_model::{Node, Toml, nodes as toml};
use mudhost_runtime::{CommandError, Game};
use mudhost_trees::Trees;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Answer, Desk, first_word, things::new_id};
use crate::stores::DRAFTS;

const MAX_UNDO: usize = 50;

pub const HELP: &str = "Edits execution trees, in a draft that changes nothing until it is saved.
To look things up: list [WORD], nodes [WORD...], events [WORD].
To start and end a draft: new PACK:KEY [EVENT [FOR]], open KEY, close.
To see each node's path, such as 2, 2.1 or 2.then.1: show [KEY].
To put a node in: add NODE [PORT=VALUE...], insert PATH NODE [PORT=VALUE...].
To change a port: set PATH PORT VALUE, unset PATH PORT.
To change on, for, priority, doc or params.NAME: set KEY VALUE, unset KEY.
To rearrange: move FROM TO, copy FROM TO, delete PATH, undo.
To run it and undo the run: try [VARIABLE=VALUE...].
To change the game: save, destroy KEY.";

#[derive(Serialize, Deserialize)]
struct Draft {
    id: EntryId,
    /// What was live when it was opened or last saved.
    base: Option<Node>,
    tree: Node,
    earlier: Vec<Node>,
}

impl Draft {
    fn of(desk: &Desk) -> Result<Self, String> {
        let draft = desk.game.load_on(DRAFTS.of(desk.game), desk.actor);
        draft.ok_or(
            "No tree is open. `@tree new PACK:KEY` or `@tree open KEY` starts a draft.".into(),
        )
    }

    fn is_saved(&self) -> bool {
        toml::same(self.base.as_ref(), Some(&self.tree))
    }

    /// Stores it, and shows what is wrong with it.
    fn keep(&self, desk: &mut Desk, news: &str) -> Answer {
        entries::check_size(&self.tree)?;
        desk.game.save_on(DRAFTS.of(desk.game), desk.actor, self);
        show::after_change(desk.game, &self.id, &self.tree, news)
    }
}

/// What a program sends in place of a draft.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    key: String,
    tree: ordered::Ordered,
    /// Of the tree that it started from; none for a new one.
    revision: Option<String>,
    #[serde(default)]
    with: serde_json::Map<String, Json>,
}

pub fn tree(desk: &mut Desk, args: &str) -> Answer {
    let (action, rest) = first_word(args);
    if ["", "show", "check", "list", "nodes", "events"].contains(&action) {
        desk.game.note_only_reading();
    }
    match (action, rest) {
        ("check" | "try" | "save", request) if request.starts_with('{') => {
            serve(desk, action, request)
        }
        ("list", word) => Ok(catalogue::trees(desk.game, word)),
        ("nodes", words) => catalogue::nodes(desk.game, words),
        ("events", word) => Ok(catalogue::events(desk.game, word)),
        ("" | "show" | "check", "") => {
            let draft = Draft::of(desk)?;
            show::whole(desk.game, &draft.id, &draft.tree)
        }
        ("show", key) => {
            let (id, tree) = live(desk.game, key)?;
            show::whole(desk.game, &id, &tree)
        }
        ("new", args) if !args.is_empty() => start(desk, args),
        ("open", key) if !key.is_empty() => {
            let (id, tree) = live(desk.game, key)?;
            desk.game.check_may_edit(desk.actor, &id.key())?;
            open(desk, Draft { id, base: Some(tree.clone()), tree, earlier: vec![] })
        }
        ("close", "" | "anyway") => {
            if !Draft::of(desk)?.is_saved() && rest.is_empty() {
                return Err("The draft is not saved. `@tree close anyway` drops it.".into());
            }
            desk.game.world.remove(DRAFTS.of(desk.game), desk.actor);
            Ok("Closed.".to_string().into())
        }
        ("undo", "") => {
            let mut draft = Draft::of(desk)?;
            draft.tree = draft.earlier.pop().ok_or("There is nothing to undo.")?;
            draft.keep(desk, "Undone.")
        }
        ("try", args) => {
            let Draft { id, tree, .. } = Draft::of(desk)?;
            trial::run(desk, &id, &tree, trial::typed(args)?)
        }
        ("save", "" | "anyway") => save(desk, rest.is_empty()),
        ("destroy", key) if !key.is_empty() => {
            let (id, _) = live(desk.game, key)?;
            desk.game.check_may_edit(desk.actor, &id.key())?;
            install(desk, &id, None)?;
            Ok(format!("Destroyed the {id}.").into())
        }
        ("add" | "insert" | "set" | "unset" | "move" | "copy" | "delete", args) => {
            let mut draft = Draft::of(desk)?;
            draft.earlier.push(draft.tree.clone());
            draft.earlier.drain(..draft.earlier.len().saturating_sub(MAX_UNDO));
            let news = nodes::change(desk.game, &mut draft.tree, action, args);
            draft.keep(
                desk,
                &news.map_err(|error| match error {
                    CommandError::Misuse => HELP.into(),
                    refused => refused,
                })?,
            )
        }
        _ => Err(HELP.into()),
    }
}

/// A running tree, by its key with or without its pack.
fn live(game: &Game, key: &str) -> Result<(EntryId, Node), String> {
    let trees = Trees::of(&game.registry);
    let keys = || trees.iter().map(|tree| tree.key.as_str());
    let found: Vec<_> =
        keys().filter(|it| *it == key || it.split(':').nth(1) == Some(key)).collect();
    let id = match found[..] {
        [a, b, ..] => return Err(format!("Which `{key}`: {a}, or {b}?")),
        _ => found
            .first()
            .and_then(|key| key.split_once(':'))
            .map(|(pack, name)| EntryId::new(pack, "tree", name)),
    };
    let tree = id.as_ref().and_then(|id| entries::definition(game, id));
    id.zip(tree).ok_or_else(|| {
        format!("There is no tree `{key}`{}", mudhost_model::spelling::hint(key, keys()))
    })
}

fn start(desk: &mut Desk, args: &str) -> Answer {
    let mut words = args.split_whitespace();
    let id = new_id(desk.game, desk.actor, "tree", words.next().unwrap_or_default())?;
    if entries::definition(desk.game, &id).is_some() {
        return Err(format!("There is a {id} already. `@tree open {}` edits it.", id.key()).into());
    }
    let header =
        ["on", "for"].into_iter().zip(words).map(|(key, word)| (key.into(), toml::text(word)));
    let tree = toml::table(header.chain([("do".into(), toml::new(Toml::List(vec![])))]).collect());
    open(desk, Draft { id, base: None, tree, earlier: vec![] })
}

fn open(desk: &mut Desk, draft: Draft) -> Answer {
    if let Some(Draft { id, .. }) = Draft::of(desk).ok().filter(|open| !open.is_saved()) {
        return Err(format!(
            "Your draft of {} is not saved. `@tree save`, or `@tree close anyway`.",
            id.key()
        )
        .into());
    }
    draft.keep(desk, "")?;
    show::whole(desk.game, &draft.id, &draft.tree)
}

fn save(desk: &mut Desk, is_careful: bool) -> Answer {
    let (mut draft, mut collisions) = (Draft::of(desk)?, Vec::new());
    let now = entries::definition(desk.game, &draft.id);
    let merged =
        entries::merge(draft.base.as_ref(), now.as_ref(), Some(&draft.tree), &mut collisions);
    if is_careful && !collisions.is_empty() {
        return Err(format!(
            "The tree has changed since you opened it. `@tree show {}` shows it as it is, and `@tree save anyway` replaces that.",
            draft.id.key()
        ).into());
    }
    draft.tree = merged.unwrap_or(draft.tree);
    draft.base = Some(draft.tree.clone());
    publish(desk, &draft.id, &draft.tree)?;
    draft.keep(desk, &format!("The {} is live.", draft.id))
}

fn serve(desk: &mut Desk, action: &str, request: &str) -> Answer {
    let request: Request =
        serde_json::from_str(request).map_err(|error| format!("The request is wrong: {error}"))?;
    let id = new_id(desk.game, desk.actor, "tree", &request.key)?;
    let tree = request
        .tree
        .to_node()
        .filter(|tree| matches!(tree.value, Toml::Table(_)))
        .ok_or("`tree` is an object.")?;
    entries::check_size(&tree)?;
    match action {
        "try" => {
            let given = request
                .with
                .iter()
                .filter_map(|(name, value)| Some((name.clone(), toml::from_json(value)?)));
            return trial::run(desk, &id, &tree, given.collect());
        }
        "save" if request.revision != show::revision(desk.game, &id) => {
            return Err(format!("The {id} has changed since that revision.").into());
        }
        "save" => publish(desk, &id, &tree)?,
        _ => {}
    }
    show::whole(desk.game, &id, &tree)
}

fn publish(desk: &mut Desk, id: &EntryId, tree: &Node) -> Result<(), String> {
    desk.game.check_may_edit(desk.actor, &id.key())?;
    show::compiled(desk.game, desk.actor, id, tree)?;
    if tree.get("on").is_some() && !desk.game.rank(desk.actor).is_admin() {
        let bearer = tree.get("for").and_then(Node::as_str);
        let bearer = bearer.ok_or("A builder's tree needs a `for` in the builder's zones. Only an admin's can be for anything.")?;
        desk.game
            .check_may_edit(desk.actor, &desk.game.registry.running(&id.pack)?.full_key(bearer))?;
    }
    install(desk, id, Some(tree.clone()))
}

/// Makes a tree live, or takes it out, unless that would break one that calls it.
pub fn install(desk: &mut Desk, id: &EntryId, tree: Option<Node>) -> Result<(), String> {
    entries::record(desk.game, desk.actor, id, tree)?;
    desk.packs.take_edited_trees(desk.game, &id.pack)
}
