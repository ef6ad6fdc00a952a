//! The host's own nodes.

use mudhost_confined::CheckedGame;
use mudhost_pack_api::Text;
use mudhost_schema::Value;

use super::{
    Halt,
    evaluate::{entity, text},
    types::number,
};

/// Given the game, the tree's key and the inputs; returns the output if there is one.
pub type Function = fn(&mut CheckedGame, &str, &[Value]) -> Result<Option<Value>, Halt>;

/// A name, a type and what it is for. A name that ends in `?` may be left out.
pub type Port = (&'static str, &'static str, &'static str);

pub struct Builtin {
    pub name: &'static str,
    pub doc: &'static str,
    pub inputs: &'static [Port],
    pub output: Option<Port>,
    /// `None` for a node that the compiler deals with itself.
    pub function: Option<Function>,
    /// Whether it changes the entity in its first port.
    pub changes_first: bool,
}

const fn flow(name: &'static str, doc: &'static str, inputs: &'static [Port]) -> Builtin {
    Builtin { name, doc, inputs, output: None, function: None, changes_first: false }
}

const fn leaf(
    name: &'static str,
    doc: &'static str,
    inputs: &'static [Port],
    function: Function,
) -> Builtin {
    Builtin { function: Some(function), ..flow(name, doc, inputs) }
}

impl Builtin {
    const fn changing(self) -> Self {
        Self { changes_first: true, ..self }
    }

    const fn giving(self, output: Port) -> Self {
        Self { output: Some(output), ..self }
    }
}

const WHO: Port = ("entity", "entity", "Whose.");
const STEPS: Port = ("do", "nodes", "The nodes.");
const COMPONENT: Port = ("component", "name", "A component's name.");
const FIELD: Port = ("field?", "name", "One of its fields. Only an enum needs none.");
const TAG: Port = ("tag", "text", "The tag.");
const TEMPLATE: Port = ("template", "entity", "The template.");
const COOLDOWN: Port = ("name", "text", "Names the cooldown.");
const TREE: Port = ("tree", "name", "A tree that has no `on`.");
const WITH: Port = ("with?", "table", "A value for each of its `params`.");
const VALUE: Port = ("value", "any", "Its new value.");
const KEY: Port = ("key", "any", "The key.");
const ENTRY: Port = ("key?", "any", "If the field is a map: the one entry to change or add.");
const MAP: Port = ("map", "any", "A map, such as `$self.Room.exits`.");
const RESOURCE: Port = ("resource", "name", "A resource's name.");
const SOURCE: Port = ("entity", "entity", "Where the link starts.");
const RELATION: Port = ("relation", "name", "A relation's name.");
const TO: Port = ("to", "entity", "Where it ends.");

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().chain(DATA_NODES)
}

/// A pack's node of the same name comes before one of these.
#[rustfmt::skip]
pub const DATA_NODES: &[Builtin] = &[
    flow("read_entry", "Reads one entry of a map. Fails if there is none.", &[MAP, KEY]).giving(("result", "any", "Its value.")),
    flow("remove_entry", "Takes one entry out of a map in a component.", &[WHO, COMPONENT, FIELD, KEY]),
    flow("map_keys", "Lists the keys of a map.", &[MAP]).giving(("result", "list", "The keys.")),
    flow("read_resource", "Reads a field of a resource.", &[RESOURCE, FIELD]).giving(("result", "any", "The field's value.")),
    flow("write_resource", "Changes a field of a resource.", &[RESOURCE, FIELD, VALUE, ENTRY]),
    flow("link", "Links one entity to another by a relation.", &[SOURCE, RELATION, TO, ("with?", "table", "Values for the link's own fields.")]),
    flow("unlink", "Takes a link away.", &[SOURCE, RELATION, TO]),
    flow("is_linked", "Succeeds if one entity has a link to another.", &[SOURCE, RELATION, TO]),
    flow("read_link", "Reads a field of a link. Fails if there is no such link.", &[SOURCE, RELATION, TO, FIELD]).giving(("result", "any", "The field's value.")),
    flow("target_of", "Follows an entity's link by a relation. Fails if it has none.", &[SOURCE, RELATION]).giving(("result", "entity", "Its first target.")),
    flow("targets_of", "Lists what an entity is linked to by a relation.", &[SOURCE, RELATION]).giving(("result", "list of entity", "The targets.")),
    flow("sources_of", "Lists what is linked to an entity by a relation.", &[("entity", "entity", "Where the links end."), RELATION]).giving(("result", "list of entity", "The sources.")),
];

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    flow("sequence", "Runs nodes in order, and fails at the first that fails.", &[STEPS]),
    flow("fallback", "Tries nodes in order, and succeeds at the first that succeeds.", &[STEPS]),
    flow("random", "Runs one of the nodes, each as likely as the next.", &[STEPS]),
    flow("not", "Succeeds if its nodes fail. Nothing that they do is kept.", &[STEPS]),
    flow("if", "Runs `then` if the test succeeds, and otherwise `else`.", &[("test", "nodes", "Nodes, or an expression."), ("then?", "nodes", "On success."), ("else?", "nodes", "On failure.")]),
    flow("for_each", "Runs nodes for each item of a list. One item's failure does not stop the rest.", &[("in", "list", "The list."), STEPS]).giving(("item", "any", "Each item in turn.")),
    flow("call", "Runs another tree.", &[TREE, WITH]),
    flow("after", "Runs another tree later, even after a restart.", &[("seconds", "seconds", "How much later."), TREE, WITH]),
    flow("check", "Succeeds if an expression is true.", &[("that", "flag", "The expression.")]),
    flow("set", "Fills a variable.", &[("value", "any", "A value or an expression.")]).giving(("result", "any", "The value.")),
    flow("alter", "Changes the event for later handlers and for its emitter.", &[("field", "name", "One of the event's fields."), ("value", "any", "Its new value.")]),
    flow("cancel", "Cancels the event, if the tree goes on to succeed.", &[]),
    flow("read", "Reads a field of a component. Fails if the entity has no such component.", &[WHO, COMPONENT, FIELD]).giving(("result", "any", "The field's value.")),
    flow("write", "Changes a field of a component. Fails if the entity has no such component.", &[WHO, COMPONENT, FIELD, VALUE, ENTRY]),
    flow("has_component", "Succeeds if an entity has a component.", &[WHO, COMPONENT]),
    flow("add_component", "Gives an entity a component with its defaults, unless it has one.", &[WHO, COMPONENT, ("value?", "any", "For an enum: its value.")]),
    flow("remove_component", "Takes a component away.", &[WHO, COMPONENT]),
    leaf("fail", "Fails. Give it a `refusal` to say why.", &[], |_, _, _| Err(Halt::Fail)),
    leaf("tell", "Sends text to a player.", &[("to", "entity", "The player."), ("text", "text", "What to say.")], |game, _, v| done(game.tell(entity(&v[0]), Text::from(text(&v[1])).with_commands()))),
    leaf("has_tag", "Succeeds if an entity has a tag.", &[WHO, TAG], |game, _, v| holds(game.has_tag(entity(&v[0]), text(&v[1])))),
    leaf("add_tag", "Gives an entity a tag.", &[WHO, TAG], |game, _, v| done(game.set_tag(entity(&v[0]), text(&v[1]), true))).changing(),
    leaf("remove_tag", "Takes a tag away.", &[WHO, TAG], |game, _, v| done(game.set_tag(entity(&v[0]), text(&v[1]), false))).changing(),
    leaf("is_a", "Succeeds if an entity is of a kind or template.", &[WHO, ("kind", "entity", "The kind.")], |game, _, v| holds(game.is_a(entity(&v[0]), entity(&v[1])))),
    leaf("made_of", "Succeeds if an entity is made of a material.", &[WHO, ("material", "entity", "The material.")], |game, _, v| holds(game.is_made_of(entity(&v[0]), entity(&v[1])))),
    leaf("add_template", "Makes an entity an instance of one more template.", &[WHO, TEMPLATE], |game, _, v| done(game.set_template(entity(&v[0]), entity(&v[1]), true))).changing(),
    leaf("remove_template", "Takes a template away, with what it gave.", &[WHO, TEMPLATE], |game, _, v| done(game.set_template(entity(&v[0]), entity(&v[1]), false))).changing(),
    leaf("create", "Makes an instance of a template, which is nowhere yet.", &[TEMPLATE], |game, tree, v| {
        Ok(Some(Value::Entity(game.create(tree, entity(&v[0]))?)))
    }).giving(("result", "entity", "The instance.")),
    leaf("destroy", "Destroys an entity.", &[WHO], |game, _, v| done(game.destroy(entity(&v[0])))).changing(),
    leaf("cooldown_ready", "Succeeds if a cooldown is not running.", &[WHO, COOLDOWN], |game, _, v| holds(!game.is_cooling_down(entity(&v[0]), text(&v[1])))),
    leaf("start_cooldown", "Starts a cooldown.", &[WHO, COOLDOWN, ("seconds", "seconds", "Its length.")], |game, _, v| {
        done(game.start_cooldown(entity(&v[0]), text(&v[1]), (number(&v[2]) * 1e6) as u64))
    }).changing(),
    leaf("chance", "Succeeds by luck.", &[("percent", "number", "How likely, from 0 to 100.")], |game, tree, v| holds(game.fraction(tree) * 100.0 < number(&v[0]))),
    leaf("roll", "Picks a whole number.", &[("from", "whole number", "The lowest."), ("to", "whole number", "The highest.")], |game, tree, v| {
        let (from, to) = (number(&v[0]), number(&v[1]));
        holds(from <= to)?;
        Ok(Some(Value::Int((from + game.fraction(tree) * (to - from + 1.0)).floor().min(to) as i128)))
    }).giving(("result", "whole number", "The number.")),
];

fn holds(condition: bool) -> Result<Option<Value>, Halt> {
    if condition { Ok(None) } else { Err(Halt::Fail) }
}

fn done(result: Result<(), Halt>) -> Result<Option<Value>, Halt> {
    result.map(|()| None)
}
