//! What each player turns on or off.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Preference, Preferences};

pub fn register(pack: &mut Pack) {
    pack.component::<Preference>();
    pack.component::<Preferences>();
}
