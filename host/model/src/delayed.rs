//! Calls that interpreted code has put off, as they are stored. A script that waits is one, whose row
//! ends with all that the script needs to go on.

use mudhost_pack_api::Entity;
use mudhost_schema::{Field, Record, Schema, Value};
use serde::{Deserialize, Serialize};

use crate::Permit;

#[derive(Serialize, Deserialize)]
pub struct DelayedCall {
    /// As in `village:toll`.
    pub callee: String,
    /// Its parameters as they were.
    pub shape: Record,
    pub row: Vec<u8>,
}

impl DelayedCall {
    pub fn arguments(stored: &[u8]) -> Option<Vec<Value>> {
        Some(postcard::from_bytes::<Self>(stored).ok()?.split()?.0)
    }

    /// Its arguments, and the rest of its row, which only a waiting script has.
    pub fn split(&self) -> Option<(Vec<Value>, &[u8])> {
        let (encoding, mut rest) = (self.shape.encoding(), &self.row[..]);
        let values = self.shape.fields.iter().map(|it| encoding.read(&it.schema, &mut rest).ok());
        Some((values.collect::<Option<_>>()?, rest))
    }
}

/// The authority of a builder's call, which is stored after it.
pub fn permit_in(stored: &[u8]) -> Option<Permit> {
    postcard::from_bytes(postcard::take_from_bytes::<DelayedCall>(stored).ok()?.1).ok()
}

pub fn stored(call: &DelayedCall, permit: Option<&Permit>) -> Vec<u8> {
    let row =
        permit.map_or_else(|| postcard::to_stdvec(call), |it| postcard::to_stdvec(&(call, it)));
    row.expect("it is plain data")
}

/// Of those that a script was given, for `@timers` and for the removal of data.
const MAX_NAMED: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Suspended {
    /// The hash of the source that it began with. A pack's is that of its build. `None` if it is to
    /// start again, on whichever source there is then.
    pub source: Option<String>,
    /// The file and line of its wait.
    pub place: String,
    /// Who hears its refusal.
    pub actor: Option<Entity>,
    /// It may hold a private value.
    pub is_private: bool,
    pub state: Vec<u8>,
}

/// What a script's code is given to go on.
#[derive(Serialize, Deserialize)]
pub struct Resumption {
    pub callee: String,
    pub suspended: Suspended,
    pub permit: Option<Permit>,
    pub answer: Option<String>,
}

impl DelayedCall {
    pub fn of_script(callee: &str, named: &[Entity], suspended: &Suspended) -> Self {
        let schema = Schema::List(Schema::Entity.into());
        let fields = vec![Field { name: "named".into(), schema, default: None, rules: vec![] }];
        let row = postcard::to_stdvec(&(&named[..named.len().min(MAX_NAMED)], suspended));
        let shape = Record { name: String::new(), fields };
        Self { callee: callee.into(), shape, row: row.expect("it is plain data") }
    }

    pub fn suspended(&self) -> Option<Suspended> {
        postcard::from_bytes(self.split()?.1).ok()
    }
}

/// A stored call with another callee, if it has `from`.
pub fn redirected(row: &[u8], from: &str, to: &str) -> Option<Vec<u8>> {
    let call = postcard::from_bytes::<DelayedCall>(row).ok().filter(|it| it.callee == from)?;
    Some(stored(&DelayedCall { callee: to.into(), ..call }, permit_in(row).as_ref()))
}

pub fn suspended_in(row: &[u8]) -> Option<Suspended> {
    postcard::from_bytes::<DelayedCall>(row).ok()?.suspended()
}
