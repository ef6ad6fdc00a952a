//! Execution trees: behaviour that designers write in data files.
//!
//! A tree is checked in full when it loads, and runs in one pass with no state of its own. To the
//! rest of the engine it is one more callback of its pack.

mod builtins;
mod catalogue;
mod compile;
mod evaluate;
mod expression;
mod header;
mod run;
mod types;

use mudhost_schema::Schema;
use mudhost_world::StoreId;

pub use catalogue::{NodeEntry, PortEntry, catalogue};
use expression::Expression;
pub use header::load;
pub use run::{run, run_later};
pub use types::{DECLARABLE, parse as parse_type};

use crate::registry::CallbackId;

pub struct Tree {
    /// As in `village:drink`.
    pub key: String,
    pub callback: CallbackId,
    /// `None` for a subtree, which others call.
    pub trigger: Option<Trigger>,
    /// The first variables: a subtree's parameters, or the event's fields and then `$self`.
    pub parameters: Vec<(String, Schema)>,
    variables: usize,
    body: Vec<Step>,
    pub keys: Vec<Mention>,
}

/// A content key that a tree names, to check once the entities exist.
pub struct Mention {
    pub key: String,
    pub place: String,
    /// Whether only a template will do.
    pub is_template: bool,
}

pub struct Trigger {
    /// The event's place in the registry.
    pub event: usize,
    /// The field that names the bearer.
    pub field: Option<usize>,
    /// `None` to run once for every such event.
    pub bearers: Option<Bearers>,
}

/// Who has a tree.
pub enum Bearers {
    /// An entity, or a template's heirs.
    Key(String),
    Component(StoreId),
    Tag(String),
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
    Leaf {
        leaf: Leaf,
        inputs: Vec<Expression>,
        outputs: Vec<Option<Variable>>,
    },
}

enum Edit {
    Add,
    Remove,
    Write(usize, Expression),
}

#[derive(Clone, Copy)]
enum Leaf {
    Builtin(builtins::Function),
    /// A pack's node, by its type's place in the registry.
    Pack(usize),
}

/// Why a step did not succeed.
enum Halt {
    Fail,
    Fault(String),
}
