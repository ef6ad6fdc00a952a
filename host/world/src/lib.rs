//! The transactional store: entities, columns, relations and tables, all of plain bytes.
//!
//! Every change goes into an undo log. [`World::savepoint`] and [`World::roll_back`] mark and
//! unwind it, [`World::changes`] reads the write set from it, and [`World::commit`] forgets it.
//!
//! Every order, of allocation and of iteration, follows from the contents alone and never from
//! how they came about. A rollback or a restart therefore restores order with no extra work.

mod changes;
mod column;
mod differences;
mod entities;
mod naming;
mod page;
mod query;
mod reads;
mod relation;
mod results;
mod rows;
mod spare_pages;
mod store;
mod table;
mod undo;

pub use changes::{Changes, Mismatch};
pub use differences::{Difference, Differences, Footprint};
pub use mudhost_schema::Entity;
pub use query::{Filter, PageView, Selection};
pub use reads::{Place, Reads};
pub use relation::{LinkError, LinkRules, OnTargetDestroyed};
pub use results::{OpenResult, Results};
pub use store::{Layout, RowKey, StoreId, World};
pub use undo::Savepoint;
