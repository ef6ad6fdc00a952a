//! Notes beside the inputs whatever else a replay needs: files, config, and places to start from.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    rc::Rc,
};

use mudhost_deploy::{FolderScan, HistoryWriter, PacksSnapshot};
use mudhost_journal::{Cause, Entry, Journal, RedactedConfig, Turn};
use mudhost_runtime::LoadedRegistry;
use mudhost_world::Savepoint;
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::redaction::redact;

#[derive(Default)]
pub struct Recorder {
    /// The last one recorded.
    config: RedactedConfig,
    /// The journal's stretch at the last anchor; `None` if another is wanted at once.
    pub anchored_in: Option<u64>,
    /// The waiting inputs include a fault, which somebody may be about to ask for.
    pub has_fault: bool,
}

/// All that decides a transaction besides its input and the world.
#[derive(Serialize, Deserialize)]
pub struct EngineSnapshot {
    pub seed: [u8; 32],
    pub config: RedactedConfig,
    pub packs: PacksSnapshot,
    pub faults_in_a_row: BTreeMap<String, u32>,
    pub assets: Option<BTreeSet<String>>,
    pub is_in_outage: bool,
}

impl Engine {
    pub(crate) fn start_recording(&mut self, mut journal: Journal) {
        self.game.determinism.is_wanted = journal.history().is_some();
        self.journal = Some(journal);
        self.note_gap();
        // A new world has changes already, which its replay makes again.
        self.anchor();
    }

    pub(crate) fn note_gap(&mut self) {
        self.entries.push(Entry::Gap);
        self.recorder.anchored_in = None;
    }

    pub(crate) fn anchor_if_due(&mut self) {
        let stretch = self.journal.as_ref().map(|journal| journal.stretch(self.game.clock.unix));
        let is_between_batches =
            self.game.world.savepoint() == Savepoint::START && self.game.outputs.is_empty();
        if is_between_batches && self.recorder.anchored_in != stretch {
            self.anchor();
        }
    }

    fn anchor(&mut self) {
        let Self { journal: Some(journal), game, packs, recorder, .. } = self else { return };
        recorder.anchored_in = Some(journal.stretch(game.clock.unix));
        let Some(mut writer) = journal.history().map(HistoryWriter::new) else { return };
        let config = redact(&self.config, &[&game.registry]);
        let kept = packs.snapshot(game, &mut writer).and_then(|packs| {
            writer.finish(&EngineSnapshot {
                seed: game.seed,
                config: config.clone(),
                packs,
                faults_in_a_row: game.faults_in_a_row.clone().into_iter().collect(),
                assets: game.assets.clone(),
                is_in_outage: self.outage.is_some(),
            })
        });
        match kept {
            Ok(name) => {
                recorder.config = config;
                self.entries.push(Entry::Anchor(game.clock, name));
            }
            Err(error) => warn(&error),
        }
    }

    pub(crate) fn record_scan(&mut self, scan: &FolderScan) {
        let Some(history) = self.journal.as_mut().and_then(Journal::history) else { return };
        let mut writer = HistoryWriter::new(history);
        match writer.scan(scan).and_then(|kept| writer.finish(&kept)) {
            Ok(name) => self.entries.push(Entry::FolderScan(name)),
            Err(error) => {
                warn(&error);
                self.note_gap();
            }
        }
    }

    /// `replaced` is the registry that the turn has swapped out, if any.
    pub(crate) fn record_turn(&mut self, mut turn: Turn, replaced: Option<&Rc<LoadedRegistry>>) {
        // Only afterwards is it known which settings a new build has, and which are secret.
        let has_settings = !self.config.packs.settings.is_empty();
        if replaced.is_some() && has_settings || matches!(turn.cause, Cause::Configure { .. }) {
            let now = &self.game.registry;
            let config = redact(&self.config, &[replaced.unwrap_or(now), now]);
            if config != self.recorder.config {
                self.recorder.config = config.clone();
                turn.config = Some(config);
            }
        }
        self.recorder.has_fault |= !turn.faults.is_empty();
        self.entries.push(Entry::Turn(turn));
        self.entries.extend(replaced.map(|_| Entry::Swapped));
    }
}

fn warn(error: &io::Error) {
    tracing::warn!("some play will not replay, as state/history cannot be written: {error}");
}
