//! Makes a runnable [`Revision`] from a pack's files, or from a kept build.

use std::{fs, rc::Rc, sync::Arc};

use mudhost_config::text_file;
use mudhost_wire::activity::Phase;

use super::{
    Packs, Trouble,
    record::{Build, PackRecord},
};
use crate::{
    activity::{Slot, Suspect},
    files::{Found, Library, Manifest, SourceFile, Staged, kept_path, library_path, short},
    game::Game,
    registry::Revision,
};

impl Packs {
    pub(super) fn revision_from_files(
        &mut self,
        game: &Game,
        name: &str,
        found: &Found,
        record: &PackRecord,
    ) -> Result<Rc<Revision>, Trouble> {
        let written =
            found.manifest.clone().map(|source| source.and_then(Manifest::parse)).transpose();
        let written = written.map_err(Trouble::Refused)?;
        if let Some(manifest) = &written {
            self.check_name(name, manifest, |other| format!("manifests/{other}.toml"))?;
        }
        let is_data_alone = match &record.current {
            Some(build) => build.hash.is_none(),
            None => !found.has_crate && !found.content.is_empty(),
        };
        let (manifest, library) = match (found.library.clone(), written) {
            (None, Some(manifest)) if is_data_alone => (manifest, None),
            (None, _) => {
                let library = library_path(name);
                return Err(Trouble::Unbuilt(format!(
                    "there is no {library}; `mudhost build` makes it"
                )));
            }
            (Some(staged), written) => {
                let staged = staged.map_err(Trouble::Refused)?;
                let (embedded, library) = self.open_staged(game, name, &staged, record)?;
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
                    return Err(Trouble::Waiting(
                        written.source.error_at(written.version.span().start, message),
                    ));
                }
                (written.unwrap_or(embedded), Some(library))
            }
        };
        let going_back = library.as_ref().is_some_and(|library| ran_before(record, &library.hash));
        // A data folder that has gone, perhaps only for a moment, deletes nothing.
        let content = Some(found.content.clone()).filter(|content| !content.is_empty());
        Ok(Rc::new(Revision::new(
            game,
            manifest,
            library,
            content,
            &record.content_hash,
            going_back,
        )))
    }

    /// Returns the library with the manifest that is inside it.
    fn open_staged(
        &mut self,
        game: &Game,
        name: &str,
        staged: &Staged,
        record: &PackRecord,
    ) -> Result<(Manifest, Arc<Library>), Trouble> {
        let Staged { path, hash } = staged;
        if let Some(reason) = record.why_barred(hash) {
            return Err(Trouble::Refused(format!(
                "build {} {reason}; `@reload {name}` tries it again",
                short(hash)
            )));
        }
        let library = self
            .open(game, name, hash)
            .map_err(|reason| Trouble::Refused(format!("{path} {reason}")))?;
        let path = format!("the manifest inside {path}");
        let text = text_file::decode(&library.description.manifest)
            .map_err(|reason| format!("{path} {reason}"));
        let embedded = text
            .and_then(|text| Manifest::parse(SourceFile { path, text }))
            .map_err(Trouble::Refused)?;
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
        let message = if self
            .survey
            .as_ref()
            .is_some_and(|survey| survey.packs.contains_key(declared))
        {
            format!(
                "duplicate name: `{declared}` is the pack in {proper}; name this one `{name}`, or remove it"
            )
        } else {
            format!(
                "the pack is named `{declared}`, so its file must be {proper}; rename one of the two"
            )
        };
        Err(Trouble::Refused(manifest.source.error_at(manifest.name.span().start, message)))
    }

    pub(super) fn revision_from_build(
        &mut self,
        game: &Game,
        name: &str,
        build: &Build,
        record: &PackRecord,
    ) -> Result<Rc<Revision>, String> {
        let open = |hash: &String| {
            self.check_kept(hash)
                .and_then(|()| self.open(game, name, hash))
                .map_err(|reason| format!("kept build {} {reason}", short(hash)))
        };
        let library = build.hash.as_ref().map(open).transpose()?;
        let going_back = build.hash.as_ref().is_some_and(|hash| ran_before(record, hash));
        let manifest = Manifest::parse(build.manifest.clone())?;
        Ok(Rc::new(Revision::new(game, manifest, library, None, &record.content_hash, going_back)))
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

    fn open(&mut self, game: &Game, name: &str, hash: &str) -> Result<Arc<Library>, String> {
        let opened = self.libraries.entry(hash.into()).or_insert_with(|| {
            let suspect = Suspect {
                pack: name.into(),
                build: hash.into(),
                doing: "registering".into(),
                job: None,
            };
            game.activity.set(Slot::Attempt, Some(&suspect.note()));
            game.activity.introduce(name, hash);
            game.activity.enter(Phase::Pack);
            let opened = Library::open(&kept_path(&self.builds, hash), hash).map(Arc::new);
            game.activity.enter(Phase::Host);
            game.activity.set(Slot::Attempt, None);
            self.loads += 1;
            opened
        });
        opened.clone()
    }

    /// Lets go of the libraries that neither run nor lie in `packs/`.
    pub(super) fn forget_retired(&mut self, game: &Game) {
        let found = self.survey.iter().flat_map(|survey| survey.packs.values());
        let staged =
            found.filter_map(|found| Some(found.library.as_ref()?.as_ref().ok()?.hash.as_str()));
        let wanted: Vec<_> = staged
            .chain(game.registry.packs.iter().filter_map(|pack| pack.revision.hash()))
            .collect();
        self.libraries.retain(|hash, _| wanted.contains(&hash.as_str()));
    }
}

fn ran_before(record: &PackRecord, hash: &str) -> bool {
    record.previous.iter().any(|build| build.hash.as_deref() == Some(hash))
}
