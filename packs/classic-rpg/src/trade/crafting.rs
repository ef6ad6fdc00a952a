use mudhost_classic_rpg_types::{Crafted, Recipe};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Belongings, Find, ListNames, Scope, Worn, Zone};

use super::make_for;
use crate::{
    all,
    combat::{opponent, present},
    words::name,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Recipe>();
    pack.event::<Crafted>();
    pack.command("craft", craft)
        .alias("recipes")
        .alias("make")
        .alias("brew")
        .alias("forge")
        .usage("craft [THING]")
        .help("Lists what can be made, or makes one from what you carry.");
}

fn recipes(world: &World, player: Entity) -> Vec<Recipe> {
    all::<Recipe>(world)
        .into_iter()
        .filter(|&(entity, _)| Zone::admits(world, entity, player))
        .map(|(_, recipe)| recipe)
        .filter(|it| world.exists(it.makes))
        .collect()
}

fn list(world: &mut World, player: Entity) -> Outcome {
    let mut text = String::new();
    for Recipe { makes, needs, at } in recipes(world, player) {
        let (needs, place) = (
            world.call(ListNames { things: needs })?,
            at.map(|it| format!(", at {}", name(world, it))),
        );
        text += &format!("\n  {}, from {needs}{}", name(world, makes), place.unwrap_or_default());
    }
    world.tell(
        player,
        if text.is_empty() {
            "There is nothing to make.".into()
        } else {
            format!("You can `craft`:{text}")
        },
    );
    Ok(())
}

fn craft(world: &mut World, call: &Call) -> Outcome {
    let (player, recipes) = (call.actor, recipes(world, call.actor));
    if call.args.is_empty() {
        return list(world, player);
    }
    if opponent(world, player).is_some() {
        return refuse("Not in the middle of a fight.");
    }
    let products = Scope::Among(recipes.iter().map(|recipe| recipe.makes).collect());
    let wanted = world.call(
        Find::new(player, &call.args)
            .within(products)
            .or_say("You don't know how to make that. `craft` lists what you do.")
            .one(),
    )?[0];
    // There may be several ways to make it. If none works, the first says why.
    let mut first_refusal = None;
    for recipe in recipes.iter().filter(|recipe| recipe.makes == wanted) {
        match world.attempt(|world| follow(world, player, recipe)) {
            Err(refusal @ Stop::Refusal(_)) => first_refusal = first_refusal.or(Some(refusal)),
            done => return done,
        }
    }
    first_refusal.map_or(Ok(()), Err)
}

fn follow(world: &mut World, player: Entity, recipe: &Recipe) -> Outcome {
    let (mut used, mut lacking) = (Vec::new(), Vec::new());
    for &item in &recipe.needs {
        let held = world.call(Belongings { entity: player, item })?;
        match held.into_iter().find(|it| !used.contains(it) && !world.has::<Worn>(*it)) {
            Some(found) => used.push(found),
            None => lacking.push(item),
        }
    }
    if !lacking.is_empty() {
        return refuse(format!("You still need {}.", world.call(ListNames { things: lacking })?));
    }
    if let Some(bench) = recipe.at
        && !present(world, player).into_iter().any(|it| it == bench || world.is_a(it, bench))
    {
        return refuse(format!("You need to be at {} for that.", name(world, bench)));
    }
    let parts = world.call(ListNames { things: used.clone() })?;
    used.into_iter().try_for_each(|part| world.destroy(part))?;
    let item = make_for(world, player, recipe.makes)?;
    world.call(Act::new(player, "{actor} [make] {item} from {words}.").item(item).words(parts))?;
    world.emit(Crafted { player, item }).map(drop)
}
