use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Position, RoomLook};

use crate::{
    movement::{exit_names, room_of},
    names::{capitalized, in_sight, name},
};

const TITLE: Style = Style::PLAIN.color(Color::Cyan).bold();

pub fn register(pack: &mut Pack) {
    pack.event::<RoomLook>();
    pack.command("look", look)
        .alias("l")
        .usage("look [THING]")
        .help("Shows where you are, or something that is here or that you carry.");
}

fn look(world: &mut World, call: &Call) -> Outcome {
    let room = room_of(world, call.actor)?;
    if ["", "around", "here"].contains(&call.args.to_lowercase().as_str()) {
        return show_room(world, call.actor, room);
    }
    let target = in_sight(world, call.actor, &call.args)?;
    let Description { name, long, .. } = world.get(target).unwrap_or_default();
    match long.trim_end() {
        "" => world.tell(call.actor, format!("You see nothing special about {name}.")),
        long => world.tell(call.actor, long),
    }
    Ok(())
}

pub fn show_room(world: &mut World, viewer: Entity, room: Entity) -> Outcome {
    let Some(look) = world.emit(RoomLook { viewer, room, extra: vec![] })? else { return Ok(()) };
    let Description { name: title, long, .. } = world.get(room).unwrap_or_default();
    let mut text = Text::new().styled(TITLE, title);
    for line in [Text::from(long.trim_end())].iter().chain(&look.extra).filter(|it| !it.is_empty())
    {
        text.push(Style::PLAIN, "\n");
        text.append(line);
    }
    match &exit_names(world, room)[..] {
        [] => text.push(Color::Green, "\nThere is no way out."),
        exits => text.push(Color::Green, format!("\nExits: {}.", exits.join(", "))),
    }
    let (mut things, mut people) = (String::new(), String::new());
    for entity in world.sources::<Position>(room).into_iter().filter(|&entity| entity != viewer) {
        let (list, state) = match world.get::<InPlay>(entity) {
            Some(InPlay { linked: true, .. }) => (&mut people, " is here."),
            Some(_) => (&mut people, " is here, with a faraway look."),
            None => (&mut things, " is here."),
        };
        list.extend(["\n", &capitalized(&name(world, entity)), state]);
    }
    world.tell(viewer, text.plain(things).styled(Color::Yellow, people));
    Ok(())
}
