//! Making and destroying things.

use mudhost_content::{editing, entries::EntryId};
use mudhost_model::nodes;
use mudhost_pack_api::{Entity, Summoned};
use mudhost_runtime::{CommandError, Game};
use mudhost_schema::Schema;

use super::{
    Answer, ConsoleContext, Reply,
    changing::{links_of, read_value, warnings},
    count, first_word,
    names::{named, named_one, own_key},
    selection::select,
    values::read_typed,
    zones,
};

const MAX_SPAWNED: usize = 1000;

pub fn spawn(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor, (name, number)) = (&mut *context.game, context.actor, first_word(args));
    let number =
        if number.is_empty() { 1 } else { number.parse().map_err(|_| CommandError::Misuse)? };
    if !(1..=MAX_SPAWNED).contains(&number) {
        return Err(format!("The count is from 1 to {MAX_SPAWNED}.").into());
    }
    let template = named_one(game, actor, "", name)?;
    game.check_may_change(actor, template)?;
    let mut made = Vec::new();
    for _ in 0..number {
        let entity = *made.push_mut(game.spawn_here("@spawn"));
        let changed = game.instantiate(entity, template)?;
        game.observe(changed);
        game.announce_created(vec![entity]);
        game.announce(&Summoned::new(actor, entity));
        game.check_pace(made.len(), number)?;
    }
    made_reply(game, actor, template, &made)
}

/// `defined` has the entry that they were made from.
fn made_reply(game: &mut Game, actor: Entity, defined: Entity, made: &[Entity]) -> Answer {
    select(game, actor, made)?;
    let what = match made {
        [entity] => game.label(*entity),
        _ => count(made.len(), "thing", "things"),
    };
    let value = made.iter().map(|&entity| game.handle_of(entity)).collect();
    let warnings = warnings(game, defined);
    Ok(Reply { text: format!("Made and selected {what}.{warnings}"), value })
}

pub fn create(context: &mut ConsoleContext, args: &str) -> Answer {
    add_entry(context, "entity", args)
}

pub fn template(context: &mut ConsoleContext, args: &str) -> Answer {
    add_entry(context, "template", args)
}

fn add_entry(context: &mut ConsoleContext, section: &str, args: &str) -> Answer {
    let ((key, body), mut created) = (first_word(args), Vec::new());
    if key.is_empty() {
        return Err(CommandError::Misuse);
    }
    let key = &own_key(context.game, context.actor, key);
    let entity = define(context.game, context.actor, section, (key, body), None, &mut created)?;
    context.game.announce_created(created);
    made_reply(context.game, context.actor, entity, &[entity])
}

/// `body` is the names of templates, or a table. It goes into the zone of `neighbour`, if it can.
/// The caller rolls back after an error.
pub fn define(
    game: &mut Game,
    actor: Entity,
    section: &str,
    (key, body): (&str, &str),
    neighbour: Option<Entity>,
    created: &mut Vec<Entity>,
) -> Result<Entity, String> {
    let id = new_id(game, actor, section, key)?;
    if game.keyed_entity(key).is_some() {
        return Err(format!("The key `{key}` is taken."));
    }
    let mut node = nodes::table(vec![]);
    if body.starts_with('{') {
        node = read_typed(body, false)?;
    } else if !body.is_empty() {
        let templates =
            read_value(game, actor, &id.pack, &Schema::List(Schema::Entity.into()), body)?;
        nodes::put(&mut node, &["templates"], Some(templates));
    }
    zones::place(
        game,
        actor,
        &id,
        &mut node,
        neighbour.and_then(|it| game.zone_key(it)).as_deref(),
    )?;
    let entity = editing::redefine(game, actor, &id, node, created)?;
    links_of(game, entity).into_iter().try_for_each(|(_, it)| game.check_may_change(actor, it))?;
    Ok(entity)
}

/// An entry that the actor may write.
pub fn new_id(game: &Game, actor: Entity, section: &str, key: &str) -> Result<EntryId, String> {
    let (pack, name) =
        key.split_once(':').ok_or("Give the key with its pack, as in `village:well`.")?;
    game.registry.running(pack)?;
    mudhost_model::check_name(name)?;
    let id = EntryId::new(pack, section, name);
    zones::check_may_write(game, actor, &id).map(|()| id)
}

pub fn destroy(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    let entities = match named(game, actor, args) {
        Err(_) if let Some(id) = EntryId::of_destroyed(game, args.trim()) => {
            game.check_may_edit(actor, &id.key())?;
            editing::undefine(game, actor, std::slice::from_ref(&id))?;
            return Ok(format!("Deleted the {id}, which play had destroyed.").into());
        }
        entities => entities?,
    };
    for &entity in &entities {
        game.check_may_change(actor, entity)?;
        if game.is_protected(entity) {
            return Err(format!("`{}` cannot be destroyed.", game.handle_of(entity)).into());
        }
    }
    let what = match entities[..] {
        [entity] => game.label(entity),
        _ => count(entities.len(), "thing", "things"),
    };
    let entries: Vec<_> = entities.iter().filter_map(|&entity| EntryId::of(game, entity)).collect();
    editing::undefine(game, actor, &entries)?;
    game.destroy_all(entities)?;
    Ok(format!("Destroyed {what}.").into())
}

pub fn remake(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    let Some(id) = EntryId::of_destroyed(game, args.trim()) else {
        let entity = named_one(game, actor, "", args)?;
        return Err(format!("`{}` has not been destroyed.", game.handle_of(entity)).into());
    };
    game.check_may_edit(actor, &id.key())?;
    let entity = editing::remake_entry(game, &id)?;
    made_reply(game, actor, entity, &[entity])
}
