//! `@tree try`.

use mudhost_content::entries::{EntryId, authority};
use mudhost_link::Bearers;
use mudhost_model::{Node, nodes};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_schema::{Schema, Value};
use mudhost_trees::{self as trees, Tree};
use serde_json::{Value as Json, json};

use super::{
    requests,
    show::{self, Inspected},
};
use crate::{
    Answer, ConsoleContext, Reply,
    changing::read_value,
    names::exactly,
    poke,
    values::{node_of, plain},
    words,
};

pub fn typed(args: &str) -> Result<Vec<(String, Node)>, String> {
    let one = |word: &str| {
        let (name, value) =
            word.split_once('=').ok_or(format!("Write VARIABLE=VALUE, not `{word}`."))?;
        Ok((name.into(), nodes::text(value)))
    };
    words(args).into_iter().map(one).collect()
}

pub fn run(
    context: &mut ConsoleContext,
    id: &EntryId,
    tree: &Node,
    given: Vec<(String, Node)>,
    answers: Vec<String>,
) -> Answer {
    crate::zones::check_may_write(context.game, context.actor, id)?;
    let (mut inspected, actor) =
        (show::compiled(context.game, context.actor, id, tree)?, context.actor);
    // A trial shows all that a script reads, so the owner's must not read for a builder.
    if let Some(script) = inspected.checked.tree.as_mut().filter(|it| it.script.is_some())
        && !context.game.rank(actor).is_admin()
    {
        script.authority.get_or_insert_with(|| authority::own_grant(context.game, actor, id, tree));
    }
    let tree = inspected.checked.tree.as_ref().expect("it has no mistakes");
    context.game.dry_run(|game| {
        let variables = variables(game, actor, id, tree, &given)?;
        let mark = game.mark();
        game.set_trial_pack(Some(&id.pack));
        let trial = trees::trial(game, tree, variables, answers);
        game.set_trial_pack(None);
        game.check_may_see_lines(actor)?;
        if let Some(name) = trial.private_reads.iter().find(|it| !game.may_see_private(actor, it)) {
            let why = format!("That reads `{name}`, which is private, so only admins can try it.");
            return Err(why.into());
        }
        Ok(report(game, &inspected, &trial, &game.told_since(mark)))
    })
}

/// Unless they are given, the bearer is what the tree is for, and any other entity is the actor.
fn variables(
    game: &mut Game,
    actor: Entity,
    id: &EntryId,
    tree: &Tree,
    given: &[(String, Node)],
) -> Result<Vec<Value>, String> {
    let mut values = vec![None; tree.parameters.len()];
    for (name, node) in given {
        let name = name.trim_start_matches('$');
        let at = tree.parameters.iter().position(|(known, _)| known == name);
        let at = at.ok_or(format!("The tree is given no `${name}`."))?;
        let schema = &tree.parameters[at].1;
        let inner = if let Schema::Option(inner) = schema { inner } else { schema };
        let node = node
            .as_str()
            .map_or(Ok(node.clone()), |typed| read_value(game, actor, &id.pack, inner, typed))?;
        values[at] = Some(poke::read(&|name| exactly(game, &id.pack, name), |it| {
            it.value(schema, &node, name)
        })?);
    }
    if let Some((trigger, bearers)) =
        tree.trigger.as_ref().and_then(|it| Some((it, it.bearers.as_ref()?)))
    {
        let places: Vec<_> = trigger.field.into_iter().chain([values.len() - 1]).collect();
        let mut bearer = None;
        for &at in &places {
            values[at]
                .iter_mut()
                .for_each(|value| value.for_each_entity(&mut |it| bearer = Some(*it)));
        }
        let bearer = match (bearer, bearers) {
            (Some(bearer), _) => bearer,
            (_, Bearers::Key(key)) => instance(game, exactly(game, "", key)?)?,
            _ => return Err("Say what has the tree, as in `@tree try self=KEY`.".into()),
        };
        for at in places {
            values[at] = Some(match tree.parameters[at].1 {
                Schema::Option(_) => Value::Option(Some(Value::Entity(bearer).into())),
                _ => Value::Entity(bearer),
            });
        }
    }
    let default = |schema: &Schema| {
        if *schema == Schema::Entity { Value::Entity(actor) } else { Value::zero(schema) }
    };
    Ok(values
        .into_iter()
        .zip(&tree.parameters)
        .map(|(value, (_, schema))| value.unwrap_or_else(|| default(schema)))
        .collect())
}

fn instance(game: &mut Game, bearer: Entity) -> Result<Entity, String> {
    if !game.is_template(bearer) {
        return Ok(bearer);
    }
    let entity = game.spawn_here("@tree");
    let changed = game.instantiate(entity, bearer)?;
    game.observe(changed);
    Ok(entity)
}

fn report(
    game: &Game,
    inspected: &Inspected,
    trial: &trees::Trial,
    told: &[(Entity, String)],
) -> Reply {
    let (mut lines, mut results) = (Vec::new(), Vec::new());
    for (traced, item) in trial.nodes.iter().filter_map(|it| Some((it, inspected.item(it.line)?))) {
        let filled = traced.filled.iter().filter_map(|(variable, value)| {
            let (name, schema) = inspected.checked.variables.get(*variable)?;
            Some((name.clone(), node_of(game, schema, value)?))
        });
        let filled = nodes::table(filled.collect());
        let shown: String = filled
            .entries()
            .iter()
            .map(|(name, value)| format!(", ${name} = {}", plain(value)))
            .collect();
        let denial: String = traced.denial.iter().map(|why| format!(", as {why}")).collect();
        lines.push(format!(
            "{}{} {}: {}{shown}{denial}",
            "  ".repeat(item.depth),
            item.path,
            item.view.name,
            traced.result
        ));
        results.push(json!({ "path": item.path, "result": traced.result, "filled": nodes::to_json(&filled), "denial": traced.denial }));
    }
    let requests = requests::describe(game, &trial.requests);
    lines.extend(requests.iter().map(|(line, text)| format!("Line {line}: {text}")));
    lines.extend(trial.denial.iter().map(|why| format!("It would stop, as {why}")));
    // What a tree that does not succeed has said is undone with the rest.
    let told = if trial.result == "succeeded" { told } else { &[] };
    let refusals: Vec<_> = trial.refusals.iter().map(ToString::to_string).collect();
    let fault =
        trial.fault.as_deref().map(|fault| fault.split(" (draft.toml:").next().unwrap_or(fault));
    lines.extend(
        told.iter().map(|(to, text)| format!("{} would be told: {text}", game.handle_of(*to))),
    );
    lines.extend(refusals.iter().map(|text| format!("It would refuse: {text}")));
    lines.extend(fault.map(|fault| format!("The fault: {fault}")));
    lines.extend(trial.cancelled.then(|| "It would cancel the event.".into()));
    lines.push(format!("The trial {}. Nothing was changed.", trial.result));
    let told: Json =
        told.iter().map(|(to, text)| json!({ "to": game.handle_of(*to), "text": text })).collect();
    let value = json!({
        "result": trial.result, "nodes": results, "told": told,
        "refusals": refusals, "fault": fault, "cancelled": trial.cancelled, "denial": trial.denial,
        "requests": requests.iter().map(|(line, text)| json!({ "line": line, "text": text })).collect::<Json>(),
    });
    Reply { text: lines.join("\n"), value }
}
