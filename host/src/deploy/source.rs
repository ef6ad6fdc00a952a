//! Makes a release of another game folder, or of a commit.

use std::{collections::BTreeSet, env, fs, path::Path, time::SystemTime};

use mudhost_config::{Folder, misnamed};
use mudhost_deploy::releases::{EarlierRelease, GitHead, Listing, Release, Releases};

use super::{
    Proposal,
    git::Repository,
    listing::{self, crates_in, find, pack_of},
    local_changes, new_id, undo,
};
use crate::{Result, build::cargo, files::cannot, stock};

/// How many times `--undo` can go back.
const EARLIER_KEPT: usize = 5;

struct Source {
    folder: Folder,
    /// In words.
    name: String,
    /// For a git ref: the live game's repository, and the commit.
    commit: Option<(Repository, String)>,
}

pub fn propose(live: &Folder, releases: &Releases, typed: &str) -> Result<Proposal> {
    let (source, current, mut notes) = (Source::find(live, typed)?, releases.current()?, vec![]);
    let (crates, live_crates) = (crates_in(&source.folder), crates_in(live));
    // Sources here that stayed behind would undo the release at the next `mudhost build`.
    let has_sources = source.commit.is_none() && !crates.is_empty() && !live_crates.is_empty();
    let (mut paths, mut head) = (listing::paths(&source.folder, has_sources)?, None);
    let mut live_paths = BTreeSet::new();
    if let Some((repository, commit)) = &source.commit {
        paths.extend(repository.tracked(commit)?);
        head = repository.head();
        let tracked = head.iter().filter_map(|head| repository.tracked(&head.commit).ok());
        live_paths.extend(tracked.flatten());
        live_paths.extend(current.iter().flat_map(|it| it.files.keys().cloned()));
    } else if crates.is_empty() && !live_crates.is_empty() {
        notes.push("the release has no sources, so `mudhost build` here would undo it".into());
    }
    // Before the build, which may change `Cargo.lock`.
    let mut files = listing::read(&source.folder, releases, paths)?;
    let built = source.build(releases, &crates, &mut files, &mut notes)?;

    live_paths.extend(listing::paths(live, has_sources)?);
    live_paths.extend(files.keys().cloned().chain(releases.exported()));
    let replaced = listing::read(live, releases, live_paths)?;
    if source.commit.is_some() {
        keep_bundled_libraries(&mut files, &replaced, &(&crates | &live_crates));
    } else {
        source.drop_leftovers(&mut files, &replaced, (&crates, &built), &mut notes);
    }
    if !files.keys().any(|path| pack_of(path).is_some()) {
        return Err(format!("{} has no packs; is it a game?", source.name).into());
    }
    let read_config = |folder: &Folder| fs::read(folder.root().join("mudhost.toml")).ok();
    if read_config(&source.folder).is_some_and(|it| Some(it) != read_config(live)) {
        notes.push("mudhost.toml differs, and the one here stays".into());
    }

    let mut earlier = current.as_ref().map(|it| it.earlier.clone()).unwrap_or_default();
    let before = EarlierRelease {
        source: current.as_ref().map_or("the first files".into(), |it| it.source.clone()),
        files: undo::as_it_runs(live, releases, &replaced)?,
        has_sources,
        lacks: files.keys().filter(|path| !replaced.contains_key(*path)).cloned().collect(),
        head,
    };
    // The files of a game that has never run, such as a fresh clone's, were no release.
    earlier.extend((current.is_some() || live.founded().exists()).then_some(before));
    earlier.drain(..earlier.len().saturating_sub(EARLIER_KEPT));
    let release = Release { id: new_id(), source: source.name, files, replaced, earlier };

    let own_repository = Repository::at(source.folder.root()).map(|it| (it, "HEAD".to_string()));
    let history = source.commit.as_ref().or(own_repository.as_ref());
    let mut conflicts = Vec::from_iter(local_changes::exports(live, releases, &release, history)?);
    if let Some((repository, commit)) = &source.commit {
        conflicts.extend(local_changes::uncommitted(live, releases, &release, repository, commit)?);
    }
    notes.extend(local_changes::note(releases, &release)?);
    let head = source.commit.map(|(_, commit)| GitHead { commit, branch: None });
    Ok(Proposal { release, head, conflicts, notes })
}

impl Source {
    fn find(live: &Folder, typed: &str) -> Result<Self> {
        let folder = Folder::new(Path::new(typed).canonicalize().unwrap_or_else(|_| typed.into()));
        let source = if folder.root() == live.root() {
            return Err("that is this game's own folder; name another, or a git ref".into());
        } else if folder.packs().is_dir() || folder.manifests().is_dir() {
            Self { name: folder.root().display().to_string(), folder, commit: None }
        } else {
            let is_no_folder = match folder.root().exists() {
                true => format!("{typed} has no packs/ or manifests/"),
                false => format!("there is no folder {typed}"),
            };
            let repository = Repository::open(live.root())
                .map_err(|error| format!("{is_no_folder}, and it cannot be a git ref ({error})"))?;
            let commit = repository.commit_of(typed).ok_or_else(|| {
                format!("{is_no_folder}, and git has no such ref; does it need a `git fetch`?")
            })?;
            let (folder, name) =
                (repository.check_out(live, &commit)?, format!("{typed} ({commit:.8})"));
            Self { folder, name, commit: Some((repository, commit)) }
        };
        // Such a file would be left out, and what it defines taken for removed.
        let folders = misnamed::in_root(&source.folder).into_iter().filter(|it| it.path.is_dir());
        match folders.chain(misnamed::in_packs(&source.folder)).find(|it| !it.is_spare) {
            Some(file) => Err(format!("in {}, {file}", source.name).into()),
            None => Ok(source),
        }
    }

    /// Puts the crates' libraries among `files`, and returns where cargo has left them. The
    /// source's own `packs/` stays as it is.
    fn build(
        &self,
        releases: &Releases,
        crates: &BTreeSet<String>,
        files: &mut Listing,
        notes: &mut Vec<String>,
    ) -> Result<Vec<cargo::Library>> {
        if crates.is_empty() {
            return Ok(vec![]);
        }
        if crates.iter().all(|it| find(files, "packs/", it).is_some()) && !cargo::is_installed() {
            notes.push("cargo is missing, so the libraries are deployed as they were built".into());
            return Ok(vec![]);
        }
        stock::supply(self.folder.root())?;
        // Cargo goes by files' times, and another copy of the game may have built there since.
        if self.commit.is_some() && env::var_os("CARGO_TARGET_DIR").is_some() {
            for name in files.keys().filter(|it| it.starts_with("packs/") && it.ends_with(".rs")) {
                let path = self.folder.root().join(name);
                (fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now())))
                    .map_err(cannot("write", &path))?;
            }
        }
        let libraries = cargo::compile(&self.folder, &[])?;
        for library in &libraries {
            let name = format!("packs/{}", library.path.file_name().unwrap_or_default().display());
            files.insert(name, releases.add_file(&library.path)?);
        }
        Ok(libraries)
    }

    /// Git ignores libraries, so one stays behind when its pack is deleted. It would go on running,
    /// on the manifest inside it.
    fn drop_leftovers(
        &self,
        files: &mut Listing,
        live: &Listing,
        (crates, built): (&BTreeSet<String>, &[cargo::Library]),
        notes: &mut Vec<String>,
    ) {
        let repository = Repository::at(self.folder.root());
        let is_leftover = |path: &&String| {
            let Some(pack) = pack_of(path) else { return false };
            if find(files, "manifests/", &pack).is_some() || crates.contains(&pack) {
                return false;
            }
            let name = path.trim_start_matches("packs/");
            built.iter().any(|other| other.path.with_file_name(name).exists())
                || (!crates.is_empty() && find(live, "manifests/", &pack).is_some())
                || repository.as_ref().is_some_and(|it| it.has_had_manifest(&pack))
        };
        for path in files.keys().filter(is_leftover).cloned().collect::<Vec<_>>() {
            files.remove(&path);
            notes.push(format!("{path} is left out, as its manifest has been deleted"));
        }
    }
}

/// A pack from a bundle has its manifest in git, and its library only here.
fn keep_bundled_libraries(files: &mut Listing, live: &Listing, crates: &BTreeSet<String>) {
    let packs: BTreeSet<_> = files.keys().filter_map(|path| pack_of(path)).collect();
    for pack in packs.difference(crates) {
        if !listing::scripts_of(files, pack).is_empty() {
            continue;
        }
        if let (None, Some(path)) = (find(files, "packs/", pack), find(live, "packs/", pack)) {
            files.insert(path.clone(), live[path].clone());
        }
    }
}
