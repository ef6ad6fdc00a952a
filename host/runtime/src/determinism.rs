//! What a replay needs of a transaction besides its input: what the host measured during it, and
//! checksums that show which pack was the first to act differently.

use std::collections::VecDeque;

use mudhost_model::{PackChecksum, checksum};
use mudhost_world::Savepoint;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Game, Mark};

/// Past this many in one transaction, a difference is laid on all the packs that ran later.
pub const MAX_PACK_CHECKSUMS: usize = 256;

/// Starts a [`CutOff`] among the measurements. They are rare, so other runs of scripts record nothing.
const CUT_OFF: &[u8] = b"\xff\xff\xff\xff\xffcut off";

/// A run of a script that passed its limit of time or memory.
#[derive(Serialize, Deserialize)]
pub struct CutOff {
    /// Its number in the transaction.
    pub run: u32,
    pub steps: u64,
    pub message: String,
}

#[derive(Default)]
pub struct DeterminismLog {
    pub is_wanted: bool,
    pub is_replay: bool,
    cut_offs: Vec<CutOff>,
    script_runs: u32,
    /// For a replay: what the transaction measured when it first ran.
    recorded: VecDeque<Vec<u8>>,
    pub measured: Vec<Vec<u8>>,
    pub pack_checksums: Vec<PackChecksum>,
    /// For a replay: the key of the callback that acted last in each checksum, past the limit too.
    pub actors: Option<Vec<String>>,
    is_watching: bool,
    step: u32,
    /// Of the open stretch, if it has done anything.
    checksum: Option<crc32fast::Hasher>,
    /// How far the writes and the output have been looked at.
    seen: (Savepoint, usize),
}

impl DeterminismLog {
    /// Gives the next transaction what it measured when it first ran.
    pub fn replay(&mut self, measured: &[Vec<u8>]) {
        let cut_offs =
            measured.iter().filter_map(|it| postcard::from_bytes(it.strip_prefix(CUT_OFF)?).ok());
        (self.is_replay, self.cut_offs) = (true, cut_offs.collect());
        self.recorded = measured.iter().filter(|it| !it.starts_with(CUT_OFF)).cloned().collect();
    }

    /// Returns the run's number, and in a replay how it was cut off.
    pub fn begin_script_run(&mut self) -> (u32, Option<CutOff>) {
        self.script_runs += u32::from(self.is_watching);
        let at = self.cut_offs.iter().position(|it| self.is_watching && it.run == self.script_runs);
        (self.script_runs, at.map(|at| self.cut_offs.remove(at)))
    }

    pub fn note_cut_off(&mut self, cut_off: &CutOff) {
        let record = postcard::to_extend(cut_off, CUT_OFF.to_vec());
        self.measured.extend(record.ok().filter(|_| self.is_watching));
    }

    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.seen = (self.seen.0.min(mark.world), self.seen.1.min(mark.outputs));
    }
}

impl Game {
    /// Lets a measurement into a transaction. It is recorded, and a replay gets it back.
    pub fn measure<T: Serialize + DeserializeOwned>(&mut self, value: T) -> T {
        let recorded = self.determinism.recorded.pop_front();
        self.determinism.measured.extend(postcard::to_stdvec(&value).ok());
        recorded.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or(value)
    }

    /// Views run between transactions, and are none of the log's business.
    pub fn watch_packs(&mut self, is_watching: bool) {
        let determinism = &mut self.determinism;
        determinism.is_watching = is_watching && determinism.is_wanted;
        (determinism.step, determinism.script_runs, determinism.checksum) = (0, 0, None);
    }

    /// A dry run that a replay need not repeat.
    pub fn unwatched_dry_run<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_watching = std::mem::take(&mut self.determinism.is_watching);
        let result = self.dry_run(work);
        self.determinism.is_watching = was_watching;
        result
    }

    /// Notes that the innermost callback, if any, hands control and these bytes to another.
    pub(crate) fn pass_control(&mut self, to: Option<usize>, passed: &[u8]) {
        let determinism = &mut self.determinism;
        if !determinism.is_watching {
            return;
        }
        let (writes, said) =
            std::mem::replace(&mut determinism.seen, (self.world.savepoint(), self.outputs.len()));
        let Some(from) = self.turn.stack.last().and_then(|&id| self.registry.callbacks.get(id))
        else {
            determinism.step += 1;
            return;
        };
        if determinism.pack_checksums.len() < MAX_PACK_CHECKSUMS || determinism.actors.is_some() {
            let mut feed =
                |bytes: &[u8]| determinism.checksum.get_or_insert_default().update(bytes);
            self.world.digest_since(writes, &mut feed);
            if let Some(outputs @ [_, ..]) = self.outputs.get(said..) {
                feed(&checksum(outputs).to_le_bytes());
            }
            if !passed.is_empty() {
                feed(passed);
            }
        }
        if to.and_then(|id| self.registry.callbacks.get(id)).is_some_and(|to| to.pack == from.pack)
        {
            return;
        }
        if let Some(checksum) = determinism.checksum.take() {
            let [low, high, ..] = checksum.finalize().to_le_bytes();
            let pack_checksum = PackChecksum {
                step: determinism.step,
                pack: from.pack as u16,
                checksum: [low, high],
            };
            determinism.pack_checksums.push(pack_checksum);
            determinism.actors.iter_mut().for_each(|actors| actors.push(from.key.clone()));
        }
        determinism.step += 1;
    }
}
