//! Day, night and weather, zone by zone.

mod sky;
mod telling;

use mudhost_climate_types::{Climate, Weather};
use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    pack.component::<Climate>();
    pack.component::<Weather>();
    sky::register(pack);
    telling::register(pack);
}

export_pack!(register);
