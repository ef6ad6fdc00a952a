//! What a client lets its player click.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// A call of an action, for the field `buttons` of a view or of a thing in one.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Button {
    /// The action's name.
    pub action: String,
    /// What the button says, if not the action's title.
    pub title: Option<String>,
    /// The action's arguments. A thing's button is given its `ref` besides.
    pub args: BTreeMap<String, String>,
}

impl Button {
    /// One with the action's own title, and no arguments.
    pub fn new(action: &str) -> Self {
        Self { action: action.into(), title: None, args: BTreeMap::new() }
    }

    /// With other words on it.
    pub fn title(self, title: impl ToString) -> Self {
        Self { title: Some(title.to_string()), ..self }
    }

    /// With one more argument.
    pub fn with(mut self, argument: &str, value: impl ToString) -> Self {
        self.args.insert(argument.into(), value.to_string());
        self
    }
}

/// As [`OfferingActions`](crate::OfferingActions), for actions that take more than the thing.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct OfferingButtons {
    /// Whose client.
    pub viewer: Entity,
    /// The thing, in the room or in their hands.
    pub thing: Entity,
    /// Its buttons, such as one for each topic.
    pub buttons: Vec<Button>,
    /// The names of actions whose argument `target_ref` it can be.
    pub target_of: Vec<String>,
}

/// A client is about to be shown its character or their surroundings. Cancel it while the character
/// is not yet part of the game. Nothing else that a handler does is kept.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct ShowingViews {
    /// Whose client.
    pub viewer: Entity,
}
