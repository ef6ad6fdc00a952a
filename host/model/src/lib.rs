//! Plain data that several layers of the world host share. Nothing here touches a world or a file.

pub mod data;
pub mod delayed;
mod faults;
mod manifest;
mod node;
pub mod nodes;
mod parallel;
mod rank;
mod records;
mod source;
pub mod spelling;
mod trace;
pub mod type_names;
mod values;

pub use data::{Content, DATA_VERSION, DataFile, Declared, PRIVATE_KEY, WrittenTree, check_name};
pub use faults::{
    CrashContext, Fault, NOTE_WORDS, Note, OWN_THREAD, PRIVATE, REGISTERING, Suspect, names_a_step,
    node_place, script_place,
};
pub use manifest::{Dependency, Manifest, check_pack_name, is_pack_name};
pub use node::{Node, Toml, parse};
pub use parallel::map_in_parallel;
pub use rank::{Grants, Permit, Rank, grant_of, zone_name};
pub use records::{Author, Clock, JobResult, PackChecksum, checksum, utc};
pub use source::{SourceFile, library_path, short};
pub use trace::{Ending, Step, Trace, Traced};
pub use values::{KeyUse, Reader, is_same_variant, variant_named};
