//! How many rows travel in one slice. All numbers are little-endian.
//!
//! Rows of a fixed size that are all present lie end to end. Any others are *framed*: each has a
//! `u32` length before it, and a missing row is the length `u32::MAX` alone.
//!
//! A query's batch is a `u32` at which to go on ([`END`] after the last batch), its entities, and
//! then the rows of each fetched term in turn. The entities are two framed lists of `u32`: the first
//! index and the length of each run of neighbours, and every entity's generation.

use mudhost_schema::Entity;

/// Rows in a batch: enough to make the calls' cost vanish, and few enough to stay in the cache.
pub const BATCH: usize = 1024;
pub const END: u32 = u32::MAX;
const MISSING: u32 = u32::MAX;

/// Frames whatever `write` appends.
#[inline]
pub fn put_framed<T>(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    let start = out.len() + 4;
    out.extend([0; 4]);
    let result = write(out);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
    result
}

#[inline]
pub fn put_missing(out: &mut Vec<u8>) {
    out.extend(MISSING.to_le_bytes());
}

#[inline]
pub fn put_entity(out: &mut Vec<u8>, entity: Entity) {
    out.extend(entity.to_bits().to_le_bytes());
}

#[inline]
pub fn take<'a>(bytes: &mut &'a [u8], length: usize) -> &'a [u8] {
    bytes.split_off(..length).expect("a whole batch")
}

#[inline]
pub fn take_u32(bytes: &mut &[u8]) -> u32 {
    crate::Data::read_fixed(bytes)
}

#[inline]
pub fn take_framed<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    match take_u32(bytes) {
        MISSING => None,
        length => Some(take(bytes, length as usize)),
    }
}

#[inline]
pub fn entities(bytes: &[u8]) -> impl ExactSizeIterator<Item = Entity> {
    bytes.as_chunks().0.iter().map(|bits| Entity::from_bits(u64::from_le_bytes(*bits)))
}

/// The entities of a query's batch.
pub(crate) struct Matches {
    runs: Vec<u8>,
    generations: Vec<u8>,
}

impl Matches {
    pub fn take(bytes: &mut &[u8]) -> Self {
        let [runs, generations] = [(); 2].map(|()| take_framed(bytes).unwrap_or_default().into());
        Self { runs, generations }
    }

    pub fn count(&self) -> usize {
        self.generations.len() / 4
    }

    /// Nothing here can panic, so a visitor that ignores its entity pays nothing for it.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, Entity)) {
        let (generations, mut start) = (self.generations.as_chunks().0, 0);
        for run in self.runs.as_chunks().0.as_chunks::<2>().0 {
            let [first, length] = run.map(u32::from_le_bytes);
            for offset in 0..length {
                let place = start + offset as usize;
                let generation = generations.get(place).copied().map_or(0, u32::from_le_bytes);
                visit(place, Entity::new(first.wrapping_add(offset), generation));
            }
            start += length as usize;
        }
    }
}

/// An entity with its old row and its new.
pub type RowChange<'a> = (Entity, Option<&'a [u8]>, Option<&'a [u8]>);

#[inline]
pub fn put_change(out: &mut Vec<u8>, (entity, old, new): RowChange) {
    put_entity(out, entity);
    for row in [old, new] {
        match row {
            Some(row) => put_framed(out, |out| out.extend_from_slice(row)),
            None => put_missing(out),
        }
    }
}

#[inline]
pub fn changes(mut bytes: &[u8]) -> impl Iterator<Item = RowChange<'_>> {
    std::iter::from_fn(move || {
        let entity = (!bytes.is_empty()).then(|| crate::Data::read_fixed(&mut bytes))?;
        Some((entity, take_framed(&mut bytes), take_framed(&mut bytes)))
    })
}
