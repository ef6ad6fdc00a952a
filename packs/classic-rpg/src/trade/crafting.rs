use mudhost_classic_rpg_types::{Crafted, Recipe};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Belongings, Find, ListNames, Scope, Worn, Zone};

use super::make_for;
use crate::{
    all,
    combat::{opponent, present},
    telling::name,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Recipe>();
    pack.event::<Crafted>();
    pack.command("craft", craft);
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
        let (makes, needs) = (name(world, makes), world.call(ListNames { things: needs })?);
        let line = match at {
            Some(bench) => msg!(world, "recipe-at", makes, needs, bench = name(world, bench)),
            None => msg!(world, "recipe", makes, needs),
        };
        text += &format!("\n  {line}");
    }
    world.tell(
        player,
        if text.is_empty() {
            msg!(world, "craft-none")
        } else {
            msg!(world, "craft-heading").plain(text)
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
        return refuse(msg!(world, "not-in-a-fight"));
    }
    let products = Scope::Among(recipes.iter().map(|recipe| recipe.makes).collect());
    let wanted = world.call(
        Find::new(player, &call.args).within(products).or_say(msg!(world, "craft-unknown")).one(),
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

/// What somebody has all the parts for, here.
pub fn possible(world: &mut World, player: Entity) -> Outcome<Vec<Entity>> {
    let mut products = vec![];
    for recipe in recipes(world, player) {
        // A view asks this after each step, and wording the refusal would be most of the cost.
        if let Some(&item) = recipe.needs.first()
            && world.call(Belongings { entity: player, item })?.is_empty()
        {
            continue;
        }
        match parts_for(world, player, &recipe) {
            Ok(_) if !products.contains(&recipe.makes) => products.push(recipe.makes),
            Ok(_) | Err(Stop::Refusal(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(products)
}

fn parts_for(world: &mut World, player: Entity, recipe: &Recipe) -> Outcome<Vec<Entity>> {
    let (mut used, mut lacking) = (Vec::new(), Vec::new());
    for &item in &recipe.needs {
        let held = world.call(Belongings { entity: player, item })?;
        match held.into_iter().find(|it| !used.contains(it) && !world.has::<Worn>(*it)) {
            Some(found) => used.push(found),
            None => lacking.push(item),
        }
    }
    if !lacking.is_empty() {
        let things = world.call(ListNames { things: lacking })?;
        return refuse(msg!(world, "craft-lacking", things));
    }
    if let Some(bench) = recipe.at
        && !present(world, player).into_iter().any(|it| it == bench || world.is_a(it, bench))
    {
        return refuse(msg!(world, "craft-elsewhere", bench = name(world, bench)));
    }
    Ok(used)
}

fn follow(world: &mut World, player: Entity, recipe: &Recipe) -> Outcome {
    let used = parts_for(world, player, recipe)?;
    let parts = world.call(ListNames { things: used.clone() })?;
    used.into_iter().try_for_each(|part| world.destroy(part))?;
    let item = make_for(world, player, recipe.makes)?;
    world.call(Act::new(player, msg!(world, "craft")).item(item).words(parts))?;
    world.emit(Crafted { player, item }).map(drop)
}
