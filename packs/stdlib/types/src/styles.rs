//! Colours in what things are called, and in how they look.

use mudhost_pack_api::prelude::*;

/// The texts of a [`Description`](crate::Description) again, with styles. Each counts only while
/// the plain text still has its words, so rewording that takes the colours off.
///
/// ```toml
/// Description.name = "The Red Yard"
/// Styled.name = "The {bright-red bold}Red{} Yard"
/// ```
///
/// A style lasts until the next. Its words are `bold`, `underline`, a colour such as `red` or
/// `bright-red`, and `#ff8800`. `{}` is no style, and `{{` is a brace.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(default, checked, yields)]
pub struct Styled {
    /// For `Description.name`.
    pub name: String,
    /// For `Description.short`.
    pub short: String,
    /// For `Description.long`.
    pub long: String,
    /// For any of the texts of [`Details`](crate::Details).
    pub details: Vec<String>,
}

/// Reads text in the markup of [`Styled`]. Text with a mistake is given as it is.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Text, yields)]
pub struct ReadStyles {
    /// Such as `The {red}Red{} Yard`.
    pub marked: String,
}
