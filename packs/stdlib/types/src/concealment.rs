//! Being there without being seen.

use mudhost_pack_api::prelude::*;

/// On something that others do not see: in a room, in a sentence, or by its name. Staff see it.
///
/// It may be on the thing or on any of its direct templates, such as a timed effect. Several add
/// up, so somebody can be both hidden and invisible.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(default, yields)]
pub struct Concealed {
    /// The tag of those who see it all the same, such as `sense-life`.
    pub unless: String,
}

/// Succeeds if somebody could see a thing, given light. It fails for what is `Concealed` from them,
/// and for invisible staff.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, reads_only)]
pub struct Notices {
    /// Who looks.
    pub viewer: Entity,
    /// At what.
    pub thing: Entity,
}

/// Succeeds if somebody is awake, has light enough, and `Notices` a thing.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, reads_only)]
pub struct Sees {
    /// Who looks.
    pub viewer: Entity,
    /// At what.
    pub thing: Entity,
}
