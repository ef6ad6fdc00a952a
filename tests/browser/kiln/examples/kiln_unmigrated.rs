//! A build that changes a stored type, and has no step from its old version.

use mudhost_pack_api::prelude::*;

#[derive(Component, Serialize, Deserialize)]
#[data(version = 2)]
struct Heat {
    glow: String,
}

fn register(pack: &mut Pack) {
    pack.component::<Heat>();
}

export_pack!(register);
