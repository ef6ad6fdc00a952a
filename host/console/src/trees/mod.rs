//! `@tree`: each member of staff has one draft, which changes nothing until it is saved. It may be
//! that of a script, for which `@script` shares all but the changes to its body.

mod catalogue;
mod nodes;
mod outline;
mod paste;
mod requests;
mod script;
mod show;
mod trial;

use mudhost_content::entries::{self, EntryId};
use mudhost_model::{
    Node, Toml,
    data::script::{SCRIPT, normalize, text_of},
    nodes as toml,
};
use mudhost_pack_api::Entity;
use mudhost_runtime::{CommandError, Game};
use mudhost_trees::Trees;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Answer, ConsoleContext, first_word, names::own_key, ordered, things::new_id, zones};
use crate::{
    stores::DRAFTS,
    values::{plain, read_typed},
};

pub use paste::pasted_line;
pub use script::{HELP as SCRIPT_HELP, script};

const MAX_UNDO: usize = 50;

pub const HELP: &str = "Edits execution trees, in a draft that changes nothing until it is saved.
To look things up: list [WORD], nodes [WORD...], events [WORD].
To start and end a draft: new PACK:KEY [EVENT [FOR]], open KEY, close.
To see each node's path, such as 2, 2.1 or 2.then.1: show [KEY].
To put a node in: add NODE [PORT=VALUE...], insert PATH NODE [PORT=VALUE...].
To change a port: set PATH PORT VALUE, unset PATH PORT.
To change on, for, priority, doc, zone or params.NAME: set KEY VALUE, unset KEY.
To rearrange: move FROM TO, copy FROM TO, delete PATH, undo.
To run it and undo the run: try [VARIABLE=VALUE...].
To change the game: save, destroy KEY.";

/// What an entry is, which is also the name of its command.
fn sort(tree: &Node) -> &'static str {
    if text_of(tree).is_some() { "script" } else { "tree" }
}

#[derive(Serialize, Deserialize)]
struct Draft {
    id: EntryId,
    /// What was live when it was opened or last saved.
    base: Option<Node>,
    tree: Node,
    earlier: Vec<Node>,
}

impl Draft {
    fn of(context: &ConsoleContext) -> Result<Self, String> {
        let draft = context.game.load_on(DRAFTS.of(context.game), context.actor);
        draft.ok_or(
            "No tree is open. `@tree new PACK:KEY` or `@tree open KEY` starts a draft.".into(),
        )
    }

    fn is_saved(&self) -> bool {
        toml::same(self.base.as_ref(), Some(&self.tree))
    }

    /// Lets the next change be undone.
    fn remember(&mut self) {
        self.earlier.push(self.tree.clone());
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDO));
    }

    /// Stores it, and shows what is wrong with it.
    fn keep(&self, context: &mut ConsoleContext, news: &str) -> Answer {
        entries::check_size(&self.tree)?;
        context.game.save_on(DRAFTS.of(context.game), context.actor, self);
        show::after_change(context.game, context.actor, &self.id, &self.tree, news)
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
    /// For a script's questions, in a trial.
    #[serde(default)]
    answers: Vec<String>,
}

pub fn tree(context: &mut ConsoleContext, args: &str) -> Answer {
    act(context, args).map_err(|error| match error {
        CommandError::Misuse => HELP.into(),
        refused => refused,
    })
}

fn act(context: &mut ConsoleContext, args: &str) -> Answer {
    let (action, rest) = first_word(args);
    if ["", "show", "check", "list", "nodes", "events"].contains(&action) {
        context.game.note_only_reading();
    }
    match (action, rest) {
        ("check" | "try" | "save", request) if request.starts_with('{') => {
            serve(context, action, request)
        }
        ("list", word) => Ok(catalogue::trees(context.game, word, false)),
        ("nodes", words) => catalogue::nodes(context.game, words),
        ("events", word) => Ok(catalogue::events(context.game, word)),
        ("" | "show" | "check", "") => {
            let draft = Draft::of(context)?;
            show::whole(context.game, context.actor, &draft.id, &draft.tree)
        }
        ("show", key) => {
            let (id, tree) = live(context.game, context.actor, key)?;
            show::whole(context.game, context.actor, &id, &tree)
        }
        ("new", args) if !args.is_empty() => start(context, args, ("do", Toml::List(vec![]))),
        ("open", key) if !key.is_empty() => {
            let (id, tree) = live(context.game, context.actor, key)?;
            context.game.check_may_edit(context.actor, &id.key())?;
            open(context, Draft { id, base: Some(tree.clone()), tree, earlier: vec![] })
        }
        ("close", "" | "anyway") => {
            let draft = Draft::of(context)?;
            if !draft.is_saved() && rest.is_empty() {
                let sort = sort(&draft.tree);
                return Err(
                    format!("The draft is not saved. `@{sort} close anyway` drops it.").into()
                );
            }
            context.game.world.remove(DRAFTS.of(context.game), context.actor);
            Ok("Closed.".to_string().into())
        }
        ("undo", "") => {
            let mut draft = Draft::of(context)?;
            draft.tree = draft.earlier.pop().ok_or("There is nothing to undo.")?;
            draft.keep(context, "Undone.")
        }
        ("try", args) => {
            let Draft { id, tree, .. } = Draft::of(context)?;
            let mut given = trial::typed(args)?;
            let answers =
                given.extract_if(.., |(name, _)| name == "ask" && sort(&tree) == "script");
            let answers = answers.map(|(_, it)| read_typed(it.as_str().unwrap_or_default(), true));
            let answers = answers.map(|it| Ok(plain(&it?))).collect::<Result<_, String>>()?;
            trial::run(context, &id, &tree, given, answers)
        }
        ("save", "" | "anyway") => save(context, rest.is_empty()),
        ("destroy", args) if !args.is_empty() => {
            let (key, revision) = first_word(args);
            let (id, tree) = live(context.game, context.actor, key)?;
            if !revision.is_empty() {
                check_revision(context.game, &id, Some(revision))?;
            }
            context.game.check_may_edit(context.actor, &id.key())?;
            install(context, &id, None)?;
            Ok(format!("Destroyed the {} {}.", sort(&tree), id.key()).into())
        }
        ("add" | "insert" | "set" | "unset" | "move" | "copy" | "delete", args) => {
            let mut draft = Draft::of(context)?;
            let is_of_header = ["set", "unset"].contains(&action)
                && !args.starts_with(|it: char| it.is_ascii_digit());
            if text_of(&draft.tree).is_some() && !is_of_header {
                return Err(
                    "A script has lines, and no nodes. `help @script` says how to change them."
                        .into(),
                );
            }
            draft.remember();
            let news = nodes::change(context.game, &mut draft.tree, action, args)?;
            draft.keep(context, &news)
        }
        _ => Err(CommandError::Misuse),
    }
}

/// A running tree, by its key with or without its pack.
fn live(game: &Game, actor: Entity, key: &str) -> Result<(EntryId, Node), String> {
    let (trees, own) = (Trees::of(&game.registry), own_key(game, actor, key));
    let key = if trees.named(&own).is_some() { &own } else { key };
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

fn start(context: &mut ConsoleContext, args: &str, (port, body): (&str, Toml)) -> Answer {
    let mut words = args.split_whitespace();
    let key = own_key(context.game, context.actor, words.next().unwrap_or_default());
    let id = new_id(context.game, context.actor, "tree", &key)?;
    if let Some(sort) = entries::definition(context.game, &id).as_ref().map(sort) {
        return Err(
            format!("There is a {sort} {key} already. `@{sort} open {key}` edits it.").into()
        );
    }
    let header =
        ["on", "for"].into_iter().zip(words).map(|(key, word)| (key.into(), toml::text(word)));
    let tree = toml::table(header.chain([(port.into(), toml::new(body))]).collect());
    open(context, Draft { id, base: None, tree, earlier: vec![] })
}

fn open(context: &mut ConsoleContext, draft: Draft) -> Answer {
    if let Some(Draft { id, tree, .. }) = Draft::of(context).ok().filter(|open| !open.is_saved()) {
        let (key, sort) = (id.key(), sort(&tree));
        return Err(format!(
            "Your draft of {key} is not saved. `@{sort} save`, or `@{sort} close anyway`."
        )
        .into());
    }
    draft.keep(context, "")?;
    show::whole(context.game, context.actor, &draft.id, &draft.tree)
}

fn save(context: &mut ConsoleContext, is_careful: bool) -> Answer {
    let (mut draft, mut collisions) = (Draft::of(context)?, Vec::new());
    let (now, sort) = (entries::definition(context.game, &draft.id), sort(&draft.tree));
    let merged =
        entries::merge(draft.base.as_ref(), now.as_ref(), Some(&draft.tree), &mut collisions);
    if is_careful && !collisions.is_empty() {
        return Err(format!(
            "The {sort} has changed since you opened it. `@{sort} show {}` shows it as it is, and `@{sort} save anyway` replaces that.",
            draft.id.key()
        ).into());
    }
    draft.tree = merged.unwrap_or(draft.tree);
    publish(context, &draft.id, &mut draft.tree)?;
    draft.base = Some(draft.tree.clone());
    draft.keep(context, &format!("The {sort} {} is live.", draft.id.key()))
}

fn check_revision(game: &Game, id: &EntryId, revision: Option<&str>) -> Result<(), String> {
    if revision != show::revision(game, id).as_deref() {
        return Err(format!("The {id} has changed since that revision."));
    }
    Ok(())
}

fn serve(context: &mut ConsoleContext, action: &str, request: &str) -> Answer {
    let request: Request =
        serde_json::from_str(request).map_err(|error| format!("The request is wrong: {error}"))?;
    let id = new_id(context.game, context.actor, "tree", &request.key)?;
    let mut tree = table_of(&request.tree)?;
    match action {
        "try" => {
            let given = request
                .with
                .iter()
                .filter_map(|(name, value)| Some((name.clone(), toml::from_json(value)?)));
            return trial::run(context, &id, &tree, given.collect(), request.answers);
        }
        "save" => {
            check_revision(context.game, &id, request.revision.as_deref())?;
            publish(context, &id, &mut tree)?
        }
        _ => {}
    }
    show::whole(context.game, context.actor, &id, &tree)
}

/// A change to a live tree that goes with a save of entries.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    key: String,
    revision: String,
    /// It must be given, and `null` deletes.
    #[serde(deserialize_with = "Option::deserialize")]
    tree: Option<ordered::Ordered>,
}

/// They go live in one swap, which is the last thing that can fail.
pub fn change_all(context: &mut ConsoleContext, changes: &[Change]) -> Result<(), String> {
    let mut pack = None;
    for Change { key, revision, tree } in changes {
        let (id, _) = live(context.game, context.actor, key)?;
        context.game.check_may_edit(context.actor, &id.key())?;
        check_revision(context.game, &id, Some(revision))?;
        if *pack.get_or_insert_with(|| id.pack.clone()) != id.pack {
            return Err(format!("One save changes the trees of one pack, and {key} is another's."));
        }
        let mut tree = tree.as_ref().map(table_of).transpose()?;
        if let Some(tree) = &mut tree {
            prepare(context, &id, tree).map_err(|why| format!("The {id}: {why}"))?;
        }
        entries::record(context.game, context.actor, &id, tree)?;
        entries::zones::check(context.game, &id)?;
    }
    pack.map_or(Ok(()), |pack| context.packs.take_edited_trees(context.game, &pack))
}

fn table_of(tree: &ordered::Ordered) -> Result<Node, String> {
    let tree = tree.to_node().filter(|tree| matches!(tree.value, Toml::Table(_)));
    let mut tree = tree.ok_or("`tree` is an object.")?;
    if let Some(text) = text_of(&tree).map(normalize) {
        toml::put(&mut tree, &[SCRIPT], Some(toml::text(text)));
    }
    entries::check_size(&tree).map(|()| tree)
}

/// Refuses a tree that the actor may not save.
fn prepare(context: &mut ConsoleContext, id: &EntryId, tree: &mut Node) -> Result<(), String> {
    zones::check_may_write(context.game, context.actor, id)?;
    zones::place_tree(context.game, context.actor, id, tree)?;
    show::compiled(context.game, context.actor, id, tree)?;
    if tree.get("on").is_some() && !context.game.rank(context.actor).is_admin() {
        let bearer = tree.get("for").and_then(Node::as_str);
        let bearer = bearer.ok_or("A builder's tree needs a `for` in the builder's zones. Only an admin's can be for anything.")?;
        context.game.check_may_edit(
            context.actor,
            &context.game.registry.running(&id.pack)?.full_key(bearer),
        )?;
    }
    Ok(())
}

fn publish(context: &mut ConsoleContext, id: &EntryId, tree: &mut Node) -> Result<(), String> {
    prepare(context, id, tree)?;
    install(context, id, Some(tree.clone()))?;
    // Saving has given it an authority.
    entries::definition(context.game, id).into_iter().for_each(|saved| *tree = saved);
    Ok(())
}

/// Makes a tree live, or takes it out, unless that would break one that calls it.
pub fn install(
    context: &mut ConsoleContext,
    id: &EntryId,
    tree: Option<Node>,
) -> Result<(), String> {
    entries::record(context.game, context.actor, id, tree)?;
    entries::zones::check(context.game, id)?;
    context.packs.take_edited_trees(context.game, &id.pack)
}
