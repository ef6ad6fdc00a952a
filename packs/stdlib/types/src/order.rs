//! The handlers and systems that other packs put their own before or after.

use mudhost_pack_api::prelude::*;

use crate::{RoomEnter, RoomLeave};

/// Outfits a character, and puts it in its room. Its priority is the highest.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// # fn show_banner(_: &mut World, _: &mut Event<PlayerConnected>) -> Outcome { Ok(()) }
/// fn register(pack: &mut Pack) {
///     pack.on(show_banner).priority(Priority::Highest).before(WELCOME);
/// }
/// ```
pub const WELCOME: Handler<PlayerConnected> = Handler::new("stdlib:welcome");

/// Takes a character who leaves play out of its room. Its priority is the lowest.
pub const SEE_OFF: Handler<PlayerDisconnected> = Handler::new("stdlib:see_off");

/// Adds the pages of each `HelpTopic`. Its priority is normal.
pub const ADD_TOPICS: Handler<HelpAsked> = Handler::new("stdlib:add_topics");

/// Tells a room who has come, and shows them the room. Its priority is high.
pub const SHOW_ARRIVAL: Handler<RoomEnter> = Handler::new("stdlib:show_arrival");

/// Tells a room who has gone. Its priority is high.
pub const SHOW_DEPARTURE: Handler<RoomLeave> = Handler::new("stdlib:show_departure");

/// Takes the steps of each `Route` and `Destination`. Its priority is 30.
pub const MOVEMENT: System = System::new("stdlib:movement");

/// Brings back `Health` and `Mana`. Its priority is 50.
pub const REGENERATION: System = System::new("stdlib:regeneration");
