//! Two systems hand a tag back and forth, in a copy of a world that each visitor has alone.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Position};

const PING: System = System::new("ping");
const PONG: System = System::new("pong");
const LEAVE_WITH_PLAYER: Handler<PlayerDisconnected> = Handler::new("leave_with_player");

#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct Bat {
    opponent: Entity,
}

/// Each world has its own.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Rally {
    strokes: u32,
}

#[derive(Component, Serialize, Deserialize)]
struct Visit {
    hall: Entity,
    came_from: Entity,
    bat: Entity,
}

#[derive(Message, Serialize, Deserialize)]
struct Swing;

fn register(pack: &mut Pack) {
    pack.component::<Bat>();
    pack.component::<Visit>();
    pack.resource::<Rally>();
    pack.system(PING, |world, _| stroke(world, PING, PONG)).manual();
    pack.system(PONG, |world, _| stroke(world, PONG, PING)).manual();
    pack.command("pingpong", visit);
    pack.command("serve", serve).exact();
    pack.message(swing);
    pack.handler(LEAVE_WITH_PLAYER, leave_with_player).manual().priority(Priority::High);
}

/// Runs in every hall, and sees only that hall's bats.
fn stroke(world: &mut World, this: System, other: System) -> Outcome {
    for (bat, Bat { opponent }) in world.query::<&Bat>().with_tag("ball") {
        world.untag(bat, "ball");
        world.tag(opponent, "ball")?;
        let strokes = world.resource::<Rally>().strokes + 1;
        world.set_resource(Rally { strokes })?;
        world.call(Act::new(bat, msg!(world, "stroke", strokes, system = this.name())))?;
    }
    world.remove_system(this)?;
    // A paused system runs when its time is up.
    world.pause_system(other, Duration::from_secs(3))
}

fn visit(world: &mut World, call: &Call) -> Outcome {
    let player = call.actor;
    if world.has::<Visit>(player) {
        return leave(world, player);
    }
    let came_from = world.target::<Position>(player).or_refuse(msg!(world, "nowhere"))?;
    let hall = world.clone_world(find(world, "hall")?)?;
    let bat = world.spawn_from(find(world, "spare-bat")?)?;
    world.link(bat, PartOf, player)?;
    world.insert(player, Visit { hall, came_from, bat })?;
    world.attach(LEAVE_WITH_PLAYER, Attach::to(player).once())?;
    let room = world.within(hall, |hall| find(hall, "table-room"))?;
    world.link(player, Position::default(), room)
}

fn find(world: &World, key: &str) -> Outcome<Entity> {
    world.find(key).map_or_else(|| fault(format!("the data has no `{key}`")), Ok)
}

fn leave(world: &mut World, player: Entity) -> Outcome {
    let Some(Visit { hall, came_from, bat }) = world.get(player) else { return Ok(()) };
    world.remove::<Visit>(player);
    world.detach(LEAVE_WITH_PLAYER, player)?;
    if world.exists(came_from) {
        world.link(player, Position::default(), came_from)?;
    }
    world.destroy(bat)?;
    world.destroy(hall)
}

/// No hall plays on to an empty room.
fn leave_with_player(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    leave(world, gone.player)
}

fn serve(world: &mut World, call: &Call) -> Outcome {
    let visit = world.get::<Visit>(call.actor).or_refuse(msg!(world, "no-bat"))?;
    world.tell(call.actor, msg!(world, "toss"));
    world.send(call.actor, Swing, visit.bat)
}

fn swing(world: &mut World, delivery: Delivery<Swing>) -> Outcome {
    world.tell(delivery.sender, msg!(world, "swing"));
    world.set_resource(Rally::default())
}

export_pack!(register);
