//! The input is tried as an expression, as text with expressions in it, and as a type's name. It
//! also steers `model`.

mod model;

use std::time::Duration;

use mudhost_schema::{Encoding, Entity, Field, Int, Record, Schema, Value};
use mudhost_text::{Color, Text};
use mudhost_trees::{Evaluated, Sandbox};

use crate::{input::stretched_text, limits::within};

thread_local!(static RIG: Rig = Rig::new());

pub fn check(input: &[u8]) {
    RIG.with(|rig| {
        // Just within the longest expression, and then far beyond it.
        let (short, long) = (stretched_text(input, 480), stretched_text(input, 100_000));
        rig.check_source(&short);
        if long != short {
            rig.check_source(&long);
        }
        let (whole, flag) = (model::whole(&mut { input }, 0), model::flag(&mut { input }, 0));
        rig.check_value(&whole.source(0), whole.value.map(|it| Value::Int(it.into())));
        rig.check_value(&flag.source(0), flag.value.map(Value::Bool));
    });
}

struct Rig {
    sandbox: Sandbox,
    values: Vec<Value>,
}

impl Rig {
    fn new() -> Self {
        let int = |signed, bytes| Schema::Int(Int { signed, bytes });
        let optional = |schema: Schema| Schema::Option(schema.into());
        let some = |value: Value| Value::Option(Some(value.into()));
        let field =
            |name: &str, schema| Field { name: name.into(), schema, default: None, rules: vec![] };
        let fields = vec![field("max", Schema::F32), field("of", optional(Schema::Entity))];
        let record = Record { name: "Health".into(), fields };
        let health = Value::List(vec![Value::Float(0.5), Value::Option(None)]);
        let styled = Value::String(Text::new().styled(Color::Red, "red").as_encoded().into());
        let (variables, values) = [
            ("n", int(true, 4), Value::Int(-7)),
            ("u", int(false, 8), Value::Int(u64::MAX.into())),
            ("x", Schema::F64, Value::Float(1e307)),
            ("d", Schema::Duration, Value::Duration(Duration::from_millis(1500))),
            ("b", Schema::Bool, Value::Bool(true)),
            ("s", Schema::String, Value::String("{$n}".into())),
            ("t", optional(Schema::Text), some(styled.clone())),
            ("e", Schema::Entity, Value::Entity(Entity::new(1, 0))),
            ("o", optional(optional(int(false, 1))), some(some(Value::Int(3)))),
            ("z", optional(Schema::Bool), Value::Option(None)),
            ("l", Schema::List(Schema::Text.into()), Value::List(vec![styled])),
            ("h", optional(Schema::Struct(record.clone())), some(health)),
        ]
        .into_iter()
        .map(|(name, schema, value)| ((name, schema), value))
        .unzip();
        let scratch = tempfile::tempdir().unwrap();
        Self { sandbox: Sandbox::new(scratch.path(), variables, record).unwrap(), values }
    }

    fn run(&self, source: &str, is_text: bool) -> Result<(Schema, Evaluated), String> {
        within((1 << 20) + 512 * source.len(), || self.sandbox.run(source, is_text, &self.values))
    }

    fn check_source(&self, source: &str) {
        if let Some((_, name)) = Sandbox::declare(source) {
            assert_eq!(name, source);
            assert!(name.split(' ').count() <= 32, "a type can nest without end");
        }
        match self.run(source, true) {
            Ok((_, Evaluated::Value(Value::String(text)))) => {
                assert!(source.contains('$') || text == source);
                assert!(!text.contains('\u{e}') || source.contains('\u{e}'), "a style got in");
                assert!(!text.contains("inf") || source.contains('i'), "{text}");
            }
            Ok((_, Evaluated::Value(other))) => panic!("text became {other:?}"),
            Ok(_) => {}
            Err(why) => assert!(!why.is_empty() && source.contains('$')),
        }
        let (schema, evaluated) = match self.run(source, false) {
            Ok(accepted) => accepted,
            Err(why) => return assert!(!why.is_empty()),
        };
        assert!(source.len() <= 1000 && nesting(source) <= 32);
        if let Evaluated::Value(value) = &evaluated {
            // A port of the same type takes it without converting it.
            let written = Encoding::Postcard.write(&schema, value, &mut Vec::new());
            assert!(written.is_ok(), "{value:?} is no {schema}");
            assert!(!matches!(value, Value::Float(number) if !number.is_finite()));
        }
        match self.run(&format!(" ( {source} ) "), false) {
            Ok(bracketed) => assert_eq!(bracketed, (schema, evaluated)),
            Err(why) => assert!(why.starts_with("an expression can"), "{why}"),
        }
    }

    fn check_value(&self, source: &str, expected: Option<Value>) {
        match (self.run(source, false), expected) {
            (Ok((_, Evaluated::Value(value))), Some(expected)) if value == expected => {}
            (Ok((_, Evaluated::Fault(_))), None) => {}
            (Err(_), _) if source.len() > 1000 => {}
            (found, expected) => panic!("`{source}` is {expected:?}, not {found:?}"),
        }
    }
}

/// Of brackets, before any quotation.
fn nesting(source: &str) -> i32 {
    let steps = source.chars().take_while(|it| !matches!(it, '"' | '\''));
    let depths = steps.scan(0, |depth, letter| {
        *depth += i32::from(letter == '(') - i32::from(letter == ')');
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
