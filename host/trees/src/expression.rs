//! Reads and type-checks expressions such as `$user.Health.max / 4`.

use mudhost_model::spelling;
use mudhost_schema::{Schema, Value};

use super::{
    Variable, enums,
    types::{self, WHOLE, is_number, is_text},
};

const MAX_LENGTH: usize = 1000;
const MAX_NESTING: usize = 32;

pub enum Expression {
    Constant(Value),
    /// The entity of a content key.
    Key(String),
    Variable(Variable),
    Field(Box<Self>, usize),
    /// An entity's component, by the type's place in the registry.
    Component(Box<Self>, usize),
    /// A resource, by the same.
    Resource(usize),
    /// The targets of an entity's links, or with `true` the sources of those to it.
    Linked(Box<Self>, usize, bool),
    /// The fields of the link between two entities.
    Link(Box<[Self; 2]>, usize),
    /// What a map has under a key.
    Entry(Box<[Self; 2]>),
    /// The keys of a map.
    Keys(Box<Self>),
    /// A value of an enum, from its variant's place and fields.
    Variant(u32, Vec<Self>),
    /// The fields of an enum's value, if it is this variant.
    InVariant(Box<Self>, u32),
    /// Which of these names an enum's value has.
    VariantName(Box<Self>, Vec<String>),
    Convert(Box<Self>, Schema),
    /// Styled text without its styles.
    Plain(Box<Self>),
    Operation(Operator, Vec<Self>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Not,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Round,
    Floor,
    Count,
    Has,
    Join,
}

/// Loosest first. A symbol comes before any that it starts with.
const LEVELS: [&[(&str, Operator)]; 5] = {
    use Operator::*;
    [
        &[("or", Or)],
        &[("and", And)],
        &[
            ("==", Equal),
            ("!=", Unequal),
            ("<=", AtMost),
            (">=", AtLeast),
            ("<", Less),
            (">", Greater),
        ],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("/", Divide), ("%", Remainder)],
    ]
};
const COMPARISON: usize = 2;

const FUNCTIONS: [(&str, Operator); 6] = {
    use Operator::*;
    [("min", Min), ("max", Max), ("round", Round), ("floor", Floor), ("count", Count), ("has", Has)]
};

pub type Typed = (Expression, Schema);

/// What an expression can refer to.
pub trait Scope {
    fn variable(&self, name: &str) -> Result<(Variable, Schema), String>;
    fn component(&self, name: &str) -> Result<(usize, Schema), String>;
}

pub fn parse(text: &str, scope: &dyn Scope) -> Result<Typed, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("an expression can be {MAX_LENGTH} bytes long"));
    }
    let mut parser = Parser { rest: text, scope, depth: 0 };
    let typed = parser.level(0)?;
    match parser.rest.trim() {
        "" => Ok(typed),
        rest if rest.starts_with('=') => Err(format!("use `==` to compare, in `{text}`")),
        rest if rest.starts_with(['&', '|']) => {
            Err(format!("write `and` and `or` as words, in `{text}`"))
        }
        rest => Err(format!("cannot read `{rest}` in `{text}`")),
    }
}

/// Where the first braces that hold a `$` open.
pub fn find_braces(text: &str) -> Option<usize> {
    let holds_a_variable = |start: &usize| {
        text[start + 1..].split(['{', '}']).next().is_some_and(|it| it.contains('$'))
    };
    text.match_indices('{').map(|(start, _)| start).find(holds_a_variable)
}

/// Text in which braces that hold a `$` stand for an expression. A lone `$variable` needs no braces.
pub fn parse_text(text: &str, scope: &dyn Scope) -> Result<Typed, String> {
    let words = |words: &str| Expression::Constant(Value::String(words.into()));
    let value = |source: &str| match parse(source, scope).map(present)? {
        (value, schema) if is_text(&schema) || is_number(&schema) || schema == Schema::Bool => {
            Ok(value)
        }
        (value, Schema::Enum { variants, .. }) => Ok(enums::name_of(value, &variants)),
        (_, Schema::Entity) => {
            Err(format!("`{source}` is an entity, which has no text; show one of its fields"))
        }
        (_, schema) => {
            Err(format!("`{source}` is a {}, which cannot be shown", types::name(&schema)))
        }
    };
    let is_variable = text
        .strip_prefix('$')
        .is_some_and(|it| it.starts_with(char::is_alphabetic) && !it.contains(' '));
    let (mut parts, mut rest) = if is_variable { (vec![value(text)?], "") } else { (vec![], text) };
    while let Some(start) = find_braces(rest) {
        let (source, after) = rest[start + 1..].split_once('}').ok_or("a `{` has no `}`")?;
        parts.extend([words(&rest[..start]), value(source)?]);
        rest = after;
    }
    let joined = if parts.is_empty() {
        words(rest)
    } else {
        Expression::Operation(Operator::Join, parts.into_iter().chain([words(rest)]).collect())
    };
    Ok((joined, Schema::String))
}

/// An optional value as a plain one. Its node fails if it is missing.
pub fn present((expression, schema): Typed) -> Typed {
    match (&schema, types::required(&schema).clone()) {
        (Schema::Option(_), Schema::Text) | (Schema::Text, _) => {
            (Expression::Plain(expression.into()), Schema::String)
        }
        (Schema::Option(_), inner) => {
            (Expression::Convert(expression.into(), inner.clone()), inner)
        }
        _ => (expression, schema),
    }
}

/// A field of a struct, a variant of an enum, or a component of an entity.
pub fn member(typed: Typed, name: &str, scope: &dyn Scope) -> Result<Typed, String> {
    match present(typed) {
        (entity, Schema::Entity) => {
            let (ty, schema) = scope.component(name)?;
            Ok(match (Expression::Component(entity.into(), ty), schema) {
                (fields, Schema::Struct(it)) if it.as_enum().is_some() => {
                    enums::unwrapped(fields, &it)
                }
                typed => typed,
            })
        }
        // `struct Mood(other::Mood)` is described just as an enum is.
        typed @ (_, Schema::Enum { .. }) if name == "0" => Ok(typed),
        (value, Schema::Enum { name: ty, variants }) => {
            enums::inside(value, &variants, [&ty, name])
        }
        (value, Schema::Struct(record)) => match record.position(name) {
            Some(index) => {
                Ok((Expression::Field(value.into(), index), record.fields[index].schema.clone()))
            }
            None => Err(format!(
                "`{}` has no field `{name}`{}",
                record.name,
                spelling::hint(name, record.fields.iter().map(|it| it.name.as_str()))
            )),
        },
        (_, other) => Err(format!("a {} has no field `{name}`", types::name(&other))),
    }
}

struct Parser<'a> {
    rest: &'a str,
    scope: &'a dyn Scope,
    depth: usize,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbol);
        let after =
            after.filter(|after| !(symbol.ends_with(is_word) && after.starts_with(is_word)));
        after.map(|after| self.rest = after).is_some()
    }

    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|letter| !test(letter)).unwrap_or(self.rest.len()));
        taken
    }

    fn close(&mut self) -> Result<(), String> {
        if self.eat(")") { Ok(()) } else { Err("a `(` has no `)`".into()) }
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Typed, String>,
    ) -> Result<Typed, String> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(format!("an expression can nest {MAX_NESTING} deep"));
        }
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn level(&mut self, level: usize) -> Result<Typed, String> {
        let Some(operators) = LEVELS.get(level) else { return self.value() };
        if level == COMPARISON && self.eat("not") {
            return operation(
                Operator::Not,
                "not",
                vec![self.nested(|parser| parser.level(level))?],
            );
        }
        let mut left = self.level(level + 1)?;
        while let Some(&(symbol, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol))
        {
            left = operation(operator, symbol, vec![left, self.level(level + 1)?])?;
        }
        Ok(left)
    }

    fn value(&mut self) -> Result<Typed, String> {
        if self.eat("-") {
            let zero = (Expression::Constant(Value::Int(0)), WHOLE);
            operation(Operator::Subtract, "-", vec![zero, self.nested(Self::value)?])
        } else if self.eat("(") {
            self.nested(|parser| parser.level(0)).and_then(|inner| self.close().map(|()| inner))
        } else if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) {
            let (text, rest) = self.rest.split_once(quote).ok_or("a quotation has no end")?;
            self.rest = rest;
            Ok((Expression::Constant(Value::String(text.into())), Schema::String))
        } else if self.eat("$") {
            let (variable, schema) = self.scope.variable(self.take(is_word))?;
            let mut typed = (Expression::Variable(variable), schema);
            while let Some(rest) = self.rest.strip_prefix('.') {
                self.rest = rest;
                typed = member(
                    typed,
                    self.take(|letter| is_word(letter) || letter == ':'),
                    self.scope,
                )?;
            }
            Ok(typed)
        } else {
            self.rest = self.rest.trim_start();
            self.word()
        }
    }

    fn word(&mut self) -> Result<Typed, String> {
        let word = self.take(|letter| is_word(letter) || letter == '.');
        if let Some(&(name, function)) =
            FUNCTIONS.iter().find(|(name, _)| *name == word && self.eat("("))
        {
            let mut arguments = vec![self.nested(|parser| parser.level(0))?];
            while self.eat(",") {
                arguments.push(self.nested(|parser| parser.level(0))?);
            }
            return self.close().and_then(|()| operation(function, name, arguments));
        }
        let (value, schema) = match word {
            "" => return Err("a value is missing".into()),
            _ if self.rest.starts_with('(') => {
                return Err(format!(
                    "there is no function `{word}`; there are {}",
                    FUNCTIONS.map(|it| it.0).join(", ")
                ));
            }
            "true" | "false" => (Value::Bool(word == "true"), Schema::Bool),
            _ if let Ok(whole) = word.parse::<i64>() => (Value::Int(whole.into()), WHOLE),
            _ if let Ok(number) = word.parse::<f64>()
                && number.is_finite() =>
            {
                (Value::Float(number), Schema::F64)
            }
            _ => {
                return Err(format!(
                    "`{word}` means nothing here; a variable starts with `$`, and text stands in quotes"
                ));
            }
        };
        Ok((Expression::Constant(value), schema))
    }
}

fn operation(operator: Operator, symbol: &str, operands: Vec<Typed>) -> Result<Typed, String> {
    use Operator::*;
    let mut operands: Vec<_> = operands.into_iter().map(present).collect();
    if let (Equal | Unequal, [a, b]) = (operator, &mut operands[..]) {
        enums::against_text(a, b)?;
        enums::against_text(b, a)?;
    }
    let (operands, schemas): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
    let numbers = schemas.iter().all(is_number);
    let number =
        if schemas.iter().all(|it| matches!(it, Schema::Int(_))) { WHOLE } else { Schema::F64 };
    let schema = match (operator, &schemas[..]) {
        (Or | And | Not, _) if schemas.iter().all(|it| *it == Schema::Bool) => Schema::Bool,
        (Equal | Unequal, [a, b]) if types::fits(a, b) => Schema::Bool,
        (Less | AtMost | Greater | AtLeast, _) if numbers => Schema::Bool,
        (Add | Subtract | Multiply | Remainder | Min | Max, [_, _]) if numbers => number,
        (Divide, _) if numbers => Schema::F64,
        (Round | Floor, [_]) if numbers => WHOLE,
        (Count, [Schema::List(_) | Schema::Map(..)]) => WHOLE,
        (Has, [_]) => Schema::Bool,
        _ => {
            return Err(format!(
                "`{symbol}` cannot take {}",
                schemas.iter().map(types::name).collect::<Vec<_>>().join(" and ")
            ));
        }
    };
    Ok((Expression::Operation(operator, operands), schema))
}
