//! Fights, abilities, shops, recipes and dialogues, for a player who clicks.

use mudhost_classic_rpg_types::{Aim, Dialogue};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Button, OfferingButtons};

use crate::{
    abilities::of_class,
    characters::{creation::Unfinished, levels::level_of},
    combat::{death::has_loot, heavy_blows::threats, is_player, opponent},
    telling::name,
    trade::crafting,
};

const MOST_TOPICS: usize = 20;

#[derive(View, Serialize, Deserialize)]
struct MovesView {
    buttons: Vec<Button>,
}

#[derive(View, Serialize, Deserialize)]
struct AbilitiesView {
    things: Vec<Row>,
}

/// A thing to click, in a panel of this pack's.
#[derive(Data, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub count: u32,
    pub note: Option<String>,
    pub r#ref: Entity,
    pub actions: Vec<String>,
}

impl Row {
    pub fn new(world: &World, thing: Entity, note: Option<Text>, actions: &[&str]) -> Self {
        let actions = actions.iter().map(|&it| it.into()).collect();
        let (name, note) = (name(world, thing), note.map(Into::into));
        Self { name, count: 1, note, r#ref: thing, actions }
    }
}

pub fn register(pack: &mut Pack) {
    pack.view(moves);
    pack.view(abilities);
    pack.on(offer_buttons);
    pack.action("flee", "flee");
    pack.action("loot", "loot");
    pack.action("quests", "quests");
    pack.action("craft", "craft {ref}");
    pack.action("cast", "cast {ref}");
    pack.action("cast-on", "cast {ref} {target_ref}");
    pack.action("ask", "talk {ref} about {topic}");
}

fn moves(world: &mut World, player: Entity) -> Outcome<Option<MovesView>> {
    if world.has::<Unfinished>(player) {
        return Ok(None);
    }
    let mut buttons = vec![];
    if opponent(world, player).is_some() {
        buttons.push(Button::new("flee"));
        let level = level_of(world, player);
        for (ability, _) in of_class(world, player).into_iter().filter(|it| it.1.level <= level) {
            buttons.push(Button::new("cast").title(name(world, ability)).with("ref", ability));
        }
        // Last, so that no other button moves under a finger when it comes.
        let threat = threats(world, player).first().copied();
        buttons.extend(threat.map(|foe| Button::new("dodge").with("ref", foe)));
    } else {
        buttons.extend(has_loot(world, player)?.then(|| Button::new("loot")));
        for product in crafting::possible(world, player)? {
            let title = msg!(world, "button-craft", name = name(world, product));
            buttons.push(Button::new("craft").title(title).with("ref", product));
        }
        buttons.push(Button::new("quests"));
    }
    Ok(Some(MovesView { buttons }))
}

fn abilities(world: &mut World, player: Entity) -> Outcome<Option<AbilitiesView>> {
    let level = level_of(world, player);
    let known = of_class(world, player).into_iter().filter(|(_, it)| it.level <= level);
    let rows = known.map(|(entity, ability)| {
        let cost = (ability.mana > 0).then(|| msg!(world, "spells-mana", mana = ability.mana));
        let actions = if ability.aim == Aim::Friend { &["cast", "cast-on"][..] } else { &["cast"] };
        Row::new(world, entity, cost, actions)
    });
    let things: Vec<_> = rows.collect();
    Ok((!things.is_empty() && !world.has::<Unfinished>(player)).then_some(AbilitiesView { things }))
}

fn offer_buttons(world: &mut World, offer: &mut Event<OfferingButtons>) -> Outcome {
    if is_player(world, offer.thing) {
        offer.target_of.push("cast-on".into());
    }
    let Some(Dialogue { topics, .. }) = world.get(offer.thing) else { return Ok(()) };
    for topic in topics.keys().filter_map(|it| it.split_whitespace().next()).take(MOST_TOPICS) {
        let title = msg!(world, "button-ask", topic);
        offer.buttons.push(Button::new("ask").title(title).with("topic", topic));
    }
    Ok(())
}
