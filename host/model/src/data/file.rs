//! One data file. It is parsed when its contents are first asked for, so that a start which finds the
//! files unchanged need not wait for that.

use std::{ops::Deref, path::Path, sync::OnceLock};

use mudhost_pack_api::abi::description::TypeDeclaration;

use super::{
    Entry, PackedEntry, SECTIONS, Sort, WrittenTree, check_name, components, index,
    intent::{Intent, REMOVED},
    references, script, sections,
};
use crate::{Node, SourceFile, Toml, spelling};

#[derive(Debug)]
pub struct DataFile {
    pub path: String,
    pub hash: blake3::Hash,
    /// What it was made from, for the history.
    pub source: Result<SourceFile, String>,
    parsed: OnceLock<Parsed>,
}

#[derive(Debug, Default)]
pub struct Parsed {
    pub entries: Vec<PackedEntry>,
    /// Each with its line.
    pub components: Vec<(usize, TypeDeclaration)>,
    pub trees: Vec<WrittenTree>,
    pub intent: Intent,
    pub errors: Vec<String>,
    has_references: bool,
    /// The hash of each word in an entry, with the entry's place. It is sorted.
    pub(super) words: Vec<(u32, u32)>,
}

impl Parsed {
    fn add_entry(&mut self, entry: Entry) {
        let place = self.entries.len() as u32;
        index::for_each_word(&entry.node, &mut |hash| self.words.push((hash, place)));
        self.entries.push(entry.into());
    }
}

impl Deref for DataFile {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        self.parsed.get_or_init(|| match &self.source {
            Ok(source) => Parser::parse(source),
            Err(error) => Parsed { errors: vec![error.clone()], ..Parsed::default() },
        })
    }
}

impl DataFile {
    /// The error says why the file cannot be read.
    pub fn new(source: Result<SourceFile, String>) -> Self {
        let path = source.as_ref().map_or("", |file| &file.path);
        let hash = blake3::Hasher::new()
            .update(path.as_bytes())
            .update(identity(&source).as_bytes())
            .finalize();
        Self { path: path.into(), hash, source, parsed: OnceLock::new() }
    }

    pub fn unreadable(error: String) -> Self {
        Self::new(Err(error))
    }

    /// A file of which only what it defined is known. Its hash is that of no real file.
    pub fn remembered(path: String, entries: Vec<PackedEntry>, trees: Vec<WrittenTree>) -> Self {
        let parsed = Parsed { entries, trees, ..Parsed::default() }.into();
        Self { parsed, path: path.clone(), ..Self::unreadable(format!("\0{path}")) }
    }

    pub fn bytes(&self) -> usize {
        identity(&self.source).len()
    }

    /// Whether it has [`references`], which are yet to be filled in.
    pub fn has_references(&self) -> bool {
        references::may_be_in(identity(&self.source)) && self.deref().has_references
    }

    pub(super) fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
    }
}

fn identity(source: &Result<SourceFile, String>) -> &str {
    source.as_ref().map_or_else(|error| error, |file| &file.text)
}

struct Parser<'s> {
    path: &'s str,
    parsed: Parsed,
}

impl Parser<'_> {
    fn parse(source: &SourceFile) -> Parsed {
        let mut parser = Parser { path: &source.path, parsed: Parsed::default() };
        let sections = sections(source).map_err(|error| parser.parsed.errors.push(error));
        for (section, node) in sections.unwrap_or_default() {
            parser.parsed.has_references |= !parser.is_script() && references::has_reference(&node);
            let Node { line, value } = node;
            match value {
                value if section == REMOVED => {
                    let added = parser.parsed.intent.add_removed(&Node { line, value });
                    added.unwrap_or_else(|(line, problem)| parser.mistake(line, &problem));
                }
                Toml::Table(members) if SECTIONS.contains(&section.as_str()) => {
                    members.into_iter().for_each(|(name, node)| parser.add(&section, name, node));
                }
                _ => {
                    let (all, hint) = (
                        SECTIONS.join(", "),
                        spelling::hint(&section, SECTIONS.into_iter().chain([REMOVED])),
                    );
                    parser.mistake(
                        line,
                        &format!("`{section}` is not a table of one of these: {all}{hint}"),
                    );
                }
            }
        }
        parser.parsed.words.sort_unstable();
        parser.parsed.words.dedup();
        parser.parsed.words.shrink_to_fit();
        parser.parsed
    }

    fn is_script(&self) -> bool {
        script::key_of(Path::new(self.path)).is_some()
    }

    fn add(&mut self, section: &str, name: String, mut node: Node) {
        if name.contains(':') {
            return self.mistake(
                node.line,
                &format!("a pack writes only its own things, so `{name}` cannot be defined here"),
            );
        } else if let Err(problem) = check_name(&name) {
            return self.mistake(node.line, &problem);
        } else if !matches!(node.value, Toml::Table(_)) {
            return self.mistake(
                node.line,
                &format!("`{name}` must be a table, written [{section}.{name}]"),
            );
        } else if let Some(list) = node.get(REMOVED).filter(|it| matches!(it.value, Toml::List(_)))
        {
            return self.mistake(
                list.line,
                &format!("`{REMOVED}` belongs at the top of the file, before any [table]"),
            );
        } else if let Err((line, problem)) =
            self.parsed.intent.take_rename(section, &name, &mut node)
        {
            return self.mistake(line, &problem);
        }
        let sort = match section {
            "tree" if let Some(text) = node.get(script::SCRIPT).filter(|_| !self.is_script()) => {
                let problem =
                    format!("a script is a file of its own, such as data/scripts/{name}.luau");
                return self.mistake(text.line, &problem);
            }
            "tree" => {
                return self.parsed.trees.push(WrittenTree { path: self.path.into(), name, node });
            }
            "component" => {
                return match components::declare(&name, &node) {
                    Ok(component) => self.parsed.components.push((node.line, component)),
                    Err((line, problem)) => self.mistake(line, &problem),
                };
            }
            _ => Sort::of(section),
        };
        self.parsed.add_entry(Entry { sort, name, node });
    }

    fn mistake(&mut self, line: usize, problem: &str) {
        self.parsed.errors.push(format!("{}:{line}: {problem}", self.path));
    }
}
