//! The thread that scans whenever something may have changed.
//!
//! File events are only hints: cargo, `mv` and `cp` each give different ones, and a folder that
//! is made again loses its watch. So it also scans every second, and decides by content.

use std::{
    collections::{HashMap, HashSet},
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use mudhost_config::Config;
use mudhost_platform as platform;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{
    FolderScan, Offer, RehearsalGate, Scanner, complete_release, read_release, settling::Settling,
};
use crate::releases::Releases;

const RESCAN: Duration = Duration::from_secs(1);

pub enum Request {
    Hint(Option<notify::Event>),
    /// Read and probe everything again, and report even if nothing changed.
    Rescan,
    Configure(Box<Config>),
    /// Offer the pending release with this id to the world. That counts as a scan.
    Deploy(String, Offer),
    /// Having seen this many scans, the world needs only these builds.
    Keep {
        scans_seen: u64,
        hashes: HashSet<String>,
    },
}

/// Starts the thread. `report` is given each scan, and whether it answers a [`Request::Rescan`].
/// `release` is the id of the last one that the world has taken.
pub fn watch(
    scanner: Scanner,
    gate: RehearsalGate,
    release: Option<String>,
    report: impl Fn(FolderScan, bool) + Send + 'static,
) -> std::io::Result<Sender<Request>> {
    let (requests, inbox) = mpsc::channel();
    let hints = requests.clone();
    // Opens are left out, or reading a file would cause the next scan.
    let config = notify::Config::default()
        .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let hint = move |event: notify::Result<_>| _ = hints.send(Request::Hint(event.ok()));
    let events = RecommendedWatcher::new(hint, config).inspect_err(|error| {
        tracing::warn!("new files will take up to a second to notice: {error}")
    });
    let watch = Watch {
        settling: Settling::new(gate.folder.clone()),
        scanner,
        gate,
        events: events.ok(),
        watched: HashMap::new(),
        reported: None,
        scans_sent: 0,
        last_mention: HashMap::new(),
        in_folder: Vec::new(),
        unwritten: release,
        write_error: None,
    };
    std::thread::Builder::new().name("watcher".into()).spawn(move || watch.run(&inbox, report))?;
    Ok(requests)
}

struct Watch {
    scanner: Scanner,
    gate: RehearsalGate,
    events: Option<RecommendedWatcher>,
    /// Each folder's inode and birth, to tell when it has been made again.
    watched: HashMap<PathBuf, (u64, Option<std::time::SystemTime>)>,
    reported: Option<FolderScan>,
    scans_sent: u64,
    /// The latest scan that named each build. The world may yet load one from any that it
    /// has not seen.
    last_mention: HashMap<String, u64>,
    in_folder: Vec<String>,
    settling: Settling,
    /// A release that the world has taken, until the folder is known to have all of it.
    unwritten: Option<String>,
    write_error: Option<String>,
}

impl Watch {
    fn run(mut self, inbox: &Receiver<Request>, report: impl Fn(FolderScan, bool)) {
        platform::lower_priority(5);
        let mut asked = false;
        loop {
            // A half-written folder is never scanned.
            while !self.write_release() {
                if let Some(scan) = self.reported.clone().filter(|_| asked) {
                    self.scans_sent += 1;
                    report(scan, true);
                }
                let Some(rescan) = self.wait(inbox) else { return };
                asked = rescan;
            }
            let began = Instant::now();
            let mut scan = self.scanner.scan(&self.gate.config.game.language);
            self.renew_watches();
            // The world never hears of a build that fails its rehearsal, but its copy must stay.
            let staged =
                scan.packs.values().filter_map(|found| found.library.as_ref()?.as_ref().ok());
            self.in_folder = staged.map(|staged| staged.hash.clone()).collect();
            if asked {
                self.settling.release_all();
            } else if let Some(reported) = &self.reported {
                self.settling.hold_back(&mut scan, reported, began);
            }
            self.gate.filter(&mut scan);
            if asked || self.reported.as_ref() != Some(&scan) {
                self.scans_sent += 1;
                let staged =
                    scan.packs.values().filter_map(|found| found.library.as_ref()?.as_ref().ok());
                self.last_mention
                    .extend(staged.map(|staged| (staged.hash.clone(), self.scans_sent)));
                self.reported = Some(scan.clone());
                report(scan, asked);
            }
            let Some(rescan) = self.wait(inbox) else { return };
            asked = rescan;
        }
    }

    /// Says whether the folder has all of the world's release.
    fn write_release(&mut self) -> bool {
        let Some(id) = &self.unwritten else { return true };
        let error = complete_release(&self.gate.folder, id).err();
        match &error {
            None => self.unwritten = None,
            Some(_) if error == self.write_error => {}
            Some(error) => tracing::error!(
                "release {id} runs, but the folder lacks a part of it, and is not watched until \
                 that is mended: {error}"
            ),
        }
        self.write_error = error;
        self.unwritten.is_none()
    }

    /// `None` if the world host is ending.
    fn deploy(&mut self, id: String, offer: Offer) -> Option<()> {
        self.scans_sent += 1;
        let read = match self.write_error.clone() {
            Some(error) => Err(format!("the last release is not in the folder yet: {error}")),
            None => read_release(&self.gate.folder, &self.gate.config, &id),
        };
        let (scan, _lock) = match read {
            Ok(read) => read,
            Err(error) => return offer(Err(error)).map(drop),
        };
        let releases = Releases::of(&self.gate.folder);
        if !offer(Ok(scan.clone()))? {
            // It is of no more use, and does no harm if it stays.
            let _ = releases.discard();
            return Some(());
        }
        let staged = scan.packs.values().filter_map(|found| found.library.as_ref()?.as_ref().ok());
        self.in_folder = staged.map(|staged| staged.hash.clone()).collect();
        self.gate.admit(&self.in_folder);
        self.reported = Some(scan);
        self.settling.release_all();
        // A failure is tried again, and reported then.
        self.unwritten = releases.complete(Some(&id)).is_err().then_some(id);
        Some(())
    }

    /// Waits until a scan is due, and says whether it was asked for.
    fn wait(&mut self, inbox: &Receiver<Request>) -> Option<bool> {
        let mut deadline =
            self.settling.next_look().into_iter().fold(Instant::now() + RESCAN, Instant::min);
        let mut asked = false;
        loop {
            match inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Request::Hint(event)) => {
                    event.into_iter().for_each(|event| self.settling.note(event));
                    deadline = Instant::now();
                }
                Ok(Request::Configure(config)) => {
                    (self.gate.config, deadline) = (*config, Instant::now());
                    self.gate.forget_refusals();
                }
                Ok(Request::Rescan) => {
                    self.gate.forget_refusals();
                    self.scanner.forget();
                    (asked, deadline) = (true, Instant::now());
                }
                Ok(Request::Deploy(id, offer)) => return self.deploy(id, offer).map(|()| asked),
                Ok(Request::Keep { scans_seen, mut hashes }) => {
                    self.last_mention.retain(|_, scan| *scan >= scans_seen);
                    hashes.extend(self.last_mention.keys().chain(&self.in_folder).cloned());
                    self.scanner.keep_only(&hashes);
                }
                Err(RecvTimeoutError::Timeout) => return Some(asked),
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }

    fn renew_watches(&mut self) {
        let Some(events) = &mut self.events else { return };
        let mut watched = HashMap::new();
        for folder in &self.scanner.folders {
            let Ok(metadata) = folder.metadata() else { continue };
            let identity = (metadata.ino(), metadata.created().ok());
            if self.watched.get(folder) == Some(&identity)
                || events.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                watched.insert(folder.clone(), identity);
            }
        }
        self.watched = watched;
    }
}
