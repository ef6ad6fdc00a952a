//! Commands that wait for a run or a hold to end, or for their turn in a chain. They are in the world, so each
//! runs once, whatever is swapped or crashes meanwhile.

use mudhost_pack_api::{Frozen, prelude::*};
use mudhost_stdlib_types::{Died, HoldCommands, Route, RouteBlocked};

use super::{channels, lines};
use crate::{
    language::{expansion::MOST_COMMANDS, first_word},
    places::routes,
};

const TURN: &str = "stdlib:queue";
const HELD: &str = "stdlib:held";

/// On a player who runs, or whose commands wait.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(private, reserved, yields)]
struct Queued {
    lines: Vec<String>,
}

#[derive(Settings, Serialize, Deserialize)]
struct QueuePace {
    /// The least time between two commands that have waited, as in `n;e;look`.
    #[data(default = Duration::from_millis(200))]
    queue_pace: Duration,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Queued>();
    pack.settings::<QueuePace>();
    pack.function(hold);
    pack.system("queued_commands", run_next).priority(31);
    pack.command("queue", queue).private().yields();
    pack.command("stop", stop).private().yields();
    pack.on(drop_when_blocked).reads_only();
    pack.on(drop_when_dead).reads_only();
    pack.on(drop_when_gone).reads_only();
}

/// Until their run ends and nothing is left, what a player types waits.
pub fn begin(world: &mut World, player: Entity) -> Outcome {
    if !world.has::<InPlay>(player) || world.has::<Queued>(player) {
        return Ok(());
    }
    world.insert(player, Queued::default())?;
    lines::watch(world, player)
}

fn hold(world: &mut World, HoldCommands { player, time }: HoldCommands) -> Outcome {
    world.start_cooldown(player, HELD, time)?;
    if world.has::<Account>(player) { lines::watch(world, player) } else { Ok(()) }
}

fn is_held(world: &World, player: Entity) -> bool {
    !world.cooldown(player, HELD).is_zero()
}

fn waiting(world: &World, player: Entity) -> Vec<String> {
    world.get::<Queued>(player).unwrap_or_default().lines
}

/// `@dig`, or `host:@restore`.
pub fn is_for_staff(word: &str) -> bool {
    word.starts_with('@') || word.contains(":@")
}

/// Whether a command must wait. Talk does not, and in a fight only a hold makes anything wait.
pub fn holds_up(world: &World, player: Entity, line: &str) -> bool {
    let is_busy = |it: Queued| world.has::<Route>(player) || !it.lines.is_empty();
    let is_behind = world.get(player).is_some_and(is_busy) && !world.has_tag(player, "fighting");
    if !is_behind && !is_held(world, player) {
        return false;
    }
    let ((word, rest), at_once) = (first_word(line), words!(world, "input-never-wait"));
    let goes_first = match world.command_for(&word) {
        // Such as `'hello`.
        _ if !word.starts_with(char::is_alphanumeric) || is_for_staff(&word) => true,
        Some(command) if command == "stdlib:run" => rest.is_empty(),
        Some(command) => {
            command.split_once(':').is_some_and(|it| it.0 == "host" || at_once.contains(it.1))
        }
        // The host names no command that yields, so those are known by their words.
        None => {
            let begins = |it: &str| fold(it).starts_with(&fold(&word));
            let is_typed = |name| world.words(&format!("command-{name}.words")).iter().any(begins);
            channels::is_one(world, player, &word) || at_once.understood().any(is_typed)
        }
    };
    !goes_first
}

/// Refuses what only the player can type, and what may have a password in it.
pub fn check_can_wait(world: &World, line: &str) -> Outcome {
    let (word, _) = first_word(line);
    let is_login = |id| world.words(id).contains(&word);
    let must_be_typed = match world.command_for(&word) {
        Some(command) => command.starts_with("host:") && command != "host:help",
        None => {
            is_for_staff(&word)
                || word == "passwd"
                || ["host:input-login-connect", "host:input-login-create"].into_iter().any(is_login)
        }
    };
    if must_be_typed { refuse(msg!(world, "queue-alone", word)) } else { Ok(()) }
}

/// By way of the private command, so that a `tell` which waits is recorded as privately as any.
pub fn add(world: &mut World, player: Entity, line: &str) -> Outcome {
    world.perform(player, &format!("stdlib:queue {line}"))
}

/// A system performs lines as English, in which `u` is up. In German it is down.
fn unabbreviated(world: &World, line: &str) -> String {
    let (word, rest) = first_word(line);
    let command = world.command_for(&word).unwrap_or_default();
    let Some((pack, name)) = command.split_once(':') else { return line.into() };
    // Some words of a command have a meaning of their own, as `read` has for `examine`.
    let is_in_full = word.chars().count() > 2
        && world.words(&format!("{pack}:command-{name}.words")).contains(&word);
    if is_in_full { line.into() } else { format!("{name} {rest}").trim_end().into() }
}

fn queue(world: &mut World, call: &Call) -> Outcome {
    let (player, mut lines) = (call.actor, waiting(world, call.actor));
    if call.args.is_empty() {
        let (count, commands) = (lines.len(), lines.join("; "));
        world.tell(player, msg!(world, "queue-list", count, commands));
        return Ok(());
    }
    check_can_wait(world, &call.args)?;
    if lines.len() >= MOST_COMMANDS {
        return refuse(msg!(world, "queue-full", most = MOST_COMMANDS));
    }
    if world.has::<Route>(player) {
        world.tell(player, msg!(world, "queue-added", command = call.args));
    }
    lines.push(unabbreviated(world, &call.args));
    begin(world, player)?;
    world.insert(player, Queued { lines })
}

fn stop(world: &mut World, call: &Call) -> Outcome {
    let is_waiting = !waiting(world, call.actor).is_empty();
    if routes::stop(world, call.actor) {
        world.tell(call.actor, msg!(world, "run-stop"));
    } else if !is_waiting {
        return refuse(msg!(world, "queue-idle"));
    }
    forget(world, call.actor);
    Ok(())
}

/// What was meant for the end of a run must not happen anywhere else.
pub fn forget(world: &mut World, player: Entity) {
    if let count @ 1.. = waiting(world, player).len() {
        world.tell(player, msg!(world, "queue-dropped", count));
    }
    world.remove::<Queued>(player);
}

fn drop_when_blocked(world: &mut World, blocked: &mut Event<RouteBlocked>) -> Outcome {
    forget(world, blocked.entity);
    Ok(())
}

fn drop_when_dead(world: &mut World, death: &mut Event<Died>) -> Outcome {
    forget(world, death.victim);
    Ok(())
}

fn drop_when_gone(world: &mut World, logout: &mut Event<PlayerDisconnected>) -> Outcome {
    forget(world, logout.player);
    Ok(())
}

fn run_next(world: &mut World, _: Tick) -> Outcome {
    for player in world.query::<()>().with::<Queued>().entities() {
        let (is_running, mut lines) = (world.has::<Route>(player), waiting(world, player));
        let is_ambushed = is_running && world.has_tag(player, "fighting");
        let is_done = !is_running && lines.is_empty();
        if is_ambushed || is_done || world.has::<Frozen>(player) || !world.has::<InPlay>(player) {
            forget(world, player);
        } else if !is_running && world.cooldown(player, TURN).is_zero() && !is_held(world, player) {
            let line = lines.remove(0);
            world.insert(player, Queued { lines })?;
            world.start_cooldown(player, TURN, world.settings::<QueuePace>().queue_pace)?;
            if !world.isolate(|world| perform(world, player, &line)) {
                world.tell(player, world.translate("host:apology", &[]).unwrap_or_default());
                forget(world, player);
            }
        }
    }
    Ok(())
}

fn perform(world: &mut World, player: Entity, line: &str) -> Outcome {
    let Err(stop) = world.perform(player, line) else { return Ok(()) };
    let Stop::Refusal(reason) = stop else { return Err(stop) };
    let wordless = || world.translate("host:cannot-do-that", &[]).unwrap_or_default();
    world.tell(player, if reason.is_empty() { wordless() } else { reason });
    // The reason may quote a slipped password, and a private command keeps it out of replays.
    match world.perform(player, "stdlib:stop") {
        Err(Stop::Refusal(_)) => Ok(()),
        other => other,
    }
}
