//! Opens new builds off the world's thread, where a large pack's registration would be felt.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_model::Suspect;
use mudhost_platform::activity::{Activity, Slot};

use super::{Library, kept_path};

/// As much as registration has on the main thread of its probe.
const STACK_BYTES: usize = 8 << 20;

pub struct Unopened {
    suspect: Suspect,
    path: PathBuf,
}

pub struct Opened {
    pub hash: String,
    pub library: Result<Arc<Library>, String>,
}

impl Unopened {
    pub fn new(pack: &str, hash: &str, builds: &Path) -> Self {
        Self { suspect: Suspect::registering(pack, hash), path: kept_path(builds, hash) }
    }

    fn open(self, activity: Activity) -> Opened {
        let Self { suspect, path } = self;
        activity.set(Slot::Opening, Some(&suspect.note()));
        activity.introduce(&suspect.pack, &suspect.build);
        let library = Library::open(&path, &suspect.build).map(Arc::new);
        activity.set(Slot::Opening, None);
        Opened { hash: suspect.build, library }
    }
}

pub fn open_in_thread(
    builds: Vec<Unopened>,
    activity: Activity,
    deliver: impl FnOnce(Vec<Opened>) + Send + 'static,
) -> std::io::Result<()> {
    let work = move || deliver(builds.into_iter().map(|it| it.open(activity)).collect());
    let thread = std::thread::Builder::new().name("opener".into()).stack_size(STACK_BYTES);
    thread.spawn(work).map(drop)
}
