//! A build whose load hook never returns.

#[path = "../src/stoking.rs"]
mod stoking;

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    stoking::register(pack);
    pack.on_load(|_, _| {
        loop {
            std::thread::park();
        }
    });
}

export_pack!(register);
