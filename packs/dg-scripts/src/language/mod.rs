//! The text of a script: its lines, expressions and variables. It knows no world.

pub mod expression;
pub mod lines;
pub mod substitution;
pub mod words;

/// In bytes, of a line once its variables are filled in, and so of a variable. The rest is cut off.
pub const LONGEST_VALUE: usize = 2000;

/// What stands before a field's dot.
pub enum Owner<'a> {
    /// The `actor` of `%actor.name%`.
    Variable(&'a str),
    /// What the field before gave, as in `%actor.room.name%`.
    Value(&'a str),
}

/// Where the values between percent signs come from.
pub trait Scope {
    fn variable(&mut self, name: &str) -> String;

    /// `argument` is what stands in brackets after the field, or nothing.
    fn field(&mut self, owner: Owner, field: &str, argument: &str) -> String;
}
