//! `@edits`.

use mudhost_content::{
    Unexported, editing,
    entries::{self, Edit, EntryId},
};
use mudhost_model::{Node, nodes};
use mudhost_runtime::CommandError;
use serde_json::json;

use super::{Answer, ConsoleContext, Reply, first_word, trees};

const MAX_LISTED: usize = 200;

pub fn edits(context: &mut ConsoleContext, args: &str) -> Answer {
    match first_word(args) {
        ("keep", key) if !key.is_empty() => {
            let (id, edit) = chosen(context, key)?;
            context.game.check_may_edit(context.actor, &id.key())?;
            entries::keep(context.game, &id, edit);
            Ok(format!("The next export writes the edit of {id} over its file.").into())
        }
        ("drop", key) if !key.is_empty() => drop_edit(context, key),
        ("", _) => Ok(list(context)),
        (_, "") | ("entity" | "template" | "world" | "tree", _) => show(context, args),
        _ => Err(CommandError::Misuse),
    }
}

fn list(context: &mut ConsoleContext) -> Reply {
    context.game.note_only_reading();
    let (mut all, rank) =
        (Unexported::all(context.game, context.actor), context.game.rank(context.actor));
    all.retain(|edit| context.game.may_edit(&rank, &edit.id().key()));
    let mut lines: Vec<_> = all.iter().take(MAX_LISTED).map(Unexported::summary).collect();
    lines.extend((all.len() > MAX_LISTED).then(|| format!("and {} more", all.len() - MAX_LISTED)));
    lines.push(match all.len() {
        0 => "There are no edits to export.".into(),
        _ if all.iter().any(|edit| !edit.collisions.is_empty()) => {
            "Settle each collision with `@edits keep KEY` or `@edits drop KEY`, and then export."
                .into()
        }
        _ => "`mudhost export` writes these to the files.".into(),
    });
    Reply { text: lines.join("\n"), value: json!(all) }
}

/// A key alone, or after its section where a tree and an entity share it.
fn chosen(context: &ConsoleContext, name: &str) -> Result<(EntryId, Edit), String> {
    let mut found = entries::edits(context.game, "");
    found.retain(|(id, _)| [id.to_string(), id.key(), id.name.clone()].iter().any(|it| it == name));
    match &found[..] {
        [] if let Some(pack) =
            name.trim_start_matches("manifest ").strip_suffix(":dependencies") =>
        {
            Err(format!(
                "`@packs {pack}` shows what it depends on, and `@zone need {pack} -OTHER` takes one back."
            ))
        }
        [] => Err(format!("There is no edit of `{name}`. `@edits` lists them.")),
        [(a, _), (b, _), ..] => Err(format!("Which: `{a}`, or `{b}`?")),
        [_] => Ok(found.remove(0)),
    }
}

fn show(context: &mut ConsoleContext, name: &str) -> Answer {
    context.game.note_only_reading();
    let (id, edit) = chosen(context, name)?;
    let shown = |node| context.game.entry_as_shown(Some(context.actor), node);
    let filed = entries::filed(context.game, &id).map(|(_, node)| shown(node));
    let mut lines = vec![format!("{id}, by {}:", entries::authors(context.game, &edit).join(", "))];
    differences("", filed.as_ref(), edit.live.clone().map(shown).as_ref(), &mut lines);
    let collisions = entries::describe_collisions(context.game, &id, &edit);
    lines.extend(collisions.iter().map(|line| format!("  Collides: {line}")));
    Ok(lines.join("\n").into())
}

fn differences(path: &str, old: Option<&Node>, new: Option<&Node>, lines: &mut Vec<String>) {
    let shown = if path.is_empty() { "The entry" } else { &path[1..] };
    match (old, new) {
        _ if nodes::same(old, new) => {}
        (Some(old), Some(new)) if !old.entries().is_empty() && !new.entries().is_empty() => {
            let added = new.entries().iter().filter(|(key, _)| old.get(key).is_none());
            for (key, _) in old.entries().iter().chain(added) {
                differences(&format!("{path}.{key}"), old.get(key), new.get(key), lines);
            }
        }
        _ => {
            let [old, new] = [old, new].map(|node| node.map_or("nothing".into(), nodes::to_text));
            lines.push(format!("  {shown} was {old}, and is {new}"));
        }
    }
}

fn drop_edit(context: &mut ConsoleContext, name: &str) -> Answer {
    let (id, _) = chosen(context, name)?;
    context.game.check_may_edit(context.actor, &id.key())?;
    match entries::filed(context.game, &id).map(|(_, node)| node) {
        node if id.is_tree() => trees::install(context, &id, node)?,
        Some(node) => {
            let mut created = Vec::new();
            editing::redefine(context.game, context.actor, &id, node, &mut created)?;
            context.game.announce_created(created);
        }
        None => editing::undefine(context.game, context.actor, std::slice::from_ref(&id))?,
    }
    Ok(format!("The {id} is again as the files have it.").into())
}
