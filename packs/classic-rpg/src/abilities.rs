//! Spells and skills: who knows them, what they cost and what they are aimed at. What each does is
//! a tree.

use mudhost_classic_rpg_types::{Ability, AbilityUsed, Aim, LevelGained};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    ADD_TOPICS, Description, Find, Mana, OfferToVerbs, Rate, Room, Scope, Verbs,
};

use crate::{
    all,
    characters::{levels::level_of, training},
    combat::{absence, death, heavy_blows, is_alive, notices, opponent, postures, present},
    knacks::hiding,
    rules::rules,
    telling::{GOOD_NEWS, listed, name, refuse_about},
};

const ANY_ABILITY: &str = "classic-rpg:ability";

#[derive(Question, Serialize, Deserialize)]
struct AtWhom {
    ability: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Ability>();
    pack.event::<AbilityUsed>();
    pack.question(target_named);
    pack.on(explain).after(ADD_TOPICS);
    pack.on(use_by_name).reads_only();
    pack.on(check_verbs).priority(Priority::Low);
    pack.on(teach).reads_only();
    pack.typed_command("cast <spell>", cast);
    pack.command("spells", list);
}

/// All that somebody's class has, lowest level first.
pub fn of_class(world: &World, user: Entity) -> Vec<(Entity, Ability)> {
    let mut abilities = all::<Ability>(world);
    abilities.retain(|(_, it)| {
        it.classes.is_empty() || it.classes.iter().any(|&class| world.is_a(user, class))
    });
    abilities.sort_by_key(|(_, it)| (it.level, it.classes.is_empty()));
    abilities.into_iter().map(|(it, plain)| (it, training::eased(world, user, it, plain))).collect()
}

/// The ability that the most leading words name, and the words after them.
fn named(world: &mut World, user: Entity, typed: &str) -> Option<(Entity, String)> {
    let among: Vec<_> = of_class(world, user).into_iter().map(|(entity, _)| entity).collect();
    let words: Vec<_> =
        typed.split_whitespace().map(|word| word.trim_matches(['\'', '"'])).collect();
    (1..=words.len().min(4)).rev().find_map(|count| {
        let query = Find::new(user, &words[..count].join(" ")).within(Scope::Among(among.clone()));
        Some((world.call(query.one()).ok()?[0], words[count..].join(" ")))
    })
}

fn cast(world: &mut World, user: Entity, words: String) -> Outcome {
    let (ability, target) = named(world, user, &words).or_refuse(msg!(world, "ability-unknown"))?;
    aim(world, user, ability, &target)
}

fn use_by_name(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let line = format!("{} {}", typed.word, typed.args);
    let Some((ability, target)) = named(world, typed.player, &line) else { return Ok(()) };
    typed.cancel();
    // `kick door` may be the door's own verb. `cast` never is.
    if !target.is_empty() && world.call(OfferToVerbs { actor: typed.player, line })? {
        return Ok(());
    }
    aim(world, typed.player, ability, &target)
}

fn check_verbs(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    let room = checked.entity;
    let is_asked = checked.component == "stdlib:Verbs" && world.has::<Room>(room);
    let Some(Verbs { words, .. }) = world.get(room).filter(|_| is_asked) else { return Ok(()) };
    let among: Vec<_> = world.query::<&Ability>().in_every_world().entities();
    for verb in words {
        let query = Find::new(room, &verb).within(Scope::Among(among.clone()));
        if let Ok(found) = world.call(query.one()) {
            let ability = name(world, found[0]);
            checked.problems.push(format!(
                "the verb {verb:?} cannot be reached by those who have the ability `{ability}`"
            ));
        }
    }
    Ok(())
}

fn explain(world: &mut World, asked: &mut Event<HelpAsked>) -> Outcome {
    let topic = fold(&asked.topic);
    let is_named = |entity| fold(&name(world, entity)) == topic;
    let found = world.query::<&Ability>().in_every_world().find(|it, _| is_named(it));
    if let Some(Description { name, long, .. }) = found.and_then(|it| world.get(it.0)) {
        let more = format!("\n{}\n{}", long.trim_end(), msg!(world, "ability-help-more"));
        asked.pages.push(Text::new().styled(Style::PLAIN.bold(), name).plain(more));
    }
    Ok(())
}

fn cooldown_name(ability: Entity) -> String {
    format!("classic-rpg:{ability}")
}

fn check_ready(world: &World, user: Entity, entity: Entity) -> Outcome<Ability> {
    let ability: Ability = world.get(entity).or_refuse(msg!(world, "ability-gone"))?;
    let ability = training::eased(world, user, entity, ability);
    let (name, wait) = (name(world, entity), world.cooldown(user, &cooldown_name(entity)));
    let mana = world.get::<Mana>(user).map_or(0.0, |mana| mana.current);
    match ability.level {
        level if level > level_of(world, user) => {
            refuse(msg!(world, "ability-too-high", ability = name, level))
        }
        _ if postures::is_asleep(world, user) => refuse(msg!(world, "not-while-asleep")),
        _ if world.has_tag(user, "stunned") => refuse(msg!(world, "ability-dazed")),
        _ if !wait.is_zero() => refuse(msg!(
            world,
            "ability-cooling",
            ability = name,
            seconds = wait.as_secs_f32().ceil()
        )),
        _ if !world.cooldown(user, ANY_ABILITY).is_zero() => {
            refuse(msg!(world, "ability-too-soon"))
        }
        _ if mana < ability.mana as f32 => {
            refuse(msg!(world, "ability-no-mana", cost = ability.mana, mana = mana.floor()))
        }
        _ => Ok(ability),
    }
}

fn aim(world: &mut World, user: Entity, ability: Entity, typed: &str) -> Outcome {
    let after_particle =
        typed.split_once(' ').filter(|it| words!(world, "input-at").contains(it.0));
    let typed = after_particle.map_or(typed, |it| it.1);
    let is_alone = typed.is_empty() && !sees_somebody(world, user);
    let target = match (check_ready(world, user, ability)?.aim, opponent(world, user)) {
        (Aim::Own, _) => user,
        _ if !typed.is_empty() => {
            world.call(Find::new(user, typed).within(Scope::Room).creatures().one())?[0]
        }
        (Aim::Friend, _) => user,
        (Aim::Foe, Some(foe)) => foe,
        (Aim::Foe, None) if is_alone => {
            return refuse(msg!(world, "ability-no-target", ability = name(world, ability)));
        }
        (Aim::Foe, None) => {
            let prompt = msg!(world, "ability-on-whom", ability = name(world, ability));
            let mut prompt = prompt.choice(msg!(world, "choice-none"), "");
            let seen = Find::new(user, "all").within(Scope::Room).creatures();
            for foe in world.call(seen).unwrap_or_default() {
                prompt = prompt.choice(name(world, foe), foe);
            }
            return world.ask(user, prompt, AtWhom { ability });
        }
    };
    use_on(world, user, ability, target)
}

fn sees_somebody(world: &mut World, user: Entity) -> bool {
    let mut others = present(world, user).into_iter().filter(|&it| it != user);
    others.any(|it| is_alive(world, it) && notices(world, user, it))
}

fn target_named(world: &mut World, answer: Answer<AtWhom>) -> Outcome {
    let Answer { player, line, question: AtWhom { ability }, .. } = answer;
    // An answer that names nobody is more likely a command.
    let names_somebody = world.call(Find::new(player, &line).within(Scope::Room)).is_ok();
    let done = world.attempt(|world| match names_somebody {
        true => aim(world, player, ability, &line),
        false => {
            world.tell(player, msg!(world, "ability-not-used", ability = name(world, ability)));
            if line.is_empty() { Ok(()) } else { world.perform(player, &line) }
        }
    });
    // A refusal of the answer itself would ask again.
    match done {
        Err(Stop::Refusal(reason)) => {
            world.tell(
                player,
                msg!(world, "ability-refused", ability = name(world, ability), reason),
            );
        }
        other => other?,
    }
    Ok(())
}

fn use_on(world: &mut World, user: Entity, entity: Entity, target: Entity) -> Outcome {
    let (ability, stats) =
        (check_ready(world, user, entity)?, world.call(Rate { entity: user })?.stats);
    if ability.aim == Aim::Foe && target == user {
        return refuse(msg!(world, "fight-self"));
    }
    if ability.mana > 0 {
        world.update(user, |mana: &mut Mana| mana.current -= ability.mana as f32)?;
    }
    world.start_cooldown(user, &cooldown_name(entity), ability.cooldown)?;
    // A little short, so that one typed each round is never too early.
    world.start_cooldown(user, ANY_ABILITY, rules(world)?.round * 3 / 4)?;
    let gift = if ability.skill { stats.strength.max(stats.agility) } else { stats.wits };
    let power = (level_of(world, user) as f32 + (gift as f32 - 10.0) / 2.0).max(1.0);
    let power = power * training::mastery(world, user, entity);
    absence::end_breather(world, user)?;
    hiding::reveal(world, user)?;
    let is_futile = ability.aim == Aim::Foe && !is_alive(world, target);
    let response = world.emit_to(entity, AbilityUsed { ability: entity, user, target, power })?;
    // A game's own ability may be meant for a door, so its trees are tried first.
    if is_futile && response.ran && !response.succeeded {
        return refuse_about(world, user, msg!(world, "fight-impossible"), target);
    }
    heavy_blows::stop_if_stunned(world, target)?;
    death::settle(world)
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let (user, level) = (call.actor, level_of(world, call.actor));
    let (known, later): (Vec<_>, Vec<_>) =
        of_class(world, user).into_iter().partition(|(_, it)| it.level <= level);
    let mut text =
        if known.is_empty() { msg!(world, "spells-none") } else { msg!(world, "spells-heading") };
    for (entity, ability) in known {
        let Description { name, long, .. } = world.get(entity).unwrap_or_default();
        let wait = world.cooldown(user, &cooldown_name(entity)).as_secs_f32().ceil();
        let costs = [
            (ability.mana > 0).then(|| msg!(world, "spells-mana", mana = ability.mana)),
            (!ability.cooldown.is_zero())
                .then(|| msg!(world, "spells-cooldown", seconds = ability.cooldown.as_secs())),
            (wait > 0.0).then(|| msg!(world, "spells-wait", seconds = wait)),
        ];
        let costs = listed(world, costs.into_iter().flatten());
        let costs = if costs.is_empty() { costs } else { format!(" ({costs})") };
        text = text.plain("\n  ").styled(Color::Cyan, name).plain(format!("{costs}: {long}"));
    }
    let later: Vec<_> = later
        .iter()
        .map(|(entity, it)| {
            msg!(world, "spells-at-level", ability = name(world, *entity), level = it.level)
        })
        .collect();
    if !later.is_empty() {
        text.push(Style::PLAIN, "\n");
        text.append(&msg!(world, "spells-to-come", abilities = listed(world, later)));
    }
    world.tell(user, text);
    Ok(())
}

fn teach(world: &mut World, gained: &mut Event<LevelGained>) -> Outcome {
    for (entity, _) in
        of_class(world, gained.player).into_iter().filter(|(_, it)| it.level == gained.level)
    {
        let Description { name, long, .. } = world.get(entity).unwrap_or_default();
        world.tell(
            gained.player,
            msg!(world, "ability-learned", ability = name)
                .in_style(GOOD_NEWS)
                .plain(format!(" {long}")),
        );
    }
    Ok(())
}
