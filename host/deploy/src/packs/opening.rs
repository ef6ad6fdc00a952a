//! Opens builds of either sort. New ones are opened off the world's thread, where a large pack's
//! registration would be felt.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_link::Build;
use mudhost_model::Suspect;
use mudhost_native::{Library, kept_path};
use mudhost_platform::activity::{Activity, Slot};
use mudhost_runtime::PackCode;
use mudhost_script::ScriptPack;

use crate::files::scripts_in;

/// As much as registration has on the main thread of its probe.
const STACK_BYTES: usize = 8 << 20;

/// A library, or a pack's scripts.
#[derive(Clone)]
pub struct OpenBuild {
    pub build: Arc<Build>,
    pub(super) code: Arc<dyn PackCode>,
}

impl OpenBuild {
    /// `path` is a private copy. The error reads on from the name of the original.
    pub fn open(path: &Path, hash: &str) -> Result<Self, String> {
        let Some(sources) = scripts_in(path) else {
            let library = Arc::new(Library::open(path, hash)?);
            return Ok(Self { build: library.build.clone(), code: library });
        };
        let scripts =
            ScriptPack::open(sources, hash).map_err(|it| format!("has a mistake: {it}"))?;
        Ok(Self { build: scripts.build.clone(), code: Arc::new(scripts) })
    }
}

pub struct Unopened {
    suspect: Suspect,
    path: PathBuf,
}

pub struct Opened {
    pub(super) hash: String,
    pub(super) build: Result<OpenBuild, String>,
}

impl Unopened {
    pub(super) fn new(pack: &str, hash: &str, builds: &Path) -> Self {
        Self { suspect: Suspect::registering(pack, hash), path: kept_path(builds, hash) }
    }

    fn open(self, activity: Activity) -> Opened {
        let Self { suspect, path } = self;
        activity.set(Slot::Opening, Some(&suspect.note()));
        activity.introduce(&suspect.pack, &suspect.build);
        let build = OpenBuild::open(&path, &suspect.build);
        activity.set(Slot::Opening, None);
        Opened { hash: suspect.build, build }
    }
}

pub fn open_in_thread(
    builds: Vec<Unopened>,
    activity: Activity,
    deliver: impl FnOnce(Vec<Opened>) + Send + 'static,
) -> std::io::Result<()> {
    let work = move || {
        // No lower than play, since it has a time limit.
        mudhost_platform::lower_priority(0);
        deliver(builds.into_iter().map(|it| it.open(activity)).collect())
    };
    let thread = std::thread::Builder::new().name("opener".into()).stack_size(STACK_BYTES);
    thread.spawn(work).map(drop)
}
