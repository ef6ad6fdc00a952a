//! MCCP2: one zlib stream for each connection, out of one compressor for them all.
//!
//! A compressor holds hundreds of KiB. Each write ends in a flush anyway, so a connection keeps only
//! its last output, and lends that to the shared compressor as a dictionary.

use std::cell::RefCell;

use adler2::Adler32;
use flate2::{Compress, Compression, FlushCompress};
use serde::{Deserialize, Serialize};

const HISTORY_BYTES: usize = 4096;
/// Deflate with a window of 32 KiB, at the default level.
const HEADER: [u8; 2] = [0x78, 0x9c];
const EMPTY_FINAL_BLOCK: [u8; 2] = [0x03, 0x00];

thread_local! {
    static DEFLATE: RefCell<Compress> = RefCell::new(Compress::new(Compression::new(4), false));
}

#[derive(Serialize, Deserialize)]
pub struct Compressor {
    #[serde(with = "crate::bytes")]
    history: Vec<u8>,
    /// Adler-32, of all that the stream has held.
    checksum: u32,
}

impl Compressor {
    pub fn start(out: &mut Vec<u8>) -> Self {
        out.extend(HEADER);
        Self { history: Vec::new(), checksum: Adler32::new().checksum() }
    }

    /// The client can read all of `bytes` from what this appends.
    pub fn write(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        if bytes.is_empty() {
            return;
        }
        DEFLATE.with_borrow_mut(|deflate| {
            deflate.reset();
            // Without its dictionary the output is longer, and as correct.
            let _ = deflate.set_dictionary(&self.history);
            // More than deflate's worst case, so that one call finishes.
            out.reserve(bytes.len() + bytes.len() / 4 + 64);
            let _ = deflate.compress_vec(bytes, out, FlushCompress::Sync);
        });
        let mut checksum = Adler32::from_checksum(self.checksum);
        checksum.write_slice(bytes);
        self.checksum = checksum.checksum();
        let newest = &bytes[bytes.len().saturating_sub(HISTORY_BYTES)..];
        self.history.drain(..(self.history.len() + newest.len()).saturating_sub(HISTORY_BYTES));
        self.history.extend(newest);
    }

    pub fn finish(self, out: &mut Vec<u8>) {
        out.extend(EMPTY_FINAL_BLOCK);
        out.extend(self.checksum.to_be_bytes());
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::ZlibDecoder;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_was_just_sent_costs_little_to_send_again() {
        let room: String = (0..200).map(|number| format!("{} ", number * 7919)).collect();
        let mut stream = Compressor::start(&mut Vec::new());
        let sizes = [(); 2].map(|()| {
            let mut out = Vec::new();
            stream.write(room.as_bytes(), &mut out);
            out.len()
        });
        assert!(sizes[1] * 10 < sizes[0], "{sizes:?}");
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 32, ..crate::seeded() })]

        #[test]
        fn streams_that_share_the_compressor_stay_apart_and_whole(
            writes in prop::collection::vec(
                (0..2usize, prop_oneof![
                    "(abc|de| ){0,1500}".prop_map(String::into_bytes),
                    prop::collection::vec(any::<u8>(), 0..6000),
                ]),
                0..10,
            ),
        ) {
            let mut ends = [(); 2].map(|()| {
                let mut out = Vec::new();
                (Compressor::start(&mut out), out, ZlibDecoder::new(Vec::new()))
            });
            for (which, bytes) in writes {
                let (stream, out, client) = &mut ends[which];
                stream.write(&bytes, out);
                client.write_all(&std::mem::take(out)).unwrap();
                client.flush().unwrap();
                prop_assert_eq!(std::mem::take(client.get_mut()), bytes);
            }
            for (stream, mut out, mut client) in ends {
                stream.finish(&mut out);
                // Checks the checksum, and takes nothing after the stream's end.
                client.write_all(&out).unwrap();
                prop_assert_eq!(client.write(b"x").unwrap(), 0);
            }
        }
    }
}
