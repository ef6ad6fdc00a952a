//! What a player has chosen about how the game is shown. It is kept with the account.

mod command;
mod prompt;

pub use command::{Request, Setting, parse};
pub use prompt::Prompt;
use serde::{Deserialize, Serialize};

use crate::LegacyEncoding;

const MAX_WIDTH: u16 = 1000;

/// `None` leaves a choice to what the client says of itself, and to the game's config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub color: Option<Colors>,
    pub width: Option<u16>,
    /// The height of a page; 0 for no paging.
    pub paging: Option<u16>,
    pub prompt: Option<String>,
    pub screen_reader: Option<bool>,
    pub ascii: Option<bool>,
    /// Use `net.encoding`, whatever the client says.
    pub legacy_encoding: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colors {
    Off,
    Sixteen,
    /// The 256 of xterm.
    Indexed,
    True,
}

/// What a client gets where its player has made no choice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capabilities {
    pub color: Colors,
    /// `None` for a client that wraps by itself.
    pub width: Option<u16>,
    /// 0 if it is unknown.
    pub height: u16,
    pub screen_reader: bool,
    pub ascii: bool,
    /// The game's, if it has one and this is telnet.
    #[serde(default)]
    pub legacy_encoding: Option<LegacyEncoding>,
    /// It has not agreed on UTF-8.
    #[serde(default)]
    pub lacks_utf8: bool,
    /// A terminal that sends the line in a `send:` link of OSC 8.
    #[serde(default)]
    pub has_links: bool,
}

impl Capabilities {
    pub const BROWSER: Self = Self {
        color: Colors::True,
        width: None,
        height: 0,
        screen_reader: false,
        ascii: false,
        legacy_encoding: None,
        lacks_utf8: false,
        has_links: false,
    };

    /// What its bytes are in, unless that is UTF-8.
    pub fn encoding(self) -> Option<LegacyEncoding> {
        self.legacy_encoding.filter(|_| self.lacks_utf8)
    }

    /// These, overruled by a player's choices.
    pub fn with(self, settings: &Settings) -> Self {
        let screen_reader = settings.screen_reader.unwrap_or(self.screen_reader);
        // A screen reader has its own ways through long text, and pauses at every broken line.
        let (width, height) = match screen_reader {
            true => (self.width.and(Some(MAX_WIDTH)), 0),
            false => (self.width, self.height),
        };
        let (ascii, lacks_utf8) = match settings.ascii.filter(|_| self.width.is_some()) {
            _ if settings.legacy_encoding && self.legacy_encoding.is_some() => (false, true),
            Some(ascii) => (ascii, ascii && self.lacks_utf8),
            None => (self.ascii, self.lacks_utf8),
        };
        Self {
            color: settings.color.unwrap_or(self.color),
            width: width.map(|width| settings.width.unwrap_or(width)),
            height: settings.paging.filter(|_| self.width.is_some()).unwrap_or(height),
            screen_reader,
            ascii,
            legacy_encoding: self.legacy_encoding,
            lacks_utf8,
            has_links: self.has_links,
        }
    }
}
