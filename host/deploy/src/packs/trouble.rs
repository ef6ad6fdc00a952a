//! Why a pack's files are not what runs.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trouble {
    Refused(Reason),
    /// For another file or pack, which will settle it.
    Waiting(Reason),
    /// It has a manifest and no library.
    Unbuilt(Reason),
}

/// A message for admins, and what the host tells apart in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Reason {
    pub text: String,
    pub causes: Causes,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Causes: u8 {
        /// The pack's own data has mistakes, or would give another's some.
        const DATA = 1;
        /// Its data would remove what play has touched.
        const HELD = 2;
        /// An edit in the game may have a part in it.
        const EDIT = 4;
        /// An admin has rolled its build back.
        const ROLLED_BACK = 8;
        /// Its build waits for `@reload`.
        const UNRELEASED = 16;
    }
}

// The history stores a reason as one string, so any causes go before its text, after a NUL.
impl From<Reason> for String {
    fn from(Reason { text, causes }: Reason) -> Self {
        if causes.is_empty() { text } else { format!("\0{}{text}", char::from(causes.bits())) }
    }
}

impl From<String> for Reason {
    fn from(text: String) -> Self {
        match text.as_bytes() {
            &[0, bits @ ..0x80, ..] => {
                Self { causes: Causes::from_bits_truncate(bits), text: text[2..].into() }
            }
            _ => Self { text, causes: Causes::empty() },
        }
    }
}

impl Trouble {
    pub(super) fn refused(text: String) -> Self {
        Self::Refused(text.into())
    }

    pub(super) fn waiting(text: String) -> Self {
        Self::Waiting(text.into())
    }

    pub(super) fn reason(&self) -> &Reason {
        let (Self::Refused(reason) | Self::Waiting(reason) | Self::Unbuilt(reason)) = self;
        reason
    }

    pub fn message(&self) -> &str {
        &self.reason().text
    }

    /// Whether it has any of these causes.
    pub(super) fn has(&self, causes: Causes) -> bool {
        self.reason().causes.intersects(causes)
    }

    /// Whether it only says that an admin has chosen an earlier build, which is no fault.
    pub(super) fn is_only_rolled_back(&self) -> bool {
        self.has(Causes::ROLLED_BACK) && !self.message().contains('\n')
    }

    pub(super) fn add(&mut self, line: &str, causes: Causes) {
        let (Self::Refused(reason) | Self::Waiting(reason) | Self::Unbuilt(reason)) = self;
        reason.text += &format!("\n{line}");
        reason.causes |= causes;
    }
}
