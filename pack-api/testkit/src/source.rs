use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use cargo_metadata::Artifact;
use tempfile::NamedTempFile;

use crate::{
    Build, cargo,
    rustc::{self, Externs},
};

/// A pack written inside a test: an old version to migrate from, or a neighbour to play against.
///
/// ```
/// use mudhost_testkit::{Game, Source};
///
/// let greeter = Source::new("greeter", r#"
///     use mudhost_pack_api::prelude::*;
///     fn register(pack: &mut Pack) {
///         pack.command("greet", |world, call| Ok(world.tell(call.actor, "Well met.")));
///     }
///     export_pack!(register);
/// "#);
/// let mut game = Game::new(&[]);
/// game.swap(&greeter.build()).unwrap();
/// assert_eq!(game.admin("greet").unwrap(), "Well met.");
/// ```
#[derive(Clone)]
pub struct Source {
    name: String,
    code: String,
    version: String,
    dependencies: Vec<String>,
    crates: Vec<PathBuf>,
    cargo_toml: String,
    english: String,
}

impl Source {
    /// `code` is the whole of `lib.rs`. It can use `mudhost-pack-api` and `serde`.
    pub fn new(name: &str, code: &str) -> Self {
        let api = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let (name, code, version) = (name.into(), code.into(), "1.0.0".into());
        Self {
            name,
            code,
            version,
            dependencies: vec![],
            crates: vec![api],
            cargo_toml: String::new(),
            english: String::new(),
        }
    }

    /// The version in its manifest: 1.0.0 unless given.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.into();
        self
    }

    /// Adds a line under its manifest's `[dependencies]`, such as `stdlib = "^1"`.
    pub fn dependency(mut self, line: &str) -> Self {
        self.dependencies.push(line.into());
        self
    }

    /// Lets it use a crate, such as a types crate, by its path from the crate under test.
    pub fn uses(mut self, crate_folder: impl AsRef<Path>) -> Self {
        self.crates.push(cargo::crate_under_test().join(crate_folder));
        self
    }

    /// Adds to the end of its `Cargo.toml`, which ends in the `[profile.dev]` table.
    pub fn cargo_toml(mut self, lines: &str) -> Self {
        self.cargo_toml += lines;
        self
    }

    /// The English catalogue that it is built with.
    pub fn english(mut self, ftl: &str) -> Self {
        self.english = ftl.into();
        self
    }

    /// Compiles it. Panics with the compiler's errors.
    pub fn build(&self) -> Build {
        let library = self
            .compile()
            .unwrap_or_else(|errors| panic!("cannot build `{}`:\n{errors}", self.name));
        Build {
            name: self.name.clone(),
            library: Some(library.into()),
            manifest: None,
            files: BTreeMap::new(),
        }
    }

    /// The library, or the compiler's errors.
    pub fn compile(&self) -> Result<Vec<u8>, String> {
        let Self { name, code, version, cargo_toml, english, .. } = self;
        let manifest = format!(
            "name = {name:?}\nversion = {version:?}\n\n[dependencies]\n{}\n",
            self.dependencies.join("\n")
        );
        let crates: Vec<_> =
            self.crates.iter().map(|folder| Crate::at(folder)).collect::<Result<_, _>>()?;
        let tables = dependency_tables(&crates);
        let id = short_hash(&[&*manifest, code, &tables, cargo_toml, english].join("\0"));
        let folder = cargo::scratch().join("sources").join(&id);
        write(&folder.join("src/lib.rs"), code)?;
        write(&folder.join(format!("manifests/{name}.toml")), &manifest)?;
        if !english.is_empty() {
            write(&folder.join(format!("locales/en/{name}.ftl")), english)?;
        }
        if cargo_toml.is_empty()
            && let Some(externs) = compile_dependencies(&crates)?
        {
            return rustc::build(&folder, name, &externs);
        }
        // Cargo names a library's file by this alone, and all sources share one target folder.
        let library = format!("[lib]\nname = \"pack_{id}\"\ncrate-type = [\"cdylib\"]");
        write_package(&folder, name, &format!("{library}\n\n{tables}{cargo_toml}\n"))?;
        in_the_tests_target(cargo::build_library, &folder)
    }
}

/// One that a source uses.
struct Crate {
    name: String,
    folder: PathBuf,
}

impl Crate {
    fn at(folder: &Path) -> Result<Self, String> {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("no crate in {}: {error}", folder.display());
        let folder = folder.canonicalize().map_err(|error| unreadable(&error))?;
        let text =
            fs::read_to_string(folder.join("Cargo.toml")).map_err(|error| unreadable(&error))?;
        let table: toml::Table = text.parse().map_err(|error| unreadable(&error))?;
        let name = (table.get("package").and_then(|it| it.get("name")?.as_str()))
            .ok_or_else(|| unreadable(&"it has no name"))?;
        Ok(Self { name: name.into(), folder })
    }
}

/// The end of a `Cargo.toml`.
fn dependency_tables(crates: &[Crate]) -> String {
    let line = |Crate { name, folder }: &Crate| {
        format!("{name:?} = {{ path = {} }}\n", toml::Value::from(&*folder.to_string_lossy()))
    };
    // The kit is not compiled here. It gives the dependencies the features that they have in a test.
    format!(
        "[dependencies]\nserde = {{ version = \"1\", features = [\"derive\"] }}\n{}\n\
         [dev-dependencies.mudhost-testkit]\npath = {}\n\n\
         [profile.dev]\ndebug = false\nincremental = false\n",
        crates.iter().map(line).collect::<String>(),
        toml::Value::from(env!("CARGO_MANIFEST_DIR"))
    )
}

/// Has cargo compile these crates and `serde`, once for all the sources that use them. `None` if
/// it compiles one in two ways, as for a build script, since only cargo knows which is the pack's.
fn compile_dependencies(crates: &[Crate]) -> Result<Option<Externs>, String> {
    static BUILT: Mutex<BTreeMap<String, Option<Externs>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let tables = dependency_tables(crates);
    if !built.contains_key(&tables) {
        let name = format!("dependencies-{}", short_hash(&tables));
        let folder = cargo::scratch().join("sources").join(&name);
        write(&folder.join("src/lib.rs"), "")?;
        write_package(&folder, &name, &tables)?;
        let made = in_the_tests_target(cargo::build, &folder)?;
        let is_wanted = |artifact: &&Artifact| {
            let home = artifact.manifest_path.as_std_path().parent();
            artifact.target.name == "serde" || crates.iter().any(|it| Some(&*it.folder) == home)
        };
        let found: Vec<_> = (made.iter().filter(is_wanted))
            .filter_map(|it| Some((it.target.name.clone(), cargo::file(it, "rlib")?)))
            .collect();
        let (count, externs) = (found.len(), Externs::from_iter(found));
        let is_whole = count == crates.len() + 1 && externs.len() == count;
        built.insert(tables.clone(), is_whole.then_some(externs));
    }
    Ok(built[&tables].clone())
}

/// Most of what a source depends on has been compiled there already.
fn in_the_tests_target<T>(build: fn(&Path, &[&str]) -> T, folder: &Path) -> T {
    build(folder, &["--examples", "--offline", "--target-dir", &cargo::target().to_string_lossy()])
}

fn write_package(folder: &Path, name: &str, tables: &str) -> Result<(), String> {
    let package = format!("[package]\nname = {name:?}\nversion = \"0.0.0\"\nedition = \"2024\"");
    write(&folder.join("Cargo.toml"), &format!("{package}\n\n[workspace]\n\n{tables}"))?;
    // The lock file keeps it to crates that are already downloaded.
    let lock = cargo::lock_file().and_then(|path| fs::read_to_string(path).ok());
    write(&folder.join("Cargo.lock"), &lock.unwrap_or_default())
}

fn write(path: &Path, text: &str) -> Result<(), String> {
    // Writing the same text again would have it compiled again.
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    // In one step, since another test may be compiling the same source.
    let folder = path.with_file_name("");
    let write = |file: NamedTempFile| {
        fs::write(&file, text)?;
        Ok(file.persist(path).map(drop)?)
    };
    (fs::create_dir_all(&folder).and_then(|()| NamedTempFile::new_in(&folder)).and_then(write))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].into()
}
