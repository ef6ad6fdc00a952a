//! `order`. A pet runs only the commands that the rules list, and with no role, so an order cannot
//! speak for a muted player or move an item.

use mudhost_classic_rpg_types::PetOf;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Following, OfferingActions, Scope};

use super::{heel, pet_rules};
use crate::{
    combat::{absence::end_breather, opponent, together},
    knacks::check_able,
    telling::{about, is_all, refuse_about},
};

const LONGEST_NAME: usize = 4;

enum Order {
    Follow,
    Stay,
    Run(String),
}

pub fn register(pack: &mut Pack) {
    pack.on(offer_orders);
    pack.action("pet-follow", "classic-rpg:order {ref} follow");
    pack.action("pet-stay", "classic-rpg:order {ref} stay");
    pack.action("pet-rescue", "classic-rpg:order {ref} rescue me");
    pack.command("order", order).yields();
}

fn offer_orders(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let (master, pet) = (offer.viewer, offer.thing);
    if world.target::<PetOf>(pet) == Some(master) {
        let follows = world.target::<Following>(pet) == Some(master);
        offer.actions.push(if follows { "pet-stay" } else { "pet-follow" }.into());
        offer.actions.extend(opponent(world, master).map(|_| "pet-rescue".into()));
    }
    Ok(())
}

/// `me` is the master, as it is to whoever says it.
fn understood(world: &World, master: Entity, words: &[&str]) -> Option<Order> {
    let words = match words {
        [first, rest @ ..] if words!(world, "input-order-to").contains(first) => rest,
        all => all,
    };
    let (word, args) = (words.first()?, words[1..].join(" "));
    if words!(world, "input-stay").contains(word) {
        return Some(Order::Stay);
    }
    let (word, orders) = (word.to_lowercase(), pet_rules(world).orders);
    let command = world.command_for(&word);
    // `command_for` leaves out the commands that yield, as `sit` does.
    let name = match &command {
        Some(command) => command.split_once(':')?.1,
        None => orders.iter().find(|it| it.starts_with(&word))?,
    };
    let args =
        if world.words("stdlib:input-me").contains(&args) { master.to_string() } else { args };
    match name {
        "follow" => (args.is_empty() || args == master.to_string()).then_some(Order::Follow),
        _ => orders.iter().any(|it| it == name).then(|| Order::Run(format!("{name} {args}"))),
    }
}

fn order(world: &mut World, call: &Call) -> Outcome {
    let (master, words) = (call.actor, Vec::from_iter(call.args.split_whitespace()));
    check_able(world, master)?;
    let mut near = world.sources::<PetOf>(master);
    near.retain(|&it| together(world, it, master));
    near.first().or_refuse(msg!(world, "order-no-pet"))?;
    let mut refusal = msg!(world, "pet-not-yours");
    for length in (1..=words.len().min(LONGEST_NAME)).rev() {
        let name = words[..length].join(" ");
        let pets = match is_all(world, &name) || words!(world, "input-pets").contains(&name) {
            true => Ok(near.clone()),
            false => world.call(Find::new(master, &name).within(Scope::Among(near.clone()))),
        };
        match (pets, understood(world, master, &words[length..])) {
            (Ok(pets), Some(order)) => return give(world, master, &pets, &order),
            (Ok(_), None) => refusal = msg!(world, "order-unknown"),
            (Err(_), _) => {}
        }
    }
    refuse(if words.is_empty() { msg!(world, "order-unknown") } else { refusal })
}

fn give(world: &mut World, master: Entity, pets: &[Entity], order: &Order) -> Outcome {
    end_breather(world, master)?;
    for &pet in pets {
        match world.attempt(|world| obey(world, master, pet, order)) {
            Err(Stop::Refusal(reason)) if pets.len() > 1 => world.tell(master, reason),
            other => other?,
        }
    }
    Ok(())
}

fn obey(world: &mut World, master: Entity, pet: Entity, order: &Order) -> Outcome {
    let deed = match order {
        Order::Follow => heel(world, pet, master).map(|()| msg!(world, "order-follows"))?,
        Order::Stay => {
            world.unlink::<Following>(pet, master);
            msg!(world, "order-stays")
        }
        Order::Run(line) => {
            let news = about(world, master, msg!(world, "order-given"), pet)?;
            world.tell(master, news);
            // The reason is worded for the pet.
            return match world.perform(pet, line.trim_end()) {
                Err(Stop::Refusal(_)) => {
                    refuse_about(world, master, msg!(world, "order-refused"), pet)
                }
                other => other,
            };
        }
    };
    world.call(Act::new(pet, deed).target(master))
}
