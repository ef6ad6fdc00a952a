//! A build that loads, and then panics in every tick.

#[path = "../src/stoking.rs"]
mod stoking;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    stoking::register(pack);
    pack.system("fire", |_, _| panic!("the <b>pot</b> has cracked"));
}

export_pack!(register);
