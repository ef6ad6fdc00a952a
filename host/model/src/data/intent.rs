//! What data files say about entries that they do not have: `renamed_from` and `removed`.
//!
//! Trees and components have names of their own, so here they are `tree.NAME` and
//! `component.NAME`. An entity, a template or a world is its key alone.

use std::collections::HashMap;

use super::{Content, Node, Toml, check_name};

pub const RENAMED_FROM: &str = "renamed_from";
pub const REMOVED: &str = "removed";

type Mistake = (usize, String);

/// Those of one file.
#[derive(Debug, Default)]
pub struct Intent {
    pub renames: Vec<Rename>,
    /// Each with its line.
    pub removed: Vec<(usize, String)>,
}

#[derive(Debug)]
pub struct Rename {
    line: usize,
    pub from: String,
    pub to: String,
}

pub fn listed(section: &str, name: &str) -> String {
    match section {
        "tree" | "component" => format!("{section}.{name}"),
        _ => name.into(),
    }
}

impl Intent {
    /// Takes `renamed_from` out of an entry, so that nothing else has to know of it.
    pub(super) fn take_rename(
        &mut self,
        section: &str,
        name: &str,
        entry: &mut Node,
    ) -> Result<(), Mistake> {
        let Toml::Table(members) = &mut entry.value else { return Ok(()) };
        let found = members.extract_if(.., |(key, _)| key == RENAMED_FROM).next();
        for item in found.iter().flat_map(|(_, node)| node.items()) {
            let from = listed(section, checked(item, RENAMED_FROM, item.as_str())?);
            self.renames.push(Rename { line: item.line, from, to: listed(section, name) });
        }
        Ok(())
    }

    pub(super) fn add_removed(&mut self, list: &Node) -> Result<(), Mistake> {
        for item in list.items() {
            let (section, name) = match item.as_str().and_then(|it| it.split_once('.')) {
                Some((section, name)) if super::SECTIONS.contains(&section) => {
                    (section, Some(name))
                }
                _ => ("entity", item.as_str()),
            };
            self.removed.push((item.line, listed(section, checked(item, REMOVED, name)?)));
        }
        Ok(())
    }
}

fn checked<'n>(item: &Node, keyword: &str, name: Option<&'n str>) -> Result<&'n str, Mistake> {
    let problem = match name {
        None => format!("`{keyword}` takes keys in quotes, as in {keyword} = [\"old-well\"]"),
        Some(name) if name.contains(':') => {
            format!(
                "`{keyword}` takes keys of this pack, without the pack's name, and not `{name}`"
            )
        }
        Some(name) => return check_name(name).map(|()| name).map_err(|it| (item.line, it)),
    };
    Err((item.line, problem))
}

impl Content {
    pub fn renames(&self) -> impl Iterator<Item = &Rename> {
        self.files.iter().flat_map(|file| &file.intent.renames)
    }

    pub fn removed(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(|file| &file.intent.removed).map(|(_, name)| name.as_str())
    }

    /// The file and the line of what it defines under a name, as [`listed`] gives that.
    pub fn place_of(&self, name: &str) -> Option<(&str, usize)> {
        let Some((section, name)) = name.split_once('.') else {
            let (path, entry) = self.at(self.named(name).next()?);
            return Some((path, entry.line));
        };
        self.files.iter().find_map(|file| {
            let line = match section {
                "tree" => file.trees.iter().find(|it| it.name == name)?.node.line,
                _ => file.components.iter().find(|it| it.1.name == name)?.0,
            };
            Some((file.path.as_str(), line))
        })
    }

    /// A key that is gone has one fate, and is not also in use.
    pub fn contradictions(&self) -> Vec<String> {
        let (mut claimed, mut errors) = (HashMap::new(), Vec::new());
        for file in &self.files {
            let renamed = file.intent.renames.iter().map(|it| (it.line, &it.from, RENAMED_FROM));
            let removed = file.intent.removed.iter().map(|(line, name)| (*line, name, REMOVED));
            for (line, name, keyword) in renamed.chain(removed) {
                let place = format!("{}:{line}", file.path);
                if let Some((path, line)) = self.place_of(name) {
                    errors.push(format!(
                        "{place}: `{keyword}` names `{name}`, which is still defined at {path}:{line}; delete one of the two"
                    ));
                }
                match claimed.insert(name, (place.clone(), keyword)) {
                    Some((first, other)) if [keyword, other] != [REMOVED; 2] => errors.push(
                        format!("{place}: `{name}` is already named by `{other}` at {first}"),
                    ),
                    _ => {}
                }
            }
        }
        errors
    }
}
