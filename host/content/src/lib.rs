//! Packs' data in the world: planning it, applying it, editing it in the game, and exporting that.

mod applied;
mod apply;
pub mod editing;
pub mod entries;
mod export;
pub mod folder;
mod json_schema;
mod keys;
pub mod lints;
pub mod manifests;
pub mod plan;
pub mod privacy;
mod statements;
pub mod stores;

pub use applied::applied;
pub use apply::{
    Applied, Hold, Mistakes, Removal, RemovalError, accept, acceptance_code, apply,
    mistakes_afresh, purge, relink, remake, rename, reserve,
};
pub use export::{Export, Unexported, export};
pub use json_schema::json_schema;
pub use keys::{check_mention, nearest_key};
pub use statements::BASES;
