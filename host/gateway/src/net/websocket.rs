//! A WebSocket's frames, as plain data without I/O, so that a handover can come in the middle of one.
//!
//! Tungstenite reads and writes their headers. Its own socket cannot be serialised.

use std::io::Cursor;

use mudhost_session::{MAX_FRAME_BYTES, bytes};
use serde::{Deserialize, Serialize};
use tungstenite::protocol::frame::{
    FrameHeader,
    coding::{CloseCode, Control, Data, OpCode},
};

const MAX_CONTROL_BYTES: u64 = 125;

#[derive(Debug, PartialEq)]
pub enum Incoming {
    Text(String),
    /// A ping, a pong, or a part of a message.
    Nothing,
    /// The client is leaving.
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameError {
    NotText,
    TooLarge,
    NotUtf8,
    Malformed,
}

impl FrameError {
    fn status(self) -> CloseCode {
        match self {
            Self::NotText => CloseCode::Unsupported,
            Self::TooLarge => CloseCode::Size,
            Self::NotUtf8 => CloseCode::Invalid,
            Self::Malformed => CloseCode::Protocol,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Frames {
    /// Read from the socket, and not yet taken as frames.
    #[serde(with = "bytes")]
    unread: Vec<u8>,
    /// A message that is coming in parts.
    parts: Option<Parts>,
    #[serde(with = "bytes")]
    out: Vec<u8>,
    /// How much of `out` has been written.
    sent: usize,
    /// Of pings that come while the socket is blocked, only the last is answered.
    owed_pong: Option<Vec<u8>>,
    has_queued_close: bool,
    /// The status for the frame that was refused.
    #[serde(default)]
    failure: Option<u16>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Parts(#[serde(with = "bytes")] Vec<u8>);

impl Frames {
    pub fn receive(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
    }

    /// Takes the next frame. `None` until it is whole.
    pub fn take_frame(&mut self) -> Result<Option<Incoming>, FrameError> {
        self.parse_frame().inspect_err(|error| self.failure = Some(error.status().into()))
    }

    fn parse_frame(&mut self) -> Result<Option<Incoming>, FrameError> {
        let mut cursor = Cursor::new(&self.unread);
        let header = FrameHeader::parse(&mut cursor).map_err(|_| FrameError::Malformed)?;
        let Some((header, length)) = header else { return Ok(None) };
        let mask = self.check(&header, length)?;
        let start = cursor.position() as usize;
        let Some(masked) = self.unread.get(start..start + length as usize) else { return Ok(None) };
        let payload: Vec<_> = masked.iter().zip(mask.iter().cycle()).map(|(a, b)| a ^ b).collect();
        self.unread.drain(..start + payload.len());
        if self.unread.is_empty() {
            // An idle connection keeps no buffer.
            self.unread = Vec::new();
        }
        match header.opcode {
            OpCode::Data(_) => {
                self.parts.get_or_insert_default().0.extend(payload);
                if let Some(Parts(whole)) = self.parts.take_if(|_| header.is_final) {
                    let text = String::from_utf8(whole).map_err(|_| FrameError::NotUtf8)?;
                    return Ok(Some(Incoming::Text(text)));
                }
            }
            OpCode::Control(Control::Close) => {
                // The reply repeats the client's code.
                let code = payload.first_chunk().map(|it| CloseCode::from(u16::from_be_bytes(*it)));
                let code = code.map(|it| if it.is_allowed() { it } else { CloseCode::Protocol });
                self.queue_close(code.map(u16::from));
                return Ok(Some(Incoming::Close));
            }
            OpCode::Control(Control::Ping) => self.owed_pong = Some(payload),
            OpCode::Control(_) => {}
        }
        Ok(Some(Incoming::Nothing))
    }

    /// Judges a frame before its payload is waited for, and returns its mask.
    fn check(&self, header: &FrameHeader, length: u64) -> Result<[u8; 4], FrameError> {
        let is_in_place = match (header.opcode, &self.parts) {
            (OpCode::Control(_), _) => header.is_final && length <= MAX_CONTROL_BYTES,
            (OpCode::Data(Data::Binary), _) => return Err(FrameError::NotText),
            (OpCode::Data(Data::Text), None) | (OpCode::Data(Data::Continue), Some(_)) => {
                let so_far = self.parts.as_ref().map_or(0, |it| it.0.len());
                if length > MAX_FRAME_BYTES.saturating_sub(so_far) as u64 {
                    return Err(FrameError::TooLarge);
                }
                true
            }
            _ => false,
        };
        let has_extension = header.rsv1 || header.rsv2 || header.rsv3;
        header.mask.filter(|_| is_in_place && !has_extension).ok_or(FrameError::Malformed)
    }

    /// The bytes to write next.
    pub fn unsent(&mut self) -> &[u8] {
        if let Some(payload) = self.owed_pong.take_if(|_| self.out.is_empty()) {
            self.queue(OpCode::Control(Control::Pong), &payload);
        }
        &self.out[self.sent..]
    }

    pub fn mark_sent(&mut self, bytes: usize) {
        self.sent += bytes;
        if self.sent >= self.out.len() {
            (self.out, self.sent) = (Vec::new(), 0);
        }
    }

    pub fn queue_text(&mut self, text: &[u8]) {
        self.queue(OpCode::Data(Data::Text), text);
    }

    pub fn queue_ping(&mut self) {
        self.queue(OpCode::Control(Control::Ping), &[]);
    }

    /// Nothing is sent after it. A refused frame has a more exact status than `status`.
    pub fn queue_close(&mut self, status: Option<u16>) {
        let status = self.failure.or(status).unwrap_or(CloseCode::Normal.into());
        self.queue(OpCode::Control(Control::Close), &status.to_be_bytes());
        self.has_queued_close = true;
    }

    fn queue(&mut self, opcode: OpCode, payload: &[u8]) {
        if !self.has_queued_close {
            let (header, length) = (FrameHeader { opcode, ..<_>::default() }, payload.len() as u64);
            self.out.reserve(header.len(length) + payload.len());
            header.format(length, &mut self.out).expect("a vector takes any bytes");
            self.out.extend(payload);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn frame(head: u8, payload: &[u8]) -> Vec<u8> {
        let mask = [1, 2, 3, 4];
        let masked = payload.iter().zip(mask.iter().cycle()).map(|(a, b)| a ^ b);
        [head, 0x80 | payload.len() as u8].into_iter().chain(mask).chain(masked).collect()
    }

    #[test]
    fn frames_survive_serialising_after_any_byte() {
        let parts = [frame(0x01, b"caf\xc3"), frame(0x89, b"hi"), frame(0x80, b"\xa9")];
        let bytes = [parts.concat(), frame(0x81, b""), frame(0x88, b"\x03\xe8bye")].concat();
        let (mut frames, mut heard, mut written) = (Frames::default(), Vec::new(), Vec::new());
        let mut bytes = bytes.into_iter();
        while bytes.len() > 0 || !frames.unsent().is_empty() {
            frames = serde_json::from_str(&serde_json::to_string(&frames).unwrap()).unwrap();
            frames.receive(bytes.next().as_slice());
            heard.extend(frames.take_frame().unwrap().filter(|it| *it != Incoming::Nothing));
            if let Some(&byte) = frames.unsent().first() {
                written.push(byte);
                frames.mark_sent(1);
            }
        }
        let text = |text: &str| Incoming::Text(text.into());
        assert_eq!(heard, [text("café"), text(""), Incoming::Close]);
        assert_eq!(written, b"\x8a\x02hi\x88\x02\x03\xe8");
    }

    /// The messages that tungstenite's own socket reads, up to the first thing that is not text.
    fn as_tungstenite_reads(bytes: &[u8]) -> Vec<String> {
        let (replies, role) = (Cursor::new(Vec::new()), tungstenite::protocol::Role::Server);
        let mut socket =
            tungstenite::WebSocket::from_partially_read(replies, bytes.into(), role, None);
        let mut texts = Vec::new();
        loop {
            match socket.read() {
                Ok(tungstenite::Message::Text(text)) => texts.push(text.to_string()),
                Ok(tungstenite::Message::Ping(_) | tungstenite::Message::Pong(_)) => {}
                _ => return texts,
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn any_bytes_in_any_pieces_give_the_messages_that_tungstenite_reads(
            written in prop::collection::vec((
                prop::sample::select(&[0x81, 0x81, 0x81, 0x01, 0x01, 0x00, 0x80, 0x80, 0x89, 0x8a, 0x88, 0x82][..]),
                "[aé日]{0,20}",
            ), 0..8),
            damage in prop::option::of((any::<prop::sample::Index>(), any::<u8>())),
            piece in 1..40usize,
        ) {
            let mut bytes: Vec<_> =
                written.iter().flat_map(|(head, text)| frame(*head, text.as_bytes())).collect();
            if let Some((at, byte)) = damage.filter(|_| !bytes.is_empty()) {
                *at.get_mut(&mut bytes) = byte;
            }
            let (mut frames, mut texts) = (Frames::default(), Vec::new());
            'socket: for piece in bytes.chunks(piece) {
                frames.receive(piece);
                loop {
                    match frames.take_frame() {
                        Ok(None) => break,
                        Ok(Some(Incoming::Text(text))) => texts.push(text),
                        Ok(Some(Incoming::Nothing)) => {}
                        Ok(Some(Incoming::Close)) | Err(_) => break 'socket,
                    }
                }
            }
            prop_assert_eq!(texts, as_tungstenite_reads(&bytes));
        }
    }

    #[test]
    fn a_frame_that_breaks_the_rules_is_refused() {
        let huge = [&[0x81, 0xff][..], &[0xff; 12]].concat();
        for (bytes, expected) in [
            (b"\x81\x01x".to_vec(), FrameError::Malformed),
            (frame(0xc1, b"x"), FrameError::Malformed),
            (frame(0x80, b"x"), FrameError::Malformed),
            (frame(0x09, b"x"), FrameError::Malformed),
            (frame(0x83, b"x"), FrameError::Malformed),
            (frame(0x81, b"\xff"), FrameError::NotUtf8),
            ([frame(0x01, b"x"), frame(0x81, b"x")].concat(), FrameError::Malformed),
            (frame(0x82, b"x"), FrameError::NotText),
            (huge, FrameError::TooLarge),
            ([frame(0x01, b""), frame(0x00, &[0; 120]).repeat(600)].concat(), FrameError::TooLarge),
        ] {
            let mut frames = Frames::default();
            frames.receive(&bytes);
            let error = (0..1000).find_map(|_| frames.take_frame().err());
            assert_eq!(error, Some(expected), "{:?}", &bytes[..3]);
        }
    }
}
