//! The changes that can be made to a draft.

use mudhost_model::{Node, Toml, data::script::SCRIPT, nodes, spelling};
use mudhost_runtime::{CommandError, Game};
use mudhost_trees::{self as trees, HEADER_KEYS};

use super::outline::{Outline, Path, View};
use crate::{first_word, values::read_typed, words};

/// Says what it did.
pub fn change(
    game: &Game,
    tree: &mut Node,
    action: &str,
    args: &str,
) -> Result<String, CommandError> {
    let (catalogue, (first, rest)) = (trees::catalogue(&game.registry), first_word(args));
    let outline = Outline(&catalogue);
    let done = match (action, first, rest) {
        (_, "", _) | ("insert" | "move" | "copy", _, "") => return Err(CommandError::Misuse),
        ("add", ..) => {
            outline.insert(tree, &Path::END, new_node(&outline, args)?).map(|()| "Added")
        }
        ("insert", ..) => outline
            .insert(tree, &Path::parse(first)?, new_node(&outline, rest)?)
            .map(|()| "Inserted"),
        ("delete", _, "") => outline.remove(tree, &Path::parse(first)?).map(|_| "Deleted"),
        ("move", ..) => {
            outline.shift(tree, &Path::parse(first)?, &Path::parse(rest)?).map(|()| "Moved")
        }
        ("copy", ..) => {
            let node = outline.remove(&mut tree.clone(), &Path::parse(first)?)?;
            outline.insert(tree, &Path::parse(rest)?, node).map(|()| "Copied")
        }
        ("set" | "unset", ..) if first.starts_with(|it: char| it.is_ascii_digit()) => {
            let (port, value) = assignment(action, rest)?;
            outline.at(tree, &Path::parse(first)?, |node| {
                let mut view = outline.view(node);
                set_port(&outline, &mut view, port, value)?;
                *node = outline.spell(view);
                Ok("Changed")
            })
        }
        ("set" | "unset", ..) => set_header(tree, assignment(action, args)?).map(|()| "Changed"),
        _ => return Err(CommandError::Misuse),
    };
    Ok(format!("{}.", done?))
}

/// `PORT VALUE` or `PORT=VALUE`, and for `unset` the port alone.
fn assignment<'a>(action: &str, text: &'a str) -> Result<(&'a str, Option<&'a str>), CommandError> {
    let (port, rest) = text.split_at(text.find([' ', '=']).unwrap_or(text.len()));
    let value = Some(rest.trim_start().strip_prefix('=').unwrap_or(rest).trim())
        .filter(|it| !it.is_empty());
    if port.is_empty() || value.is_some() != (action == "set") {
        Err(CommandError::Misuse)
    } else {
        Ok((port, value))
    }
}

fn set_header(tree: &mut Node, (key, value): (&str, Option<&str>)) -> Result<(), String> {
    let path: Vec<_> = key.split('.').collect();
    if !HEADER_KEYS.contains(&path[0]) || ["do", SCRIPT].contains(&path[0]) {
        return Err(format!("A tree has no `{key}` to set{}", spelling::hint(key, HEADER_KEYS)));
    }
    let is_text = !["before", "after", "params"].contains(&key);
    nodes::put(tree, &path, value.map(|typed| read_typed(typed, is_text)).transpose()?);
    // The nodes read best at the end.
    if let Toml::Table(entries) = &mut tree.value {
        entries.sort_by_key(|(key, _)| key == "do" || key == SCRIPT);
    }
    Ok(())
}

fn new_node(outline: &Outline, args: &str) -> Result<Node, String> {
    let (name, ports) = first_word(args);
    let entry = outline.entry(name).ok_or_else(|| {
        let hint = spelling::hint(name, outline.0.iter().map(|it| it.name.as_str()));
        format!(
            "There is no node `{name}`{}",
            if hint.is_empty() { "; `@tree nodes WORD` searches them." } else { &hint }
        )
    })?;
    let mut view = View { name: name.into(), ports: nodes::table(vec![]), refusal: None };
    for word in words(ports) {
        let (port, value) = word.split_once('=').ok_or(format!(
            "Write each port as PORT=VALUE, with quotes around a value that has spaces; not `{word}`."
        ))?;
        set_port(outline, &mut view, port, Some(value))?;
    }
    for port in entry.inputs.iter().filter(|port| port.ty == "nodes" && port.required) {
        if view.ports.get(&port.name).is_none() {
            nodes::put(&mut view.ports, &[&port.name], Some(nodes::new(Toml::List(vec![]))));
        }
    }
    Ok(outline.spell(view))
}

fn set_port(
    outline: &Outline,
    view: &mut View,
    port: &str,
    typed: Option<&str>,
) -> Result<(), String> {
    let path: Vec<_> = port.split('.').collect();
    let known =
        || outline.entry(&view.name).into_iter().flat_map(|it| it.inputs.iter().chain(&it.outputs));
    let is_text = match known().find(|it| it.name == path[0]) {
        _ if port == "refusal" => true,
        Some(port) => ["text", "name", "entity"].contains(&port.ty.trim_start_matches("optional ")),
        None if typed.is_none() => false,
        None => {
            let names: Vec<_> = known().map(|it| it.name.as_str()).chain(["refusal"]).collect();
            return Err(format!(
                "`{}` has no port `{port}`; it has {}.",
                view.name,
                names.join(", ")
            ));
        }
    };
    let value = typed.map(|typed| read_typed(typed, is_text)).transpose()?;
    if port == "refusal" {
        view.refusal = value;
    } else {
        nodes::put(&mut view.ports, &path, value);
    }
    Ok(())
}
