//! Tables: rows by key, for whatever is not part of an entity.

use std::{collections::BTreeMap, ops::Bound};

use crate::{Place, StoreId, World, undo::Undo};

pub(crate) type Table = BTreeMap<Box<[u8]>, Box<[u8]>>;

pub(crate) fn put(table: &mut Table, key: &[u8], row: Option<Box<[u8]>>) -> Option<Box<[u8]>> {
    match row {
        Some(row) => table.insert(key.into(), row),
        None => table.remove(key),
    }
}

impl World {
    pub fn record(&self, table: StoreId, key: &[u8]) -> Option<&[u8]> {
        self.note(|| Place::record(table, key));
        self.table(table).get(key).map(|row| &**row)
    }

    /// The records whose keys start with `prefix`, in key order.
    pub fn records<'w>(
        &'w self,
        table: StoreId,
        prefix: &'w [u8],
    ) -> impl DoubleEndedIterator<Item = (&'w [u8], &'w [u8])> {
        self.note(|| Place::Store(table));
        // The first key past the prefix is the prefix plus one, as a number.
        let kept = prefix.iter().rposition(|&byte| byte != u8::MAX);
        let end = kept.map(|last| [&prefix[..last], &[prefix[last] + 1]].concat());
        let end = end.as_deref().map_or(Bound::Unbounded, Bound::Excluded);
        let range = self.table(table).range::<[u8], _>((Bound::Included(prefix), end));
        range.map(|(key, row)| (&**key, &**row))
    }

    /// The first key that is not before `start`.
    pub fn key_from(&self, table: StoreId, start: &[u8]) -> Option<&[u8]> {
        self.note(|| Place::Store(table));
        let mut rest =
            self.table(table).range::<[u8], _>((Bound::Included(start), Bound::Unbounded));
        rest.next().map(|(key, _)| &**key)
    }

    pub fn put_record(&mut self, table: StoreId, key: &[u8], row: &[u8]) {
        self.write_record(table, key, Some(row));
    }

    /// Says whether there was such a record.
    pub fn remove_record(&mut self, table: StoreId, key: &[u8]) -> bool {
        self.write_record(table, key, None)
    }

    pub fn move_record(&mut self, table: StoreId, from: &[u8], to: &[u8]) {
        if let Some(row) = self.record(table, from).map(<[u8]>::to_vec) {
            self.remove_record(table, from);
            self.put_record(table, to, &row);
        }
    }

    fn write_record(&mut self, id: StoreId, key: &[u8], row: Option<&[u8]>) -> bool {
        let changes = self.record(id, key) != row;
        if changes {
            let old = put(self.table_mut(id), key, row.map(Box::from));
            self.undo.push(Undo::Record(id, key.into(), old));
        }
        changes
    }
}
