//! What a designer writes. Both components are `reserved` and `private`, so that no builder can add
//! or change one: a mind spends the owner's calls, and its deeds may have the owner's authority.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// The model's name for doing nothing.
pub const NO_DEED: &str = "none";

/// It answers `ask` through a language model.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, private, checked, yields)]
pub struct Mind {
    /// Who it is and what it knows, addressed to it: `You are a ferryman...`
    #[data(default, max_len = 4000)]
    pub persona: String,
    /// The subtrees that it may run, each with a sentence that says when.
    #[data(max_len = 16)]
    pub deeds: BTreeMap<String, String>,
}

/// Beside a `Mind`, gives that to another pack's creature.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, private, checked, yields)]
struct MindOf {
    /// The full key of the creature or its template. Its pack need not be in the game.
    creature: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Mind>();
    pack.component::<MindOf>();
    pack.on(check_mind).priority(Priority::Lowest);
}

/// What a data file calls a thing: the entity itself, or the template that it was made from.
pub fn entry_of(world: &World, thing: Entity) -> Option<Entity> {
    let template = || world.get::<Bases>(thing)?.templates.first().copied();
    if world.has::<Key>(thing) { Some(thing) } else { template() }
}

pub fn key_of(world: &World, thing: Entity) -> Option<String> {
    Some(world.get::<Key>(entry_of(world, thing)?)?.key)
}

/// A creature's mind, with the entity that holds it.
pub fn mind_of(world: &World, creature: Entity) -> Option<(Entity, Mind)> {
    // Not for a template's heirs, which any builder can make.
    let key = key_of(world, creature);
    let lent = world.query::<&MindOf>().in_every_world().into_iter();
    let lent = lent.filter(|(_, it)| Some(&it.creature) == key.as_ref()).map(|(holder, _)| holder);
    // A game's own counts over a stock one.
    let lent = lent.min_by_key(|&it| key_of(world, it).is_some_and(|it| it.starts_with("minds:")));
    [creature].into_iter().chain(lent).find_map(|holder| Some((holder, world.get(holder)?)))
}

/// Runs a deed, if the creature still has it.
pub fn perform(world: &mut World, creature: Entity, speaker: Entity, deed: &str) -> Outcome {
    let Some((holder, mind)) = mind_of(world, creature).filter(|it| it.1.deeds.contains_key(deed))
    else {
        return fail();
    };
    let key = tree_key(world, holder, &mind, deed);
    world.run_tree(&key, speaker, &[("self", creature), ("speaker", speaker)])
}

/// A short name is in the pack that listed the deeds, which may be that of a template.
fn tree_key(world: &World, holder: Entity, mind: &Mind, deed: &str) -> String {
    let Bases { templates, kinds, materials, .. } = world.get(holder).unwrap_or_default();
    let lists_them =
        |&base: &Entity| world.get(base).is_some_and(|it: Mind| it.deeds == mind.deeds);
    let source = [materials, kinds, templates].concat().into_iter().rfind(lists_them);
    let key = world.get::<Key>(holder).map(|it| it.key).unwrap_or_default();
    match (source, key.split_once(':')) {
        _ if deed.contains(':') => deed.into(),
        (Some(base), _) => tree_key(world, base, mind, deed),
        (None, Some((pack, _))) => format!("{pack}:{deed}"),
        (None, None) => deed.into(),
    }
}

fn check_mind(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    let holder = checked.entity;
    match (checked.component.as_str(), world.get::<Mind>(holder)) {
        ("minds:Mind", Some(mind)) => {
            for deed in mind.deeds.keys() {
                let key = tree_key(world, holder, &mind, deed);
                let problem = match deed.as_str() {
                    NO_DEED => Some(format!("`{NO_DEED}` means no deed; write `{key}`")),
                    _ => world.tree_problem(&key, &["self", "speaker"]),
                };
                checked.problems.extend(problem.map(|why| format!("`Mind.deeds`: {why}")));
            }
        }
        ("minds:MindOf", None) => checked.problems.push("`MindOf` needs a `Mind` beside it".into()),
        ("minds:MindOf", Some(_)) => {
            let key = world.get(holder).map(|it: MindOf| it.creature).unwrap_or_default();
            let is_absent = key.split_once(':').is_some_and(|(pack, _)| !world.has_pack(pack));
            if !is_absent && world.find(&key).is_none() {
                checked
                    .problems
                    .push(format!("`MindOf.creature`: nothing has the full key `{key}`"));
            }
        }
        _ => {}
    }
    Ok(())
}
