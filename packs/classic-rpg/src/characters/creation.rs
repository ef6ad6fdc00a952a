//! Making a character, by the steps and choices that any pack's data has.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{
    CharacterCreated, Choice, ChoiceMade, CreationStep, Level, MakeChoice, SkipCreation,
};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Combat, Mana, Purse, RoomLook, ShowingViews, Stats, WELCOME};

use super::levels;
use crate::{all, combat::opponent, telling::listed};

/// The choice for each step.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved)]
struct Character {
    choices: BTreeMap<Entity, Entity>,
}

/// On a character whose player is still answering. It holds the answers so far, which count only
/// once there are all of them.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved)]
pub struct Unfinished {
    choices: BTreeMap<Entity, Entity>,
}

#[derive(Question, Serialize, Deserialize)]
struct WhichChoice {
    step: Entity,
}

type Choices = Vec<(Entity, Choice)>;

pub fn register(pack: &mut Pack) {
    pack.component::<CreationStep>();
    pack.component::<Choice>();
    pack.component::<Character>();
    pack.component::<Unfinished>();
    pack.function(change_choice);
    pack.event::<ChoiceMade>();
    pack.event::<CharacterCreated>();
    pack.question(answered);
    pack.function(skip);
    pack.on(hold_back).priority(Priority::Highest).before(WELCOME);
    pack.on(begin).priority(Priority::High);
    pack.on(hide_the_room).priority(Priority::Highest).reads_only();
    pack.on(hide_the_views).reads_only();
    pack.on(resume_after_restore);
    pack.on_load(catch_up);
    pack.command("remake", remake).exact();
}

fn hold_back(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let player = login.player;
    if login.guided && !world.has::<Character>(player) && !world.has::<Unfinished>(player) {
        world.insert(player, Unfinished::default())?;
    }
    Ok(())
}

fn hide_the_room(world: &mut World, look: &mut Event<RoomLook>) -> Outcome {
    if world.has::<Unfinished>(look.viewer) {
        look.cancel();
    }
    Ok(())
}

fn hide_the_views(world: &mut World, showing: &mut Event<ShowingViews>) -> Outcome {
    if world.has::<Unfinished>(showing.viewer) {
        showing.cancel();
    }
    Ok(())
}

fn begin(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    make_ready(world, login.player)
}

fn resume_after_restore(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    let is_due = restored.is_whole && world.has::<InPlay>(restored.player);
    if is_due { make_ready(world, restored.player) } else { Ok(()) }
}

fn make_ready(world: &mut World, player: Entity) -> Outcome {
    match player {
        // A question that was open when the link dropped still is, but its choices must be shown.
        player if world.has::<Unfinished>(player) => ask_next(world, player),
        player if world.has::<Character>(player) => levels::refit(world, player),
        player => finish(world, player),
    }
}

/// Players may have come while this pack was not running.
fn catch_up(world: &mut World, _: Load) -> Outcome {
    let newcomers =
        world.query::<()>().with::<InPlay>().without::<Character>().without::<Unfinished>();
    newcomers.in_every_world().entities().into_iter().try_for_each(|player| finish(world, player))
}

fn remake(world: &mut World, call: &Call) -> Outcome {
    if world.get::<Level>(call.actor).is_none_or(|it| it.level > 1) {
        return refuse(msg!(world, "remake-too-late"));
    }
    if opponent(world, call.actor).is_some() {
        return refuse(msg!(world, "not-in-a-fight"));
    }
    world.insert(call.actor, Unfinished::default())?;
    ask_next(world, call.actor)
}

/// In order, each with its choices in order. A step that has none is left out.
fn steps(world: &World) -> Vec<(Entity, CreationStep, Choices)> {
    let (mut steps, mut choices) = (all::<CreationStep>(world), all::<Choice>(world));
    steps.sort_by_key(|(_, step)| step.order);
    choices.sort_by_key(|(_, choice)| choice.order);
    let of = |step| choices.iter().filter(|(_, it)| it.step == step).cloned().collect::<Vec<_>>();
    steps
        .into_iter()
        .map(|(entity, step)| (entity, step, of(entity)))
        .filter(|it| !it.2.is_empty())
        .collect()
}

fn ask_next(world: &mut World, player: Entity) -> Outcome {
    let made = world.get::<Unfinished>(player).unwrap_or_default().choices;
    let Some((step, about, choices)) =
        steps(world).into_iter().find(|it| !made.contains_key(&it.0))
    else {
        return finish(world, player);
    };
    let mut text = Text::from("\n").styled(Style::PLAIN.bold(), about.question);
    for (number, (_, choice)) in (1..).zip(&choices) {
        let about =
            if choice.about.is_empty() { String::new() } else { format!(": {}", choice.about) };
        text = text.plain(format!("\n  {number}. ")).styled(Color::Cyan, &choice.name).plain(about);
    }
    world.tell(player, text);
    let prompt = msg!(world, "creation-prompt", usual = choices[0].1.name);
    // By name, since an edit may change the numbers while the question is open.
    let prompt = prompt.with_choices(choices.iter().map(|(_, it)| &it.name));
    world.ask(player, prompt, WhichChoice { step })
}

fn answered(world: &mut World, answer: Answer<WhichChoice>) -> Outcome {
    let (player, step, typed) = (answer.player, answer.question.step, fold(&answer.line));
    if let Some((.., choices)) = steps(world).into_iter().find(|it| it.0 == step) {
        let by_number =
            typed.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
        let by_name = || choices.iter().find(|(_, it)| fold(&it.name) == typed);
        let by_prefix = || choices.iter().find(|(_, it)| fold(&it.name).starts_with(&typed));
        let names = listed(world, choices.iter().map(|(_, it)| &it.name));
        let chosen = by_number.or_else(by_name).or_else(by_prefix);
        let word = answer.line.split_whitespace().next().unwrap_or_default();
        // The login has just said to type it.
        if chosen.is_none() && world.command_for(word).is_some_and(|it| it == "host:help") {
            world.perform(player, &answer.line)?;
            return ask_next(world, player);
        }
        let (choice, _) = chosen.or_refuse(msg!(world, "creation-no-such-choice", names))?;
        let mut unfinished = world.get::<Unfinished>(player).unwrap_or_default();
        unfinished.choices.insert(step, *choice);
        world.insert(player, unfinished)?;
    }
    ask_next(world, player)
}

fn skip(world: &mut World, SkipCreation { player }: SkipCreation) -> Outcome {
    if world.has::<Character>(player) { Ok(()) } else { apply_choices(world, player) }
}

fn apply_choices(world: &mut World, player: Entity) -> Outcome {
    let (old, answers) = (world.get::<Character>(player), world.get::<Unfinished>(player));
    let is_new = old.is_none();
    world.remove::<Unfinished>(player);
    let grant =
        |world: &World, choice| world.get::<Choice>(choice)?.grants.filter(|&it| world.exists(it));
    for choice in old.unwrap_or_default().choices.into_values() {
        grant(world, choice)
            .map_or(Ok(()), |it| world.disinherit(player, Inheritance::Template, it))?;
    }
    if is_new {
        world.insert(
            player,
            (Level::default(), Stats::default(), Combat::default(), Mana::default()),
        )?;
        world.insert(player, world.get::<Purse>(player).unwrap_or_default())?;
    }
    let mut choices = answers.unwrap_or_default().choices;
    for (step, _, offered) in steps(world) {
        let choice = *choices.entry(step).or_insert(offered[0].0);
        grant(world, choice)
            .map_or(Ok(()), |it| world.inherit(player, Inheritance::Template, it))?;
        world.emit(ChoiceMade { player, choice })?;
    }
    world.insert(player, Character { choices })?;
    levels::refit(world, player)
}

fn finish(world: &mut World, player: Entity) -> Outcome {
    let (is_new, chosen) = (!world.has::<Character>(player), world.has::<Unfinished>(player));
    apply_choices(world, player)?;
    if chosen {
        let news = msg!(world, "creation-done", title = title(world, player));
        world.tell(player, format!("\n{news}\n"));
        world.perform(player, "look")?;
    } else {
        let title = title(world, player);
        world.tell(player, msg!(world, "creation-skipped", title));
    }
    if is_new {
        world.emit(CharacterCreated { player, chosen })?;
    }
    Ok(())
}

fn change_choice(world: &mut World, MakeChoice { player, choice }: MakeChoice) -> Outcome {
    let (Some(Choice { step, grants, .. }), Some(mut made)) =
        (world.get(choice), world.get::<Character>(player))
    else {
        return fail();
    };
    let old = made.choices.insert(step, choice);
    if old == Some(choice) {
        return Ok(());
    }
    if let Some(lost) = old.and_then(|it| world.get::<Choice>(it)?.grants) {
        world.disinherit(player, Inheritance::Template, lost)?;
    }
    grants.map_or(Ok(()), |it| world.inherit(player, Inheritance::Template, it))?;
    world.insert(player, made)?;
    world.emit(ChoiceMade { player, choice })?;
    levels::refit(world, player)
}

/// Such as `a level 3 dwarf cleric`.
pub fn title(world: &World, player: Entity) -> String {
    let choices = world.get::<Character>(player).unwrap_or_default().choices.into_iter();
    let shown = |(step, choice)| {
        Some((
            world.get::<CreationStep>(step).filter(|it| it.in_title)?.order,
            world.get::<Choice>(choice)?.name,
        ))
    };
    let mut words: Vec<_> = choices.filter_map(shown).collect();
    words.sort();
    let choices = words.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    let level = levels::level_of(world, player);
    msg!(world, "character-title", level, choices).to_string().trim().into()
}
