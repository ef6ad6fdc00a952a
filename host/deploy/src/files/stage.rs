//! Turns a file in `packs/` into a private, checked copy in `state/builds/`.

use std::{
    collections::{HashMap, HashSet},
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use mudhost_config::durable;
use mudhost_model::short;
use mudhost_native::{elf, kept_path, probe};
use mudhost_script::Sources;

/// Far above any real pack, debug information included.
const MAX_LIBRARY_BYTES: u64 = 1 << 30;
/// glibc maps a block this large by itself, and so gives it back when it is freed. The part that is
/// never touched costs nothing.
const MAPPED_BYTES: usize = 33 << 20;

pub struct Stage {
    builds: PathBuf,
    /// `None` to load without a probe.
    probe_limit: Option<Duration>,
    /// Whether copies must outlast a power cut.
    pub syncs: bool,
    /// Builds that failed their probe, by hash.
    refused: HashMap<String, String>,
    /// The hash of the scripts that were staged last, by pack.
    scripts: HashMap<String, String>,
}

impl Stage {
    pub fn new(builds: PathBuf, probe_limit: Option<Duration>) -> Self {
        Self { builds, probe_limit, syncs: false, refused: HashMap::new(), scripts: HashMap::new() }
    }

    /// Returns the hash of a good library. The outer error is the machine's and may pass; the
    /// inner one is the file's, and reads on from its name.
    pub fn stage(&mut self, path: &Path) -> io::Result<Result<String, String>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Ok(Err("is not a file".into()));
        }
        if metadata.len() > MAX_LIBRARY_BYTES {
            return Ok(Err(format!("is larger than the limit of {} MiB", MAX_LIBRARY_BYTES >> 20)));
        }
        // Read once, so that what is hashed, checked and copied is the same whatever a writer does.
        let mut bytes = Vec::with_capacity(MAPPED_BYTES.max(metadata.len() as usize));
        fs::File::open(path)?.read_to_end(&mut bytes)?;
        if let Err(reason) = elf::check(&bytes) {
            return Ok(Err(reason));
        }
        self.keep(&bytes, self.probe_limit)
    }

    /// As [`Stage::stage`]. Scripts cannot harm the process that opens them, so they need no probe.
    pub fn stage_scripts(&mut self, sources: &Sources) -> io::Result<Result<String, String>> {
        let bytes = sources.to_bytes();
        let hash = blake3::hash(&bytes).to_hex().to_string();
        // Every scan comes here, and a sync is slow.
        if self.scripts.get(&sources.pack) == Some(&hash) && self.has(&hash) {
            return Ok(Ok(hash));
        }
        self.keep(&bytes, None).inspect(|_| _ = self.scripts.insert(sources.pack.clone(), hash))
    }

    fn keep(
        &mut self,
        bytes: &[u8],
        probe_limit: Option<Duration>,
    ) -> io::Result<Result<String, String>> {
        let hash = blake3::hash(bytes).to_hex().to_string();
        if let Some(reason) = self.refused.get(&hash) {
            return Ok(Err(reason.clone()));
        }
        // A copy gets its name only after a good probe.
        if !self.has(&hash) {
            fs::create_dir_all(&self.builds)?;
            let mut copy = tempfile::NamedTempFile::new_in(&self.builds)?;
            copy.write_all(bytes)?;
            if let Some(limit) = probe_limit
                && let Err(reason) = probe::run(copy.path(), limit)?
            {
                let reason = format!("(build {}) {reason}", short(&hash));
                self.refused.insert(hash, reason.clone());
                return Ok(Err(reason));
            }
            if self.syncs {
                copy.as_file().sync_all()?;
            }
            copy.persist(kept_path(&self.builds, &hash))?;
        }
        // Also for a copy that was there: a world host may have died just after naming it.
        if self.syncs {
            durable::sync(&self.builds)?;
            durable::sync_name(&self.builds)?;
        }
        Ok(Ok(hash))
    }

    pub fn has(&self, hash: &str) -> bool {
        kept_path(&self.builds, hash).exists()
    }

    pub fn forget_refusals(&mut self) {
        self.refused.clear();
    }

    /// Deletes every other copy.
    pub fn keep_only(&self, hashes: &HashSet<String>) {
        for path in
            fs::read_dir(&self.builds).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            if !path
                .file_stem()
                .and_then(|stem| stem.to_str())
                .is_some_and(|stem| hashes.contains(stem))
            {
                let _ = fs::remove_file(path);
            }
        }
    }
}
