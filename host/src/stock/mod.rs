//! The stock game, whose sources the binary carries: `mudhost init` and `mudhost upgrade`.

mod base;
mod init;
mod layout;
mod lock;
mod merge;
mod new_packs;
mod release;
mod selection;
mod supplied;
mod turn_on;
mod upgrade;

pub use init::init;
pub use lock::Lock;
pub use supplied::supply;
pub use turn_on::turn_on;
pub use upgrade::upgrade;

/// Where a game keeps the API, the test kit and the engine that the kit runs.
const SDK: &str = ".mudhost";
