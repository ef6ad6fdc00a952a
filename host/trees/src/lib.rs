//! Execution trees: behaviour that designers write in data files.
//!
//! A tree is checked in full when it loads, and runs in one pass with no state of its own. To the
//! rest of the engine it is one more callback of its pack.

mod authority;
mod builtins;
mod catalogue;
mod code;
mod compile;
mod draft;
mod enums;
mod evaluate;
mod expression;
mod header;
mod places;
mod run;
mod sandbox;
mod types;

use std::ops::Deref;

use expression::Expression;
use foldhash::HashMap;
use mudhost_confined::Halt;
use mudhost_link::{Bearers, Lint, Trigger};
use mudhost_pack_api::{Entity, Key, abi::description::CallbackDeclaration};
use mudhost_runtime::Game;
use mudhost_schema::{Field, Record, Schema};
use mudhost_script::Script;

pub use catalogue::{NodeEntry, PortEntry, catalogue};
pub use draft::{Checked, check, line_in};
pub use header::{KEYS as HEADER_KEYS, compile_all};
pub use run::{Trial, trial};
pub use sandbox::{Evaluated, Sandbox};
pub use types::name as type_name;

/// Those of every pack, in load order.
#[derive(Default)]
pub struct Trees {
    all: Vec<Tree>,
    by_key: HashMap<String, usize>,
    /// For each pack in the registry.
    mistakes: Vec<Vec<String>>,
}

impl Trees {
    pub fn mistakes(&self, pack: usize) -> &[String] {
        self.mistakes.get(pack).map_or(&[], Vec::as_slice)
    }

    /// The keys of those that an entity has.
    pub fn borne_by(&self, game: &Game, entity: Entity) -> Vec<String> {
        let family = game.lineage(entity).into_iter().chain([entity]);
        let keys: Vec<_> = family.filter_map(|it| Some(game.get_host::<Key>(it)?.key)).collect();
        let bears = |trigger: &Trigger| match &trigger.bearers {
            Some(Bearers::Key(key)) if !keys.contains(key) => false,
            bearers => bearers.as_ref().is_some_and(|it| game.bears(entity, it)),
        };
        self.iter()
            .filter(|tree| tree.trigger.as_ref().is_some_and(bears))
            .map(|tree| tree.key.clone())
            .collect()
    }

    /// With its place.
    pub fn named(&self, key: &str) -> Option<(usize, &Tree)> {
        self.by_key.get(key).map(|&index| (index, &self.all[index]))
    }
}

impl Deref for Trees {
    type Target = [Tree];

    fn deref(&self) -> &[Tree] {
        &self.all
    }
}

pub struct Tree {
    /// As in `village:drink`.
    pub key: String,
    /// Its place in the registry.
    pub pack: usize,
    /// What a library would have declared.
    pub declaration: CallbackDeclaration,
    /// `None` for a subtree, which others call.
    pub trigger: Option<Trigger>,
    /// The grant of the builder who wrote it. `None` for the owner's.
    pub authority: Option<String>,
    /// The first variables: a subtree's parameters, or the event's fields and then `$self`.
    pub parameters: Vec<(String, Schema)>,
    variables: usize,
    body: Vec<Step>,
    /// In the place of a body.
    pub script: Option<Script>,
    pub keys: Vec<Mention>,
    pub lints: Vec<Lint>,
}

impl Tree {
    /// What messages call it.
    fn sort(&self) -> &'static str {
        if self.script.is_some() { "script" } else { "tree" }
    }

    /// Its parameters as a record.
    fn shape(&self) -> Record {
        let field = |(name, schema): &(String, Schema)| Field {
            name: name.clone(),
            schema: schema.clone(),
            default: None,
            rules: vec![],
        };
        Record { name: String::new(), fields: self.parameters.iter().map(field).collect() }
    }
}

/// A content key that a tree names, to check once the entities exist.
pub struct Mention {
    pub key: String,
    pub place: String,
    /// Whether only a template will do.
    pub is_template: bool,
}

type Variable = usize;

struct Step {
    /// Its file and line.
    place: String,
    /// What to say, in place of anything else, if it fails.
    refusal: Option<Expression>,
    action: Action,
}

enum Action {
    Sequence(Vec<Step>),
    Fallback(Vec<Step>),
    Random(Vec<Step>),
    Not(Vec<Step>),
    If {
        test: Vec<Step>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    ForEach {
        list: Expression,
        item: Variable,
        body: Vec<Step>,
    },
    /// By the tree's place in the registry.
    Call {
        tree: usize,
        arguments: Vec<Expression>,
        delay: Option<Expression>,
    },
    Check(Expression),
    Set(Variable, Expression),
    /// Changes a field of the event.
    Alter(usize, Expression),
    Cancel,
    /// By the type's place in the registry.
    Component {
        entity: Expression,
        ty: usize,
        edit: Edit,
    },
    Resource {
        ty: usize,
        edit: Edit,
    },
    /// With `fields` it makes the link, and otherwise takes it away.
    Link {
        ends: [Expression; 2],
        ty: usize,
        fields: Option<Vec<Expression>>,
    },
    Leaf {
        leaf: Leaf,
        inputs: Vec<Expression>,
        outputs: Vec<Option<Variable>>,
    },
}

enum Edit {
    /// With its defaults, or for an enum with this value.
    Add(Option<Expression>),
    Remove,
    Write(usize, Expression),
    /// In a field that is a map: a key, and its value or else none.
    Entry(usize, Expression, Option<Expression>),
}

#[derive(Clone, Copy)]
enum Leaf {
    Builtin(&'static builtins::Builtin),
    /// A pack's node, by its type's place in the registry.
    Pack(usize),
}
