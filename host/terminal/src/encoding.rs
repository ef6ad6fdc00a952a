//! The encoding of `net.encoding`, for telnet clients that have no UTF-8.

use encoding_rs::{EncoderResult, Encoding, UTF_8, WINDOWS_1252};
use mudhost_config::encoding_named;
use serde::{Deserialize, Serialize};

/// It starts a telnet command, unless it is doubled.
const IAC: u8 = 0xff;

/// It leaves ASCII as it is, and has no state between two letters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct LegacyEncoding(&'static Encoding);

impl LegacyEncoding {
    /// `None` for UTF-8 and for ASCII too, which need no conversion.
    pub fn named(name: &str) -> Option<Self> {
        let is_ascii = ["ascii", "us-ascii"].iter().any(|it| it.eq_ignore_ascii_case(name));
        encoding_named(name).filter(|&it| it != UTF_8 && !is_ascii).map(Self)
    }

    /// As CHARSET spells it.
    pub fn name(self) -> &'static str {
        if self.is_latin1() { "ISO-8859-1" } else { self.0.name() }
    }

    /// encoding_rs takes Latin-1 for Windows-1252, which has letters where Latin-1 has controls.
    fn is_latin1(self) -> bool {
        self.0 == WINDOWS_1252
    }

    /// Its terminals give two columns to all but ASCII, even to quotation marks.
    pub(crate) fn is_double_width(self) -> bool {
        !self.0.is_single_byte()
    }

    /// Whether the letter can be sent as it is.
    pub(crate) fn has(self, letter: char) -> bool {
        let (mut encoder, mut bytes) = (self.0.new_encoder(), [0; 8]);
        let (result, _, length) = encoder.encode_from_utf8_without_replacement(
            letter.encode_utf8(&mut [0; 4]),
            &mut bytes,
            true,
        );
        match bytes[..length] {
            _ if result != EncoderResult::InputEmpty => false,
            // A terminal may obey these as controls, unless its alphabet needs them, as CP866's does.
            [0x80..=0x9f] => letter.is_alphabetic() && !self.is_latin1(),
            _ => true,
        }
    }

    /// Appends words whose letters it [has](Self::has), with telnet's own byte doubled.
    pub(crate) fn encode(self, words: &str, out: &mut Vec<u8>) {
        for &byte in self.0.encode(words).0.iter() {
            if byte == IAC {
                out.push(IAC);
            }
            out.push(byte);
        }
    }

    /// What the bytes of one letter mean, without any that mean nothing. `None` if more must follow.
    pub(crate) fn decode_letter(self, bytes: &[u8]) -> Option<String> {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let mut letters = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        let _ = decoder.decode_to_string(bytes, &mut letters, false);
        (!letters.is_empty()).then(|| letters.replace(char::REPLACEMENT_CHARACTER, ""))
    }
}

impl From<LegacyEncoding> for String {
    fn from(encoding: LegacyEncoding) -> Self {
        encoding.name().into()
    }
}

impl TryFrom<String> for LegacyEncoding {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("no legacy encoding has that name")
    }
}
