//! What a message of a catalogue is given.

use serde::{Deserialize, Serialize};

use crate::Text;

/// Above this, a float cannot hold every whole number.
const LARGEST_EXACT: u128 = 1 << 53;

/// The value of one `$variable`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MessageValue {
    /// It chooses among a message's plural forms.
    Number(f64),
    /// It is shown as it is, with its styles, and is never read as a message.
    Text(Text),
}

/// Numbers, text, and `bool`, which a message sees as `true` or `false`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a message",
    note = "use a number, a `bool`, a string or a `Text`"
)]
pub trait ToMessageValue {
    /// Makes the value.
    fn to_message_value(&self) -> MessageValue;
}

macro_rules! values {
    ($($($ty:ty),* => |$it:ident| $value:expr;)*) => {$($(
        impl ToMessageValue for $ty {
            fn to_message_value(&self) -> MessageValue {
                let $it = self;
                $value
            }
        }
    )*)*};
}

values! {
    str, String, Text => |it| MessageValue::Text(it.into());
    bool => |it| it.to_string().to_message_value();
    u8, u16, u32, u64, usize, i8, i16, i32, i64 => |it| whole(*it as i128);
    f32, f64 => |it| MessageValue::Number(it.to_string().parse().unwrap_or(f64::NAN));
}

fn whole(number: i128) -> MessageValue {
    match number.unsigned_abs() {
        ..=LARGEST_EXACT => MessageValue::Number(number as f64),
        _ => number.to_string().to_message_value(),
    }
}

impl<T: ToMessageValue + ?Sized> ToMessageValue for &T {
    fn to_message_value(&self) -> MessageValue {
        T::to_message_value(self)
    }
}

/// When a message is taken from the English catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fallback {
    /// If the game's language lacks it.
    IfMissing,
    /// Only in an English game. This suits a rule of grammar, which no other language can borrow.
    Never,
    /// In any game. This suits the parts of a sentence that [is a fallback](Text::is_fallback).
    Always,
}

/// One `name = value` or `name` in a macro's call.
#[doc(hidden)]
#[macro_export]
macro_rules! __argument {
    ($name:ident) => {
        $crate::__argument!($name = $name)
    };
    ($name:ident = $value:expr) => {
        (stringify!($name), $crate::ToMessageValue::to_message_value(&$value))
    };
}
