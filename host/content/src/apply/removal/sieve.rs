//! Rules out rows that cannot name any of some entities, far sooner than decoding them would.

use mudhost_pack_api::Entity;

const HASH_BITS: u32 = 18;

/// It knows how each entity's handle starts, in both encodings.
pub(super) struct Sieve {
    /// A bit for the hash of the first three bytes, or of both where there are only two.
    postcard: Vec<u64>,
    fixed: Vec<u64>,
    /// Whether any handle is that short.
    has_short: bool,
}

fn place(start: u32) -> (usize, u64) {
    let hash = start.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}

/// The last few bytes as a number, with one more.
fn shifted(last: u32, byte: u8) -> u32 {
    (last << 8 | u32::from(byte)) & 0xff_ffff
}

impl Sieve {
    pub fn new(entities: impl Iterator<Item = Entity>) -> Self {
        let empty = || vec![0; (1 << HASH_BITS) / 64];
        let mut sieve = Self { postcard: empty(), fixed: empty(), has_short: false };
        let add = |bits: &mut [u64], bytes: &[u8]| {
            let (word, bit) = place(bytes.iter().take(3).copied().fold(0, shifted));
            bits[word] |= bit;
        };
        for entity in entities {
            let bytes = postcard::to_stdvec(&entity).expect("it is plain data");
            sieve.has_short |= bytes.len() < 3;
            add(&mut sieve.postcard, &bytes);
            add(&mut sieve.fixed, &entity.to_bits().to_le_bytes());
        }
        sieve
    }

    /// `is_fixed` says how the row is encoded.
    pub fn may_name_one(&self, row: &[u8], is_fixed: bool) -> bool {
        let (bits, mut last) = (if is_fixed { &self.fixed } else { &self.postcard }, 0);
        let has = |start| {
            let (word, bit) = place(start);
            bits[word] & bit != 0
        };
        row.iter().any(|&byte| {
            last = shifted(last, byte);
            has(last) || self.has_short && has(last & 0xffff)
        })
    }
}
