//! Makes a runnable [`Revision`] from a pack's files, or from a kept build.

use std::{fs, sync::Arc};

use mudhost_config::text_file;
use mudhost_link::{Build, Revision};
use mudhost_model::{Manifest, SourceFile, Suspect, library_path, short};
use mudhost_native::kept_path;
use mudhost_platform::activity::Slot;
use mudhost_runtime::Game;
use mudhost_wire::activity::Phase;

use super::{
    Causes, OpenBuild, Opened, Packs, ROLLED_BACK, Reason, Trouble, Unopened,
    linking::new_revision,
    record::{self, KeptBuild, PackRecord},
};
use crate::files::{PackFiles, Staged, scripts_in};

const EMBEDDED: &str = "the manifest inside ";

pub(super) fn is_embedded(manifest: &Manifest) -> bool {
    manifest.source.path.starts_with(EMBEDDED)
}

/// Whether reading these files would only give a revision that is the same again.
pub(super) fn is_made_of(revision: &Revision, found: &PackFiles, record: &PackRecord) -> bool {
    let has_library = match (&found.library, revision.hash()) {
        (Some(Ok(staged)), Some(hash)) => staged.hash == hash && record.why_barred(hash).is_none(),
        (library, hash) => library.is_none() && hash.is_none(),
    };
    let source = &revision.manifest.source;
    let has_manifest = match &found.manifest {
        Some(written) => written.as_ref() == Ok(source),
        None => is_embedded(&revision.manifest),
    };
    has_library && has_manifest && found.content.hash == revision.content_hash
}

pub(super) fn has_new_data(running: &Revision, found: &PackFiles) -> bool {
    !found.content.is_empty() && found.content.hash != running.content_hash
}

/// The running build with the folder's data, where the folder's library is junk or has been taken
/// back. Data that comes with a new version, or with a build that may yet load, waits for that.
pub(super) fn with_edited_data(
    game: &Game,
    running: &Revision,
    found: &PackFiles,
    record: &PackRecord,
) -> Option<Arc<Revision>> {
    let same_version = match found.manifest.clone() {
        Some(written) => Some(Manifest::parse(written.ok()?).ok()?).filter(|written| {
            (written.name(), written.version()) == (running.name(), running.manifest.version())
        }),
        None => Some(running.manifest.clone()),
    };
    let manifest = match found.library.as_ref().filter(|_| has_new_data(running, found))? {
        Err(_) => same_version?,
        Ok(staged) => {
            record.why_barred(&staged.hash)?;
            same_version.unwrap_or_else(|| running.manifest.clone())
        }
    };
    let (library, content) = (running.library.clone(), Some(found.content.clone()));
    let kept = &record.content_hash;
    Some(Arc::new(new_revision(game, manifest, library, content, kept, running.going_back)))
}

impl Packs {
    pub(super) fn revision_from_files(
        &mut self,
        game: &Game,
        name: &str,
        found: &PackFiles,
        record: &PackRecord,
    ) -> Result<Arc<Revision>, Trouble> {
        self.check_released(name, found, record)?;
        let written =
            found.manifest.clone().map(|source| source.and_then(Manifest::parse)).transpose();
        let written = written.map_err(Trouble::refused)?;
        if let Some(manifest) = &written {
            self.check_name(name, manifest, |other| format!("manifests/{other}.toml"))?;
        }
        // A missing library may only be unbuilt, but missing scripts have been deleted.
        let had_scripts = found.library.is_none()
            && !found.has_crate
            && record.hash().is_some_and(|it| scripts_in(&kept_path(&self.builds, it)).is_some());
        let is_data_alone = match &record.current {
            Some(build) if !had_scripts => build.hash.is_none(),
            _ => !found.has_crate && (!found.content.is_empty() || !found.assets.is_empty()),
        };
        let (manifest, library) = match (found.library.clone(), written) {
            (None, Some(manifest)) if is_data_alone => (manifest, None),
            (None, _) => {
                let library = library_path(name);
                let why = if had_scripts {
                    format!("there is no script in packs/{name}/scripts/ any more")
                } else if found.has_crate || record.current.is_some() {
                    format!("there is no {library}; `mudhost build` makes it")
                } else {
                    format!(
                        "it has no scripts in packs/{name}/scripts/, no data in \
                         packs/{name}/data/, and no {library}"
                    )
                };
                return Err(Trouble::Unbuilt(why.into()));
            }
            (Some(Ok(staged)), None) if staged.is_of_scripts() => {
                return Err(Trouble::Unbuilt(needs_manifest(name).into()));
            }
            (Some(staged), written) => {
                let staged = staged.map_err(Trouble::refused)?;
                let (embedded, library) =
                    self.open_staged(game, name, &staged, written.as_ref(), record)?;
                if let Some(written) =
                    written.as_ref().filter(|written| written.version() != embedded.version())
                {
                    let message = format!(
                        "the version is {}, but {} (build {}) was built as {}; it waits until they agree",
                        written.version(),
                        staged.path,
                        short(&staged.hash),
                        embedded.version()
                    );
                    return Err(Trouble::waiting(
                        written.source.error_at(written.version.span().start, message),
                    ));
                }
                (written.unwrap_or(embedded), Some(library))
            }
        };
        let going_back = library.as_ref().is_some_and(|library| ran_before(record, &library.hash));
        // A data folder that has gone, perhaps only for a moment, deletes nothing.
        let content = Some(found.content.clone()).filter(|content| !content.is_empty());
        Ok(Arc::new(new_revision(
            game,
            manifest,
            library,
            content,
            &record.content_hash,
            going_back,
        )))
    }

    /// Returns the build with the manifest that is inside it. For scripts that is the written one.
    fn open_staged(
        &mut self,
        game: &Game,
        name: &str,
        staged: &Staged,
        written: Option<&Manifest>,
        record: &PackRecord,
    ) -> Result<(Manifest, Arc<Build>), Trouble> {
        let Staged { path, hash } = staged;
        if let Some(reason) = record.why_barred(hash) {
            let text = format!("build {} {reason}; `@reload {name}` tries it again", short(hash));
            let causes = if reason == ROLLED_BACK { Causes::ROLLED_BACK } else { Causes::empty() };
            return Err(Trouble::Refused(Reason { text, causes }));
        }
        let library = self
            .open(game, name, hash)
            .map_err(|reason| Trouble::refused(format!("{path} {reason}")))?;
        if library.has_scripts {
            let missing = || Trouble::refused(needs_manifest(name));
            return Ok((written.cloned().ok_or_else(missing)?, library));
        }
        let path = format!("{EMBEDDED}{path}");
        let text = text_file::decode(&library.description.manifest)
            .map_err(|reason| format!("{path} {reason}"));
        let embedded = text
            .and_then(|text| Manifest::parse(SourceFile { path, text }))
            .map_err(Trouble::refused)?;
        self.check_name(name, &embedded, library_path)?;
        Ok((embedded, library))
    }

    /// A pack's files are found by its name, so a manifest must give that one.
    fn check_name(
        &self,
        name: &str,
        manifest: &Manifest,
        proper_path: impl Fn(&str) -> String,
    ) -> Result<(), Trouble> {
        let (declared, proper) = (manifest.name(), proper_path(manifest.name()));
        if declared == name {
            return Ok(());
        }
        let message = if self.scan.as_ref().is_some_and(|scan| scan.packs.contains_key(declared)) {
            format!(
                "duplicate name: `{declared}` is the pack in {proper}; name this one `{name}`, or remove it"
            )
        } else {
            format!(
                "the pack is named `{declared}`, so its file must be {proper}; rename one of the two"
            )
        };
        Err(Trouble::refused(manifest.source.error_at(manifest.name.span().start, message)))
    }

    pub(super) fn revision_from_build(
        &mut self,
        game: &mut Game,
        name: &str,
        build: &KeptBuild,
        record: &PackRecord,
    ) -> Result<Arc<Revision>, String> {
        let open = |hash: &String| {
            game.measure(self.check_kept(hash))
                .and_then(|()| self.open(game, name, hash))
                .map_err(|reason| format!("kept build {} {reason}", short(hash)))
        };
        let library = build.hash.as_ref().map(open).transpose()?;
        let going_back = build.hash.as_ref().is_some_and(|hash| ran_before(record, hash));
        let manifest = Manifest::parse(build.manifest.clone())?;
        Ok(Arc::new(new_revision(game, manifest, library, None, &record.content_hash, going_back)))
    }

    /// A damaged copy is deleted, so that the scanner makes a new one if it can.
    fn check_kept(&self, hash: &str) -> Result<(), String> {
        let path = kept_path(&self.builds, hash);
        if self.libraries.contains_key(hash) {
            return Ok(());
        }
        let bytes = fs::read(&path).map_err(|error| format!("cannot be read: {error}"))?;
        if blake3::hash(&bytes).to_hex().as_str() == hash {
            return Ok(());
        }
        let _ = fs::remove_file(path);
        Err("is damaged".into())
    }

    pub(super) fn open(
        &mut self,
        game: &Game,
        name: &str,
        hash: &str,
    ) -> Result<Arc<Build>, String> {
        let opened = self.libraries.entry(hash.into()).or_insert_with(|| {
            let suspect = Suspect::registering(name, hash);
            game.activity.set(Slot::Attempt, Some(&suspect.note()));
            game.activity.introduce(name, hash);
            game.activity.enter(Phase::Pack);
            let opened = OpenBuild::open(&kept_path(&self.builds, hash), hash);
            game.activity.enter(Phase::Host);
            game.activity.set(Slot::Attempt, None);
            self.loads += loads_in(&opened);
            opened
        });
        opened.clone().map(|open| open.build)
    }

    /// The builds that the next look at the scan would open.
    pub fn unopened(&self, game: &Game) -> Vec<Unopened> {
        let found = self.scan.iter().flat_map(|scan| &scan.packs);
        let unopened = found.filter_map(|(name, found)| {
            let hash = &found.library.as_ref()?.as_ref().ok()?.hash;
            let record = (!self.libraries.contains_key(hash)).then(|| record::load(game, name))?;
            let is_wanted = !record.held
                && !self.is_disabled(name)
                && record.why_barred(hash).is_none()
                && self.check_released(name, found, &record).is_ok();
            is_wanted.then(|| Unopened::new(name, hash, &self.builds))
        });
        unopened.collect()
    }

    pub fn adopt(&mut self, opened: Opened) {
        self.loads += loads_in(&opened.build);
        self.libraries.entry(opened.hash).or_insert(opened.build);
    }

    /// Lets go of the libraries that neither run nor lie in `packs/`.
    pub(super) fn forget_retired(&mut self, game: &Game) {
        let found = self.scan.iter().flat_map(|scan| scan.packs.values());
        let staged =
            found.filter_map(|found| Some(found.library.as_ref()?.as_ref().ok()?.hash.as_str()));
        let wanted: Vec<_> = staged
            .chain(game.registry.packs.iter().filter_map(|pack| pack.revision.hash()))
            .collect();
        self.libraries.retain(|hash, _| wanted.contains(&hash.as_str()));
    }
}

fn needs_manifest(name: &str) -> String {
    format!(
        "its scripts need manifests/{name}.toml, with the lines `name = \"{name}\"` and `version = \"0.1.0\"`"
    )
}

/// A library stays in the process for good, and scripts do not.
fn loads_in(opened: &Result<OpenBuild, String>) -> usize {
    usize::from(!opened.as_ref().is_ok_and(|open| open.build.has_scripts))
}

fn ran_before(record: &PackRecord, hash: &str) -> bool {
    record.previous.iter().any(|build| build.hash.as_deref() == Some(hash))
}
