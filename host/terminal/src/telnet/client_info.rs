//! What a client says of itself: its window (NAWS), its kind (TTYPE, MTTS), its letters
//! (CHARSET) and its links (NEW-ENVIRON).

use mudhost_config::Net;
use serde::{Deserialize, Serialize};

use super::codes::*;
use crate::{
    LegacyEncoding,
    render::DEFAULT_WIDTH,
    settings::{Capabilities, Colors},
};

const IS: u8 = 0;
const SEND: u8 = 1;
const INFO: u8 = 2;

const VARIABLE: u8 = 0;
const VALUE: u8 = 1;
const USER_VARIABLE: u8 = 3;
const SEND_LINKS: &[u8] = b"OSC_HYPERLINKS_SEND";

const REQUEST: u8 = 1;
const ACCEPTED: u8 = 2;
const REJECTED: u8 = 3;

const MTTS_ANSI: u32 = 1;
const MTTS_UTF8: u32 = 4;
const MTTS_256: u32 = 8;
const MTTS_SCREEN_READER: u32 = 64;
const MTTS_TRUE_COLOR: u32 = 256;

#[derive(Serialize, Deserialize)]
pub struct ClientInfo {
    /// As the config has them.
    allows_color: bool,
    assumes_ascii: bool,
    #[serde(default)]
    legacy_encoding: Option<LegacyEncoding>,
    window: [u16; 2],
    times_asked: u8,
    last_type: String,
    color: Colors,
    mtts: Option<u32>,
    /// What CHARSET settled.
    has_utf8: Option<bool>,
    /// It settled on ASCII, and so takes no legacy encoding either.
    #[serde(default)]
    has_only_ascii: bool,
    awaits_charset: bool,
    #[serde(default)]
    has_links: bool,
}

impl ClientInfo {
    pub fn new(net: &Net) -> Self {
        Self {
            allows_color: net.color,
            assumes_ascii: net.ascii,
            legacy_encoding: LegacyEncoding::named(&net.encoding),
            window: [0, 0],
            times_asked: 0,
            last_type: String::new(),
            color: Colors::Sixteen,
            mtts: None,
            has_utf8: None,
            has_only_ascii: false,
            awaits_charset: false,
            has_links: false,
        }
    }

    pub fn capabilities(&self) -> Capabilities {
        let mtts = |bit| self.mtts.map(|bits| bits & bit != 0);
        let color = match self.mtts {
            _ if !self.allows_color => Colors::Off,
            None => self.color,
            Some(bits) if bits & MTTS_TRUE_COLOR != 0 => Colors::True,
            Some(bits) if bits & MTTS_256 != 0 => Colors::Indexed,
            Some(bits) if bits & MTTS_ANSI != 0 => Colors::Sixteen,
            Some(_) => Colors::Off,
        };
        let [width, height] = self.window;
        let has_utf8 = self.has_utf8.or(mtts(MTTS_UTF8));
        let needs_ascii = self.has_only_ascii || self.legacy_encoding.is_none();
        Capabilities {
            color,
            width: Some(if width == 0 { DEFAULT_WIDTH } else { width }),
            height,
            screen_reader: mtts(MTTS_SCREEN_READER) == Some(true),
            ascii: has_utf8.map_or(self.assumes_ascii, |utf8| !utf8 && needs_ascii),
            legacy_encoding: self.legacy_encoding,
            lacks_utf8: has_utf8 != Some(true),
            has_links: self.has_links,
        }
    }

    /// Whether it has said what its bytes are in, and owes no answer that could change that.
    pub fn has_told_encoding(&self) -> bool {
        !self.awaits_charset && (self.has_utf8.is_some() || self.mtts.is_some())
    }

    pub fn receive_window(&mut self, size: &[u8]) {
        if let &[a, b, c, d] = size {
            self.window = [[a, b], [c, d]].map(u16::from_be_bytes);
        }
    }

    /// A MUD client answers three times: its name, its terminal, and `MTTS n`.
    pub fn ask_type(&mut self, out: &mut Vec<u8>) {
        if self.times_asked < 3 {
            self.times_asked += 1;
            subnegotiate(TERMINAL_TYPE, &[SEND], out);
        }
    }

    pub fn receive_type(&mut self, answer: &[u8], out: &mut Vec<u8>) {
        let [IS, name @ ..] = answer else { return };
        let name = String::from_utf8_lossy(&name[..name.len().min(40)]).to_ascii_uppercase();
        if let Some(bits) = name.strip_prefix("MTTS ") {
            self.mtts = bits.trim().parse().ok();
        } else if name.contains("TRUECOLOR") || name.ends_with("-DIRECT") {
            self.color = Colors::True;
        } else if name.contains("256COLOR") {
            self.color = self.color.max(Colors::Indexed);
        } else if name == "DUMB" {
            self.color = Colors::Off;
        }
        // A repeated answer ends the client's list.
        if name != self.last_type {
            self.last_type = name;
            self.ask_type(out);
        }
    }

    /// Asks for one variable alone. Asked for all, telnet would give away its user's name.
    pub fn ask_links(&self, out: &mut Vec<u8>) {
        subnegotiate(NEW_ENVIRON, &[&[SEND, USER_VARIABLE], SEND_LINKS].concat(), out);
    }

    pub fn receive_variables(&mut self, message: &[u8]) {
        let [IS | INFO, variables @ ..] = message else { return };
        for variable in variables.split(|&byte| matches!(byte, VARIABLE | USER_VARIABLE)) {
            if let Some(value @ ([] | [VALUE, ..])) = variable.strip_prefix(SEND_LINKS) {
                self.has_links = value == [VALUE, b'1'];
            }
        }
    }

    pub fn ask_charset(&mut self, out: &mut Vec<u8>) {
        self.awaits_charset = true;
        let legacy = self.legacy_encoding.map(|it| format!(";{}", it.name())).unwrap_or_default();
        let names = format!(";UTF-8{legacy};US-ASCII");
        subnegotiate(CHARSET, &[&[REQUEST], names.as_bytes()].concat(), out);
    }

    pub fn receive_charset(&mut self, message: &[u8], out: &mut Vec<u8>) {
        let is = |name: &[u8], names: [&str; 2]| {
            names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
        };
        let (utf8, ascii) = (["UTF-8", "UTF8"], ["US-ASCII", "ASCII"]);
        let legacy = self.legacy_encoding;
        let is_legacy = |name: &[u8]| {
            legacy.is_some() && str::from_utf8(name).ok().and_then(LegacyEncoding::named) == legacy
        };
        let chosen = match message {
            [ACCEPTED, name @ ..] => Some(name),
            [REJECTED, ..] => None,
            // When two requests cross, RFC 2066 lets the server's stand.
            [REQUEST, ..] if self.awaits_charset => return subnegotiate(CHARSET, &[REJECTED], out),
            [REQUEST, list @ ..] => {
                let list = list.strip_prefix(b"[TTABLE]\x01").unwrap_or(list);
                let names = || list.split(|byte| Some(byte) == list.first());
                let find = |wanted| names().find(|name| is(name, wanted));
                let chosen = find(utf8).or(names().find(|it| is_legacy(it))).or(find(ascii));
                match chosen {
                    Some(name) => subnegotiate(CHARSET, &[&[ACCEPTED], name].concat(), out),
                    None => subnegotiate(CHARSET, &[REJECTED], out),
                }
                chosen
            }
            _ => {
                self.awaits_charset = false;
                return;
            }
        };
        self.has_utf8 = Some(chosen.is_some_and(|name| is(name, utf8)));
        self.has_only_ascii = chosen.is_some_and(|name| is(name, ascii));
        self.awaits_charset = false;
    }
}
