//! Reads a game folder, skipping the files that have not changed since the last time.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, SystemTime},
};

use mudhost_config::{
    Folder, durable,
    misnamed::{self, Misnamed, Part, is_litter},
    text_file,
};
use mudhost_content::folder::{is_data_file, pack_home, walk};
use mudhost_language::files::{self, Found};
use mudhost_model::{Content, DataFile, SourceFile, library_path};
use mudhost_script::Sources;
use mudhost_wire::Locales;

use super::{FolderScan, PackFiles, Staged, scripts, stage::Stage, translator::Translator};

/// File times are coarse: a file that changed this recently may change again and look the same.
const CLOCK_GRAIN: Duration = Duration::from_millis(20);
/// Not worth a thread.
const SMALL_DATA_BYTES: usize = 256 << 10;
const MAX_DATA_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed: Duration,
}

impl Stamp {
    /// `None` where the stamp cannot be trusted.
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let changed =
            Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        let now = SystemTime::UNIX_EPOCH.elapsed().ok()?;
        let stamp = Self { inode: metadata.ino(), size: metadata.len(), changed };
        (now.abs_diff(changed) > CLOCK_GRAIN).then_some(stamp)
    }
}

/// Results by file. One that a scan does not ask for is forgotten after the next.
struct Memo<T> {
    last: HashMap<PathBuf, (Stamp, T)>,
    this: HashMap<PathBuf, (Stamp, T)>,
    /// The files that this scan has had to read.
    fresh: Vec<PathBuf>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { last: HashMap::new(), this: HashMap::new(), fresh: Vec::new() }
    }
}

impl<T: Clone> Memo<T> {
    fn turn_over(&mut self) {
        self.last = std::mem::take(&mut self.this);
        self.fresh.clear();
    }

    /// An error is not remembered.
    fn get<E>(&mut self, path: &Path, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let stamp = Stamp::of(path);
        let value = match self.last.remove(path) {
            Some((known, value)) if Some(known) == stamp => value,
            _ => read().inspect(|_| self.fresh.push(path.into()))?,
        };
        self.this.extend(stamp.map(|stamp| (path.into(), (stamp, value.clone()))));
        Ok(value)
    }
}

pub struct Scanner {
    folder: Folder,
    stage: Stage,
    libraries: Memo<Result<String, String>>,
    data: Memo<Arc<DataFile>>,
    assets: Memo<()>,
    /// Message files and scripts.
    texts: Memo<String>,
    translator: Translator,
    /// Each pack's data, which is kept for its index.
    contents: HashMap<String, Arc<Content>>,
    is_before_play: bool,
    /// The folders that the last scan read.
    pub(super) folders: Vec<PathBuf>,
}

impl Scanner {
    /// With a time limit, each new library is first tried by this binary's `probe` subcommand.
    pub fn new(folder: Folder, builds: PathBuf, probe_limit: Option<Duration>) -> Self {
        let stage = Stage::new(builds, probe_limit);
        Self {
            folder,
            stage,
            libraries: Memo::default(),
            data: Memo::default(),
            assets: Memo::default(),
            texts: Memo::default(),
            translator: Translator::default(),
            contents: HashMap::new(),
            is_before_play: false,
            folders: vec![],
        }
    }

    /// Puts files on the disk before a scan tells of them. Otherwise a power cut could keep the
    /// world that a file has changed and lose the file, and the next start would undo the change.
    pub fn syncing(mut self) -> Self {
        self.stage.syncs = true;
        self
    }

    /// The next scan does not wait until its data is parsed. Data that has not changed is not
    /// needed, and for the rest the world's thread can wait while nobody plays.
    pub fn before_play(&mut self) {
        self.is_before_play = true;
    }

    /// Makes the next scan read and probe everything again.
    pub fn forget(&mut self) {
        (self.libraries, self.data, self.assets, self.texts) = Default::default();
        self.stage.forget_refusals();
    }

    pub(super) fn keep_only(&self, hashes: &HashSet<String>) {
        self.stage.keep_only(hashes);
    }

    pub fn scan(&mut self, language: &str) -> FolderScan {
        self.libraries.turn_over();
        self.libraries
            .last
            .retain(|_, (_, hash)| hash.as_ref().map_or(true, |hash| self.stage.has(hash)));
        self.data.turn_over();
        self.assets.turn_over();
        self.texts.turn_over();
        self.folders = vec![self.folder.packs(), self.folder.manifests()];
        let mut packs = BTreeMap::<String, PackFiles>::new();
        let mut misnamed = misnamed::in_packs(&self.folder);
        misnamed.retain(|file| !file.is_spare);
        let libraries = named_files(&self.folder.packs(), "lib", ".so", &misnamed);
        packs.extend(libraries.keys().map(|name| (name.clone(), PackFiles::default())));
        for (name, paths) in named_files(&self.folder.manifests(), "", ".toml", &misnamed) {
            packs.entry(name).or_default().manifest =
                Some(self.only(&paths).and_then(|path| self.source(path)));
        }
        // Scripts that lack a manifest are a pack too, whose trouble says so.
        for name in scripts::packs_in(&self.folder) {
            packs.entry(name).or_default();
        }
        let (mut data_errors, mut script_errors) = (Vec::new(), Vec::new());
        for file in &misnamed {
            let error = file.to_string();
            match &file.part {
                Part::Manifest(name) => {
                    packs.entry(name.clone()).or_default().manifest = Some(Err(error))
                }
                Part::Library(name) => {
                    packs.entry(name.clone()).or_default().library = Some(Err(error))
                }
                Part::Data(name) => data_errors.push((name, error)),
                Part::Scripts(name) => script_errors.push((name, error)),
                Part::Game => {}
            }
        }
        let Found { locales, folders, .. } = self.find_locales(language, packs.keys());
        self.folders.extend(folders);
        self.translator.set_locales(locales);
        // First, so that the data is parsed while the libraries are tried.
        packs.iter_mut().for_each(|(name, found)| self.read_home(name, found));
        for (name, found) in &mut packs {
            if let Some(paths) = libraries.get(name) {
                let staged = self.only(paths).and_then(|path| self.library(path));
                found.library.get_or_insert(staged);
            }
            self.read_scripts(name, found);
        }
        for (name, error) in script_errors {
            packs.entry(name.clone()).or_default().library = Some(Err(error));
        }
        for (name, error) in data_errors {
            let Some(found) = packs.get_mut(name) else { continue };
            let mut files = found.content.files.clone();
            files.push(Arc::new(DataFile::unreadable(error)));
            found.content = Arc::new(Content::new(files));
        }
        self.contents.retain(|name, _| packs.contains_key(name));
        if self.stage.syncs {
            self.sync_fresh_files();
        }
        if !std::mem::take(&mut self.is_before_play) {
            self.contents.values().for_each(|content| content.build_index());
        }
        FolderScan { packs, locales: Some(self.translator.locales.clone()) }
    }

    /// The message files of some packs, and the owner's.
    pub fn find_locales<'n>(
        &mut self,
        language: &str,
        packs: impl Iterator<Item = &'n String>,
    ) -> Found {
        let packs: Vec<_> =
            packs.map(|name| (name.as_str(), pack_home(&self.folder, name))).collect();
        files::find(&self.folder, language, &packs, |path| {
            self.texts.get(path, || text_file::read(path))
        })
    }

    /// Has [`Scanner::read_home`] fill data in from these, until the next scan.
    pub fn with_locales(mut self, locales: Locales) -> Self {
        self.translator.set_locales(locales);
        self
    }

    /// They are the owner's files, and one that cannot be synced is still good to play with.
    fn sync_fresh_files(&self) {
        let fresh = [&self.libraries.fresh, &self.data.fresh, &self.texts.fresh];
        let files = fresh.into_iter().flatten().filter(|it| it.is_file());
        let with_folders = files.flat_map(|file| file.ancestors());
        let paths: HashSet<_> =
            with_folders.filter(|it| it.starts_with(self.folder.root())).collect();
        paths.into_iter().for_each(|path| _ = durable::sync(path));
    }

    /// Fills in what a pack's own folder holds.
    pub fn read_home(&mut self, name: &str, found: &mut PackFiles) {
        let Some(home) = pack_home(&self.folder, name) else { return };
        found.has_crate = home.join("Cargo.toml").exists();
        let files = self.data_files(&home.join("data")).into_iter();
        let mut files: Vec<_> = files.map(|file| self.translator.translate(name, file)).collect();
        for asset in self.check_assets(name, &home.join("assets")) {
            match asset {
                Ok(path) => found.assets.push(path),
                Err(error) => files.push(Arc::new(DataFile::unreadable(error))),
            }
        }
        let (content, known) = (Content::new(files), self.contents.entry(name.into()).or_default());
        if **known != content {
            *known = Arc::new(content);
            index_meanwhile(known.clone());
        }
        found.content = known.clone();
        self.folders.push(home);
    }

    fn only<'a>(&self, paths: &'a [PathBuf]) -> Result<&'a Path, String> {
        let shown: Vec<_> = paths.iter().map(|path| self.folder.show(path)).collect();
        match paths {
            [path] => Ok(path),
            _ => Err(format!("{} have a duplicate name; keep one", shown.join(" and "))),
        }
    }

    pub fn library(&mut self, path: &Path) -> Result<Staged, String> {
        let shown = self.folder.show(path);
        match self.libraries.get(path, || self.stage.stage(path)) {
            Ok(Ok(hash)) => Ok(Staged { path: shown, hash }),
            Ok(Err(reason)) => Err(format!("{shown} {reason}")),
            Err(error) => Err(format!("{shown} cannot be copied and tried: {}", error.kind())),
        }
    }

    fn read_scripts(&mut self, name: &str, found: &mut PackFiles) {
        let root = pack_home(&self.folder, name).map(|home| home.join("scripts"));
        let Some(scripts) = root.and_then(|root| self.scripts(name, &root)) else { return };
        let rival = match found.has_crate {
            true => Some(format!("packs/{name}/Cargo.toml")),
            false => found.library.as_ref().map(|_| library_path(name)),
        };
        found.library = Some(rival.map_or(scripts, |rival| {
            Err(format!(
                "it has both {rival} and packs/{name}/scripts; keep one, or move the scripts to a \
                 pack of their own"
            ))
        }));
    }

    /// `None` if there are none in the folder.
    pub fn scripts(&mut self, pack: &str, root: &Path) -> Option<Result<Staged, String>> {
        let read_file = |path: &Path| self.texts.get(path, || text_file::read(path));
        let sources =
            scripts::read((&self.folder, root), pack, &mut self.folders, read_file).transpose()?;
        Some(sources.and_then(|sources| self.stage_scripts(&sources)))
    }

    pub fn stage_scripts(&mut self, sources: &Sources) -> Result<Staged, String> {
        let pack = &sources.pack;
        match self.stage.stage_scripts(sources) {
            Ok(staged) => staged.map(|hash| Staged::of_scripts(pack, hash)),
            Err(error) => Err(format!("packs/{pack}/scripts cannot be copied: {}", error.kind())),
        }
    }

    fn source(&self, path: &Path) -> Result<SourceFile, String> {
        read_source(&self.folder, path)
    }

    fn check_assets(&mut self, pack: &str, root: &Path) -> Vec<Result<String, String>> {
        let mut assets = Vec::new();
        let walk = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_litter(entry.path())).flatten() {
            if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink()) {
                self.folders.push(entry.into_path());
                continue;
            }
            let (file, packs) = (entry.path(), self.folder.packs());
            let path = file.strip_prefix(root).unwrap_or(file).to_string_lossy().into_owned();
            let checked =
                self.assets.get(file, || mudhost_assets::read(&packs, pack, &path).map(drop));
            let blame = |reason| format!("{} {reason}", self.folder.show(file));
            assets.push(checked.map(|()| path).map_err(blame));
        }
        assets
    }

    fn data_files(&mut self, root: &Path) -> Vec<Arc<DataFile>> {
        let mut files = Vec::new();
        for entry in walk(root) {
            let file = match entry {
                Ok(entry) if entry.depth() > MAX_DATA_DEPTH => {
                    let shown = self.folder.show(entry.path());
                    Err(format!("{shown} is more than {MAX_DATA_DEPTH} folders deep"))
                }
                Ok(entry) if entry.file_type().is_dir() => {
                    self.folders.push(entry.into_path());
                    continue;
                }
                Ok(entry) if is_data_file(entry.path()) => self.data.get(entry.path(), || {
                    read_source(&self.folder, entry.path())
                        .map(|source| Arc::new(DataFile::new(Ok(source))))
                }),
                Err(error) if error.depth() > 0 => {
                    let shown = self.folder.show(error.path().unwrap_or(root));
                    let cause = error
                        .io_error()
                        .map_or("it is a loop of links".into(), ToString::to_string);
                    Err(format!("{shown} cannot be read: {cause}"))
                }
                _ => continue,
            };
            files.push(file.unwrap_or_else(|error| Arc::new(DataFile::unreadable(error))));
        }
        files
    }
}

/// If no thread can be started, whoever needs the index makes it.
fn index_meanwhile(content: Arc<Content>) {
    if content.bytes() > SMALL_DATA_BYTES {
        let thread = thread::Builder::new().name("parser".into()).stack_size(8 << 20);
        let _ = thread.spawn(move || content.build_index());
    }
}

pub fn read_source(folder: &Folder, path: &Path) -> Result<SourceFile, String> {
    let shown = folder.show(path);
    let text = text_file::read(path).map_err(|reason| format!("{shown} {reason}"))?;
    Ok(SourceFile { path: shown, text })
}

/// The files of a folder that have a pack's name between `prefix` and `suffix`, by that name.
fn named_files(
    folder: &Path,
    prefix: &str,
    suffix: &str,
    misnamed: &[Misnamed],
) -> BTreeMap<String, Vec<PathBuf>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    paths.sort();
    let mut files = BTreeMap::<_, Vec<_>>::new();
    paths.retain(|path| !is_litter(path) && misnamed.iter().all(|file| file.path != *path));
    for path in paths {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) =
            file_name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix))
        {
            files.entry(name.replace('_', "-")).or_default().push(path.clone());
        }
    }
    files
}
