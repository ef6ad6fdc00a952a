//! How many rows travel in one slice. All numbers are little-endian.
//!
//! Rows of a fixed size that are all present lie end to end. Any others are *framed*: each has a
//! `u32` length before it, and a missing row is the length `u32::MAX` alone.
//!
//! A query's batch is a `u32` at which to go on ([`END`] after the last batch), a `u32` count,
//! that many entities of 8 bytes, and then the rows of each fetched term in turn.

use mudhost_schema::Entity;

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
