//! Rooms, the ways between them, and what is found in them.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// Where something is: in a room or a container, or carried by someone. Link it to move anything.
#[derive(Relation, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(containment)]
pub struct Position {
    /// For games that place things within a room.
    pub x: Option<i32>,
    /// See `x`.
    pub y: Option<i32>,
}

/// A place. With the tag `dark`, nothing is seen in it without something `luminous`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(checked)]
pub struct Room {
    /// The room that each direction, or other word, leads to. The way back is an exit of its own.
    #[data(has = Room)]
    pub exits: BTreeMap<String, Entity>,
    /// The [`Openable`] that stands in an exit. Name the same one from both sides.
    #[data(has = Openable, builders(own))]
    pub doors: BTreeMap<String, Entity>,
    /// Exits that each player must `search` for, or be shown, before seeing or using them.
    pub hidden: Vec<String>,
    /// Its [`Zone`], where that is not the `zone` of its entry.
    pub zone: Option<Entity>,
    /// Its terrain, such as `forest`, for clients' maps.
    #[data(default)]
    pub environment: String,
}

/// Gives the target room an exit to this one. It joins your rooms to another pack's.
#[derive(Relation, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(target_has = Room)]
pub struct Entrance {
    /// The name of the exit in the target. One of the target's own comes first.
    #[data(not_empty)]
    pub exit: String,
}

/// A group of rooms. Its `Description` names it.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Zone {
    /// How long what is [`Stocked`] here stays gone, once it is killed or taken.
    #[data(default = Duration::from_secs(300))]
    pub respawn: Duration,
}

impl Zone {
    /// The one in a room's [`Room`], or else the one that its entry states.
    pub fn of_room(world: &World, room: Entity) -> Option<Entity> {
        world.get::<Room>(room)?.zone.or_else(|| world.zone_of(room))
    }

    /// False if either of those is closed to the character.
    pub fn admits(world: &World, room: Entity, character: Entity) -> bool {
        let named = world.get::<Room>(room).and_then(|it| it.zone);
        [room].into_iter().chain(named).all(|place| world.zone_admits(place, character))
    }
}

/// Fills a room, a container or a creature with instances of templates. What does not move about
/// itself is filled again after its [`Zone`]'s time.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(checked)]
pub struct Stocked {
    /// What it is filled with.
    #[data(has = Template)]
    pub with: Vec<Stock>,
    /// Fills this instead, such as another pack's room.
    #[data(builders(own))]
    pub at: Option<Entity>,
}

/// One entry of [`Stocked`].
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Stock {
    /// What is made.
    pub template: Entity,
    /// How many there should be.
    #[data(default = 1, min = 1, max = 10_000)]
    pub count: u32,
    /// How likely each is to appear.
    #[data(default = 100.0, min = 0, max = 100)]
    pub percent: f32,
    /// A creature wears or wields it.
    #[data(default)]
    pub worn: bool,
}

/// A door, or a container's lid.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Openable {
    /// How it stands.
    #[data(default = Closure::Closed)]
    pub state: Closure,
    /// What locks and unlocks it: an item, or its template.
    pub key: Option<Entity>,
    /// How long after players disturb it, it goes back to how they found it.
    pub resets: Option<Duration>,
}

/// How an [`Openable`] stands.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Closure {
    Open,
    Closed,
    Locked,
}

/// Exits that the movement system takes, one at a time. It ends at the first that is barred.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Route {
    /// The exits, the next one first.
    pub exits: Vec<String>,
    /// The time between steps.
    #[data(default = Duration::from_millis(500))]
    pub pace: Duration,
    /// It starts again at its end, and waits at a barred exit.
    #[data(default)]
    pub patrol: bool,
}

/// The source walks wherever the target does.
#[derive(Relation, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(exclusive, acyclic)]
pub struct Following;

/// A way out of a room.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Exit {
    /// Such as `north`.
    pub name: String,
    /// The room beyond.
    pub to: Entity,
    /// The door in it.
    pub door: Option<Entity>,
    /// No door is shut across it.
    pub open: bool,
}

/// Lists the exits of somebody's room that they know of.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Exit>)]
pub struct ExitsFor {
    /// Who asks.
    pub viewer: Entity,
}

/// Takes an exit, with followers, after emitting `Walking`. Refuses if the way is barred.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct Walk {
    /// Who walks.
    #[data(builders(present))]
    pub entity: Entity,
    /// The exit's name.
    pub exit: String,
}

/// Gives the room that something is in, even if it is carried.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, reads_only)]
pub struct RoomOf {
    /// What to look for.
    pub entity: Entity,
}

/// Succeeds if something is in a room that has a tag, or whose zone has.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only)]
pub struct InPlace {
    /// What to look for.
    pub entity: Entity,
    /// The tag, such as `dungeon`.
    pub tag: String,
}

/// Gives the room in which new characters begin.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, reads_only)]
pub struct StartingRoom {}

/// Somebody is about to take an exit.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Walking {
    /// Who walks.
    pub entity: Entity,
    /// The room being left.
    #[data(has = Room)]
    pub from: Entity,
    /// The room beyond.
    #[data(has = Room)]
    pub to: Entity,
    /// The exit's name.
    pub exit: String,
}

/// Somebody has taken an exit, and has been shown the room beyond. Their followers have yet to.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Walked {
    /// Who walked. A handler of `RoomEnter` may have sent them elsewhere.
    pub entity: Entity,
    /// The room that they left.
    #[data(has = Room)]
    pub from: Entity,
    /// The room beyond.
    #[data(has = Room)]
    pub to: Entity,
    /// The exit's name.
    pub exit: String,
}

/// While something has this tag, nobody is told of its coming and going, and it is shown no room on
/// arriving. While a room has it, nobody is told of what appears there.
pub const UNANNOUNCED: &str = "unannounced";

/// Anything has come into a room, however it was moved.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct RoomEnter {
    /// What came.
    pub entity: Entity,
    /// Where it is now.
    #[data(has = Room)]
    pub room: Entity,
    /// The room or carrier that it came from.
    pub from: Option<Entity>,
}

/// Anything has gone from a room, however it was moved.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct RoomLeave {
    /// What went. It may just have been destroyed.
    pub entity: Entity,
    /// Where it was.
    #[data(has = Room)]
    pub room: Entity,
    /// The room or carrier that it went to.
    pub to: Option<Entity>,
}

/// Somebody is about to be shown a room. Cancel it to show something else.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct RoomLook {
    /// Who looks.
    pub viewer: Entity,
    /// At what.
    #[data(has = Room)]
    pub room: Entity,
    /// Lines that handlers add below the room's description.
    pub extra: Vec<Text>,
}

/// A room's title or description is about to be shown: by `look`, on entering, in `exits` and
/// `map`, or to a client. Handlers may replace them. Nothing else that a handler does is kept.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn show_flood(world: &mut World, shown: &mut Event<RoomShown>) -> Outcome {
///     if world.has_tag(shown.room, "flooded") {
///         shown.title += ", under water";
///         shown.description = "Brown water hides everything.".into();
///     }
///     Ok(())
/// }
/// ```
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct RoomShown {
    /// Who sees it. They may be in another room.
    pub viewer: Entity,
    /// The room.
    #[data(has = Room)]
    pub room: Entity,
    /// At first its `Description.name`.
    pub title: String,
    /// At first its `Description.long`.
    pub description: String,
    /// The description will not be shown, as on a map, so a handler need not work it out.
    pub is_title_only: bool,
}

/// Somebody is about to open, close, lock or unlock something.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Operating {
    /// Who does it.
    pub actor: Entity,
    /// The door or container.
    #[data(has = Openable)]
    pub thing: Entity,
    /// `open`, `close`, `lock` or `unlock`.
    pub verb: String,
}

/// A sound has been made.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct SoundMade {
    /// Where it is heard.
    #[data(has = Room)]
    pub room: Entity,
    /// Which sound, such as `chime.wav`.
    pub name: String,
}

/// Moves something into a room, or into somebody's hands.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct Teleport {
    /// What moves.
    #[data(builders(present))]
    pub entity: Entity,
    /// Where to.
    #[data(builders(place = Room))]
    pub to: Entity,
}

/// Makes an instance of a template, in a room or in somebody's hands.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, safe)]
pub struct Spawn {
    /// The template.
    #[data(builders(any))]
    pub template: Entity,
    /// Where it appears.
    pub at: Entity,
}

/// Sends text to everybody in the room that something is in.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct TellRoom {
    /// The room, or anything in it.
    #[data(builders(near))]
    pub at: Entity,
    /// What to say.
    pub text: Text,
    /// Somebody who is not told.
    #[data(builders(any))]
    pub except: Option<Entity>,
}
