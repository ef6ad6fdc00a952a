use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use mudhost_config::{Folder, text_file};
use mudhost_content::folder::pack_home;
use mudhost_model::{Manifest, SourceFile, library_path};

use crate::cargo;

/// A pack's files, ready to be dropped into a game.
#[derive(Clone)]
pub struct Build {
    pub(crate) name: String,
    pub(crate) library: Option<Arc<[u8]>>,
    /// `None` for a bare library, which runs on the manifest inside it.
    pub(crate) manifest: Option<String>,
    /// Its data, assets and messages, by path within its folder.
    pub(crate) files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Build {
    /// A pack of the game folder that the test is in, built from its current source.
    ///
    /// A pack in a repository of its own finds its dependencies in the game folder that the
    /// environment variable `MUDHOST_TEST_GAME` names.
    pub fn of(name: &str) -> Self {
        static BUILT: Mutex<BTreeMap<String, Build>> = Mutex::new(BTreeMap::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        let build = || {
            Self::find(name)
                .unwrap_or_else(|error| panic!("cannot build the pack `{name}`: {error}"))
        };
        built.entry(name.into()).or_insert_with(build).clone()
    }

    /// A pack of any game folder, with its library as it was last built.
    pub fn in_game(game: &Path, name: &str) -> Result<Self, String> {
        let library = fs::read(game.join(library_path(name))).ok();
        let manifest = match game.join(format!("manifests/{name}.toml")).exists() {
            true => Some(enabled_manifest(game, name)?),
            false if library.is_some() => None,
            false => return Err(format!("there is no manifests/{name}.toml")),
        };
        let files = pack_home(&Folder::new(game), name).map(|home| read_files(&home));
        let (library, files) = (library.map(Into::into), files.unwrap_or_default());
        Ok(Self { name: name.into(), library, manifest, files })
    }

    /// A library that was built earlier, such as the last release, to test a migration from.
    pub fn from_library(name: &str, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let library = fs::read(path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
        Self {
            name: name.into(),
            library: Some(library.into()),
            manifest: None,
            files: BTreeMap::new(),
        }
    }

    /// A pack of data alone, with this manifest.
    pub fn from_manifest(name: &str, manifest: &str) -> Self {
        Self {
            name: name.into(),
            library: None,
            manifest: Some(manifest.into()),
            files: BTreeMap::new(),
        }
    }

    /// Adds or replaces a file in the pack's `data/`.
    pub fn data(mut self, file: &str, toml: &str) -> Self {
        self.files.insert(Path::new("data").join(file), toml.into());
        self
    }

    /// Adds or replaces a file in the pack's `scripts/`, such as `main.luau`.
    pub fn script(mut self, file: &str, luau: &str) -> Self {
        self.files.insert(Path::new("scripts").join(file), luau.into());
        self
    }

    /// Adds or replaces a file in the pack's `locales/`, such as `de/shop.ftl`.
    pub fn messages(mut self, file: &str, ftl: &str) -> Self {
        self.files.insert(Path::new("locales").join(file), ftl.into());
        self
    }

    /// Adds or replaces a file in the pack's `assets/`.
    pub fn asset(mut self, file: &str, bytes: &[u8]) -> Self {
        self.files.insert(Path::new("assets").join(file), bytes.into());
        self
    }

    /// The library's bytes. Panics for a pack of data alone.
    pub fn library(&self) -> &[u8] {
        self.library.as_deref().expect("the pack has a library")
    }

    /// The hash by which the game knows the library.
    pub fn hash(&self) -> String {
        blake3::hash(self.library()).to_hex().to_string()
    }

    /// Puts the pack's files in a game folder in place of any earlier ones, the library last.
    pub fn install(&self, game: &Path) {
        let write = |path: PathBuf, bytes: &[u8]| {
            let unfinished = path.with_file_name(".unfinished");
            fs::create_dir_all(path.parent().unwrap_or(game))
                .and_then(|()| fs::write(&unfinished, bytes))
                .and_then(|()| fs::rename(&unfinished, &path))
                .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
        };
        let home = game.join("packs").join(&self.name);
        for stale in read_files(&home).into_keys().filter(|path| !self.files.contains_key(path)) {
            let _ = fs::remove_file(home.join(stale));
        }
        self.files.iter().for_each(|(path, bytes)| write(home.join(path), bytes));
        let manifest = game.join(format!("manifests/{}.toml", self.name));
        match &self.manifest {
            Some(text) => write(manifest, text.as_bytes()),
            None => _ = fs::remove_file(manifest),
        }
        self.library.iter().for_each(|bytes| write(game.join(library_path(&self.name)), bytes));
    }

    /// The packs that this one cannot do without.
    pub fn needs(&self) -> Vec<String> {
        let source = self.manifest.clone().map(|text| SourceFile { path: String::new(), text });
        let dependencies =
            source.and_then(|source| Manifest::parse(source).ok()).map(|it| it.dependencies);
        dependencies.into_iter().flatten().filter(|it| !it.optional).map(|it| it.name).collect()
    }

    fn find(name: &str) -> Result<Self, String> {
        let (here, manifest) = (cargo::crate_under_test(), format!("manifests/{name}.toml"));
        let named_game = std::env::var_os("MUDHOST_TEST_GAME").map(PathBuf::from);
        let root = here
            .ancestors()
            .chain(named_game.as_deref())
            .find(|root| root.join(&manifest).exists());
        let root = root.ok_or_else(|| {
            format!("there is no {manifest} in {} or above; set MUDHOST_TEST_GAME to a game folder that has it", here.display())
        })?;
        let in_game = root.join("packs").join(name);
        let home = if root.join("packs").is_dir() { in_game } else { root.into() };
        let library = if home.join("Cargo.toml").exists() {
            // Asking for examples gives the dependencies the features that they have in a test,
            // so they are not compiled a second time.
            Some(cargo::build_library(&home, &["--examples"])?)
        } else {
            fs::read(root.join(library_path(name))).ok()
        };
        Ok(Self {
            name: name.into(),
            library: library.map(Into::into),
            manifest: Some(enabled_manifest(root, name)?),
            files: read_files(&home),
        })
    }
}

/// A pack is tested whether or not the game has turned it on.
fn enabled_manifest(game: &Path, name: &str) -> Result<String, String> {
    let path = format!("manifests/{name}.toml");
    let manifest = text_file::read(&game.join(&path)).map_err(|error| format!("{path} {error}"))?;
    let is_switch = |line: &&str| {
        toml::from_str::<toml::Table>(line).is_ok_and(|it| it.get("disabled") == Some(&true.into()))
    };
    Ok(manifest.split_inclusive('\n').filter(|line| !is_switch(line)).collect())
}

fn read_files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let walk = |part| walkdir::WalkDir::new(folder.join(part)).follow_links(true);
    ["data", "assets", "locales", "scripts"]
        .into_iter()
        .flat_map(walk)
        .flatten()
        .filter_map(|entry| {
            Some((entry.path().strip_prefix(folder).ok()?.into(), fs::read(entry.path()).ok()?))
        })
        .collect()
}
