//! The inputs of linking.

use std::sync::{Arc, OnceLock};

use mudhost_language::Embedded;
use mudhost_model::{Content, Declared, Manifest, Note, PRIVATE_KEY, Suspect};
use mudhost_pack_api::abi::description::{Claim, Description, Mark, Purpose};

use super::label;

/// What a library, or a pack's scripts, say of themselves.
pub struct Build {
    pub hash: String,
    pub description: Description,
    /// The same for builds that register the same, on whichever lines.
    pub outline: blake3::Hash,
    /// It is of scripts, and so has no manifest inside it.
    pub has_scripts: bool,
}

impl Build {
    pub fn new(hash: &str, description: Description) -> Self {
        let mut unplaced = description.clone();
        unplaced.callbacks.iter_mut().for_each(|callback| callback.place.clear());
        unplaced.types.iter_mut().filter(|ty| ty.pack.is_empty()).for_each(|ty| ty.docs.clear());
        for claim in &mut unplaced.claims {
            if let Claim::Action(action) = claim {
                action.place.clear();
            }
        }
        let outline = blake3::hash(&postcard::to_stdvec(&unplaced).expect("it is plain data"));
        Self { hash: hash.into(), description, outline, has_scripts: false }
    }
}

/// One state of a pack: its build, manifest and data.
pub struct Revision {
    pub manifest: Manifest,
    /// `None` for a pack of data alone.
    pub library: Option<Arc<Build>>,
    /// `None` for a kept build, which runs on the data that the world already has.
    pub content: Option<Arc<Content>>,
    pub content_hash: String,
    /// The entries that `content_hash` stands for, once they are known. Only speed depends on when
    /// that is.
    pub applied: OnceLock<Arc<Content>>,
    /// Whether the build has run before the current one.
    pub going_back: bool,
    /// With the trees as they have been edited in the game.
    pub declared: Arc<Declared>,
    /// The library's, and after its types the components that the data declares. `None` where the
    /// library's will do.
    description: Option<Description>,
}

impl Revision {
    /// `content_hash` and `declared` are those of `content`, or without it those that the world has.
    pub fn new(
        manifest: Manifest,
        library: Option<Arc<Build>>,
        content: Option<Arc<Content>>,
        (content_hash, declared): (String, Arc<Declared>),
        going_back: bool,
    ) -> Self {
        let description = (library.is_none() || !declared.components.is_empty()).then(|| {
            let mut description =
                library.as_ref().map(|library| library.description.clone()).unwrap_or_default();
            for component in &declared.components {
                let ty = description.types.len() as u32;
                description.claims.push(Claim::Owns { ty });
                if component.docs.iter().any(|(key, _)| key == PRIVATE_KEY) {
                    description.claims.push(Claim::Marks { ty, mark: Mark::Private });
                }
                description.types.push(component.clone());
            }
            description
        });
        let applied = content.clone().map_or_else(OnceLock::new, OnceLock::from);
        Self {
            manifest,
            library,
            content,
            content_hash,
            applied,
            going_back,
            declared,
            description,
        }
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn hash(&self) -> Option<&str> {
        self.library.as_ref().map(|library| library.hash.as_str())
    }

    pub fn has_scripts(&self) -> bool {
        self.library.as_ref().is_some_and(|library| library.has_scripts)
    }

    /// The callbacks that its author has written. The timer of waiting scripts has no type.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        let callbacks = self.description().callbacks.iter();
        callbacks.filter(|it| !matches!(it.purpose, Purpose::Timer { ty: u32::MAX })).map(label)
    }

    pub fn description(&self) -> &Description {
        let of_library = || self.library.as_ref().map(|library| &library.description);
        self.description.as_ref().or_else(of_library).expect("it has one or the other")
    }

    pub fn english(&self) -> Embedded<'_> {
        let files = self.description().claims.iter().filter_map(|claim| match claim {
            Claim::English { file, text } => Some((file.as_str(), text.as_str())),
            _ => None,
        });
        files.collect()
    }

    /// Whether its data has an entry with this key. A kept build's is taken on trust.
    pub fn defines(&self, name: &str) -> bool {
        self.content.as_ref().is_none_or(|content| content.defines(name))
    }

    /// Whether their trees come out the same among the same types and packs.
    pub(crate) fn has_trees_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.content == other.content
                && (Arc::ptr_eq(&self.declared, &other.declared)
                    || self.declared.trees == other.declared.trees)
    }

    /// Whether they differ only in what their callbacks do.
    pub fn is_linked_like(&self, other: &Self) -> bool {
        let outline = |it: &Self| it.library.as_ref().map(|library| library.outline);
        outline(self) == outline(other)
            && self.manifest.source == other.manifest.source
            && self.declared.components == other.declared.components
            && self.has_trees_of(other)
    }

    /// Whether either can stand for the other.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.identity() == other.identity()
            && self.going_back == other.going_back
            && self.is_linked_like(other)
    }

    /// Equal for revisions made of the same files.
    pub fn identity(&self) -> (Option<&str>, &str, &str) {
        (self.hash(), &self.manifest.source.text, &self.content_hash)
    }

    pub fn note(&self, doing: &str) -> Note {
        Note::new(self.name(), self.hash().unwrap_or_default(), doing, None)
    }

    pub fn suspect(&self, doing: &str) -> Suspect {
        Suspect {
            pack: self.name().into(),
            build: self.hash().unwrap_or_default().into(),
            doing: doing.into(),
            job: None,
        }
    }
}
