//! Text from the packs' Fluent catalogues, in the game's language.

use super::{World, sure};
use crate::{Fallback, MessageValue, Text, Words, abi::description::Request};

/// A message of this pack, as [`Text`] in the game's language.
///
/// ```ftl
/// # locales/en/fishing.ftl
/// caught = You have caught { $count ->
///         [one] a fish
///        *[other] { $count } fish
///     } in { $lake }.
/// ```
///
/// ```ignore
/// world.tell(actor, msg!(world, "caught", count = 3, lake));
/// ```
///
/// The crate does not compile unless a file in its `locales/en/` has the id, and the call gives
/// exactly the message's variables. An attribute's id is `"caught.short"`. An argument is a number,
/// a `bool`, a string or a `Text`, and is never read as a message itself.
#[macro_export]
macro_rules! msg {
    ($world:expr, $id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $world.__message(
            $crate::message_id!($id $(, $name)*),
            vec![$($crate::__private::__argument!($name $(= $value)?)),*],
        )
    };
}

/// A message of this pack that lists what a player may type, as [`Words`](crate::Words).
///
/// ```ignore
/// // locales/en/fishing.ftl has `input-deep = deep, far`
/// let is_deep = words!(world, "input-deep").contains(&call.args);
/// ```
#[macro_export]
macro_rules! words {
    ($world:expr, $id:literal) => {
        $world.words($crate::message_id!($id))
    };
}

impl World {
    /// A message whose id is not known until the game runs, or is another pack's: `host:input-yes`.
    /// Nothing checks it when the pack is built, so prefer [`msg!`]. `None` if there is no such
    /// message.
    ///
    /// ```
    /// # use mudhost_pack_api::{ToMessageValue, prelude::*};
    /// # fn f(world: &mut World, season: &str) {
    /// let name = world.translate(&format!("season-{season}"), &[("year", 3.to_message_value())]);
    /// # }
    /// ```
    pub fn translate(&self, id: &str, arguments: &[(&str, MessageValue)]) -> Option<Text> {
        self.translate_with(Fallback::IfMissing, id, arguments)
    }

    /// As [`World::translate`], with another rule for when English is used.
    pub fn translate_with(
        &self,
        fallback: Fallback,
        id: &str,
        arguments: &[(&str, MessageValue)],
    ) -> Option<Text> {
        self.ask_for(Request::Translate { id, arguments: arguments.into(), fallback })
    }

    /// As [`words!`], for an id that is not checked. It has no words if there is no such message.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, line: &str) {
    /// let agrees = world.words("host:input-yes").contains(line);
    /// # }
    /// ```
    pub fn words(&self, id: &str) -> Words {
        let list = |fallback| self.translate_with(fallback, id, &[]).unwrap_or_default();
        Words::new(list(Fallback::IfMissing), list(Fallback::Always))
    }

    /// Joins words as the game's language does: `a, b and c`.
    pub fn list_of(&self, items: &[impl AsRef<str>]) -> String {
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        let [most @ .., last] = &items[..] else { return String::new() };
        if most.is_empty() {
            return (*last).into();
        }
        let most = most.join(&self.__message("host:list-comma", vec![]).to_string());
        let arguments = vec![mudhost_text::__argument!(most), mudhost_text::__argument!(last)];
        self.__message("host:list-and", arguments).into()
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn __message(&self, id: &str, arguments: Vec<(&str, MessageValue)>) -> Text {
        let request = Request::Translate { id, arguments, fallback: Fallback::IfMissing };
        self.ask_for(request).unwrap_or_else(|| id.into())
    }

    #[track_caller]
    fn ask_for(&self, request: Request) -> Option<Text> {
        sure(self.request(request, |text| Text::from_encoded(String::from_utf8_lossy(text).into())))
    }
}
