use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Pronouns};

use super::presence::{Away, titled};
use crate::{language::gender_of, places::sight};

const LONGEST_DESCRIPTION: usize = 1000;

pub fn register(pack: &mut Pack) {
    pack.command("who", who);
    pack.command("pronouns", pronouns);
    pack.command("describe", describe);
}

fn who(world: &mut World, call: &Call) -> Outcome {
    let (mut lines, staff, away) =
        (Vec::new(), msg!(world, "who-staff"), msg!(world, "who-link-lost"));
    let (staff, away) = (format!(" {staff}"), format!(" {away}"));
    let afk = format!(" {}", msg!(world, "who-afk"));
    world.query::<(&InPlay, &Account)>().in_every_world().for_each(|player, (state, account)| {
        if sight::knows_of(world, call.actor, player) {
            let staff = if account.role > Role::Player { &*staff } else { "" };
            let link = match state.linked {
                true if world.has::<Away>(player) => &*afk,
                true => "",
                false => &*away,
            };
            lines.push(format!("\n  {}{staff}{link}", titled(world, call.actor, player)));
        }
    });
    lines.sort_by_cached_key(|line| fold(line));
    world.tell(call.actor, msg!(world, "who", count = lines.len()).plain(lines.concat()));
    Ok(())
}

fn change_description(
    world: &mut World,
    actor: Entity,
    change: impl FnOnce(&mut Description),
) -> Outcome {
    world.get::<Description>(actor).or_refuse(msg!(world, "no-body"))?;
    world.update(actor, change)
}

fn pronouns(world: &mut World, call: &Call) -> Outcome {
    let pronouns = match call.args.split(['/', ' ']).next().unwrap_or_default() {
        word if words!(world, "input-he").contains(word) => Pronouns::He,
        word if words!(world, "input-she").contains(word) => Pronouns::She,
        word if words!(world, "input-they").contains(word) => Pronouns::They,
        word if words!(world, "input-it").contains(word) => Pronouns::It,
        _ => return refuse(msg!(world, "pronouns-which")),
    };
    world.tell(call.actor, msg!(world, "pronouns-set", gender = gender_of(pronouns)));
    change_description(world, call.actor, |it| it.pronouns = pronouns)
}

fn describe(world: &mut World, call: &Call) -> Outcome {
    let typed = needed!(world, call, "describe-how")?;
    if typed.chars().count() > LONGEST_DESCRIPTION {
        return refuse(msg!(world, "describe-too-long", most = LONGEST_DESCRIPTION));
    }
    let Some(long) = super::cleared(world, call.actor, "emote", typed)? else { return Ok(()) };
    world.tell(call.actor, msg!(world, "describe-done"));
    change_description(world, call.actor, |it| it.long = long)
}
