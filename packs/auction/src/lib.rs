//! Players sell things to the highest bidder. The pack keeps each item and its top bid, so a sale
//! needs neither side to be there.

mod bidding;
mod lots;
mod purging;
mod selling;
mod stakes;

use mudhost_pack_api::prelude::*;

#[derive(Settings, Serialize, Deserialize)]
struct Options {
    /// How long a lot is open, by the wall clock.
    #[data(default = 900, min = 1, max = 31_536_000)]
    seconds: u64,
    /// How many lots one character may have open.
    #[data(default = 10, min = 1)]
    lots_per_seller: u32,
    /// How many may be open in all.
    #[data(default = 200, min = 1, max = 1000)]
    most_lots: u32,
}

fn register(pack: &mut Pack) {
    pack.settings::<Options>();
    lots::register(pack);
    bidding::register(pack);
    selling::register(pack);
    stakes::register(pack);
    pack.on(|world, _: &mut Event<CharacterRestored>| purging::note_all_bids(world))
        .priority(Priority::Low);
    pack.on_load(|world, load| {
        if load == Load::Install {
            purging::give_all_back(world)?;
        }
        stakes::refund_all_beaten(world)?;
        purging::note_all_bids(world)
    });
}

export_pack!(register);
