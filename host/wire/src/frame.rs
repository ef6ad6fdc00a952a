//! Framing: a little-endian `u32` length, then that many bytes of postcard.

use std::io;

use serde::{Serialize, de::DeserializeOwned};

/// Raised whenever a message changes shape.
pub const PROTOCOL: u32 = 2;
pub const GREETING_LEN: usize = 12;
/// Far above the output of any batch, which the engine bounds.
pub const MAX_FRAME: usize = 256 << 20;

const MAGIC: &[u8; 8] = b"mudhost\0";

/// The first bytes that a world host writes. Their form never changes.
pub fn greeting() -> [u8; GREETING_LEN] {
    let mut bytes = [0; GREETING_LEN];
    bytes[..8].copy_from_slice(MAGIC);
    bytes[8..].copy_from_slice(&PROTOCOL.to_le_bytes());
    bytes
}

/// Says why the sender of a greeting cannot be this gateway's world host.
pub fn check_greeting(bytes: &[u8; GREETING_LEN]) -> Result<(), String> {
    if !bytes.starts_with(MAGIC) {
        return Err("it did not answer as a mudhost world host".into());
    }
    match u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]) {
        PROTOCOL => Ok(()),
        other => Err(format!(
            "it speaks protocol {other} and the running gateway speaks {PROTOCOL}; \
             stop the game and start it again to upgrade"
        )),
    }
}

/// Appends one frame to `out`.
pub fn encode(message: &impl Serialize, out: &mut Vec<u8>) {
    let start = out.len();
    out.extend([0; 4]);
    *out = postcard::to_extend(message, std::mem::take(out)).expect("messages are plain data");
    let length = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

/// Reads the first frame of `bytes` and says how many it took; `None` until it is whole.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<Option<(T, usize)>> {
    let Some((length, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let length = u32::from_le_bytes(*length) as usize;
    if length > MAX_FRAME {
        return Err(io::Error::other(format!("a frame of {length} bytes is over the limit")));
    }
    let Some(body) = rest.get(..length) else { return Ok(None) };
    let message = postcard::from_bytes(body).map_err(io::Error::other)?;
    Ok(Some((message, length + 4)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_read_only_once_it_is_whole() {
        let mut bytes = Vec::new();
        encode(&"hello", &mut bytes);
        let whole = bytes.len();
        encode(&"next", &mut bytes);
        for cut in 0..whole {
            assert_eq!(decode::<String>(&bytes[..cut]).unwrap(), None);
        }
        assert_eq!(decode::<String>(&bytes).unwrap(), Some(("hello".into(), whole)));
    }

    #[test]
    fn an_oversized_frame_is_refused_from_its_length() {
        assert!(decode::<String>(&u32::MAX.to_le_bytes()).is_err());
    }

    #[test]
    fn a_greeting_names_a_protocol_mismatch() {
        let mut bytes = greeting();
        assert_eq!(check_greeting(&bytes), Ok(()));
        bytes[8] = 99;
        assert!(check_greeting(&bytes).unwrap_err().contains("protocol 99"));
        assert!(check_greeting(b"hello, world").is_err());
    }
}
