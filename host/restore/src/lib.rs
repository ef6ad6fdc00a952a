//! Brings a character from an old world into the present one, for `@restore`.

mod apply;
mod extract;
mod identity;
mod rows;
mod values;

use std::collections::BTreeSet;

pub use apply::{Done, Fate, apply};
pub use extract::{Extract, Thing, Wanted};
pub use identity::{FIRST_UUID, double_of};
pub use rows::{holds_coins, is_containment, stored_type};

/// What is to be restored.
#[derive(Default)]
pub struct Choice {
    /// All the character's own values.
    pub is_whole: bool,
    pub has_all_things: bool,
    /// What lies elsewhere, unless another character has it.
    pub has_dropped: bool,
    /// By their places in the extract.
    pub things: BTreeSet<usize>,
    /// Components and relations of the character's, by their full names.
    pub types: BTreeSet<String>,
}
