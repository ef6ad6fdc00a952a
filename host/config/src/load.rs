//! The sources of config, weakest first.

use std::{env, ffi::OsString};

use toml::de::DeTable;

use crate::{Config, Folder, dotenv, layers::Layers, misnamed, text_file};

const FILE: &str = "mudhost.toml";
const DOTENV: &str = ".env";
/// The sources that can change while a game runs, from its folder.
pub const CONFIG_FILES: [&str; 2] = [FILE, DOTENV];

/// A key set on the command line.
#[derive(Clone, Debug)]
pub struct Flag {
    /// As errors name it, such as `--telnet`.
    pub name: &'static str,
    pub key: String,
    pub value: String,
}

impl Config {
    /// Reads the defaults, `mudhost.toml`, `.env`, the environment and `flags`, each overriding
    /// those before it. The error is one line that names the key, its source and the fix.
    pub fn load(folder: &Folder, flags: &[Flag]) -> Result<Self, String> {
        Self::load_with(folder, env::vars_os(), flags)
    }

    /// As [`Config::load`], with `variables` in place of the process's environment.
    pub fn load_with(
        folder: &Folder,
        variables: impl IntoIterator<Item = (OsString, OsString)>,
        flags: &[Flag],
    ) -> Result<Self, String> {
        // The defaults are no stand-in for the owner's settings: they let anybody register.
        if let Some(file) = misnamed::in_root(folder).iter().find(|it| !it.is_spare) {
            return Err(file.to_string());
        }
        let mut layers = Layers::new();
        apply_file(&mut layers, &read_optional(folder, FILE)?)?;
        for entry in dotenv::parse(&read_optional(folder, DOTENV)?) {
            apply_variable(&mut layers, folder, entry.name, entry.value)
                .map_err(|error| format!("{DOTENV}:{}: {error}", entry.line))?;
        }
        let mut variables: Vec<_> = variables.into_iter().collect();
        variables.sort();
        for (name, value) in variables {
            let value = value.into_string().map_err(|_| "write its value in UTF-8");
            apply_variable(&mut layers, folder, &name.to_string_lossy(), value)?;
        }
        for flag in flags {
            layers
                .set_text(flag.key.split('.').map(String::from).collect(), &flag.value)
                .map_err(|mistake| format!("{}: {}", flag.name, mistake.message))?;
        }
        layers.finish()
    }
}

fn read_optional(folder: &Folder, name: &str) -> Result<String, String> {
    let path = folder.root().join(name);
    // Python's virtual environments are often called `.env`.
    if path.symlink_metadata().is_err() || (name == DOTENV && path.is_dir()) {
        return Ok(String::new());
    }
    text_file::read(&path).map_err(|error| format!("{name} {error}"))
}

fn apply_file(layers: &mut Layers, text: &str) -> Result<(), String> {
    let at = |offset, message: &str| {
        format!("{FILE}:{}: {}", text_file::line_at(text, offset), message.replace('\n', "; "))
    };
    let table: toml::Table = toml::from_str(text).map_err(|error| {
        at(error.span().map_or(0, |span| span.start), &text_file::explain(text, &error))
    })?;
    table
        .into_iter()
        .try_for_each(|(name, value)| layers.set(vec![name], value))
        .map_err(|mistake| at(offset_of(text, &mistake.path).unwrap_or(0), &mistake.message))
}

fn offset_of(text: &str, path: &[String]) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let (name, parents) = path.split_last()?;
    let table = parents.iter().try_fold(document.get_ref(), |table, parent| {
        table.get(parent.as_str())?.get_ref().as_table()
    })?;
    Some(table.get_key_value(name.as_str())?.0.span().start)
}

fn apply_variable(
    layers: &mut Layers,
    folder: &Folder,
    name: &str,
    value: Result<String, &str>,
) -> Result<(), String> {
    let Some(key) = name.strip_prefix("MUDHOST_") else { return Ok(()) };
    if !key.contains("__") {
        // Left alone, `MUDHOST_GAME_REGISTRATION=false` would seem to have closed the game.
        let (section, rest) = key.split_once('_').unwrap_or_default();
        let path = [section.to_lowercase()];
        if layers.names_in(&path).any(|known| known.eq_ignore_ascii_case(rest)) {
            return Err(format!("{name} sets nothing; did you mean MUDHOST_{section}__{rest}?"));
        }
        return Ok(());
    }
    let value = value.map_err(|fix| format!("{name} cannot be read; {fix}"))?;
    // Shells allow no hyphen in a variable's name, so `_` stands for either.
    let fold = |word: &str| word.to_lowercase().replace('-', "_");
    let words: Vec<_> = key.split("__").map(str::to_lowercase).collect();
    let mut path: Vec<String> = Vec::new();
    for word in &words {
        let known = layers.names_in(&path).find(|known| fold(known) == fold(word)).cloned();
        let is_pack = path == ["packs"] && words.len() > 2;
        path.push(match known {
            Some(known) => known,
            None if is_pack && !folder.manifests().join(format!("{word}.toml")).exists() => {
                word.replace('_', "-")
            }
            None => word.clone(),
        });
    }
    layers.set_text(path, &value).map_err(|mistake| format!("{name}: {}", mistake.message))
}
