//! What a pattern needs in order to be formatted.

use std::collections::BTreeSet;

use fluent_syntax::{
    ast::{Expression, InlineExpression, PatternElement},
    unicode::unescape_unicode_to_string,
};

use crate::Pattern;

/// Fluent gives up past this many in one formatting.
const MOST_PLACEABLES: usize = 100;
/// Over all the branches of a message and of those that it names.
const MOST_VISITS: usize = 5000;
/// Fluent's plural rules panic on numbers that are much longer.
const MOST_DIGITS: usize = 12;

#[derive(Debug, Default)]
pub struct Uses {
    /// Each `$variable`, and the `{target}` or `{item}` of each mark.
    pub inputs: BTreeSet<String>,
    /// The keys of messages, terms and marks.
    pub keys: BTreeSet<String>,
    /// Its text, in every branch.
    pub text: String,
}

/// Whether a key is a mark, such as `the-item.their`. A mark is no message: it comes out as it is
/// written, for the pack that tells the sentence to fill in for each reader.
pub fn is_mark(key: &str) -> bool {
    role(key).is_some()
}

fn role(key: &str) -> Option<&str> {
    let id = key.split('.').next()?;
    Some(id.strip_prefix("the-").unwrap_or(id))
        .filter(|it| ["actor", "target", "item", "words"].contains(it))
}

/// Follows the keys that it names through `find`. The error reads on from the message's key.
pub fn uses<'p>(
    pattern: &'p Pattern<'p>,
    find: &dyn Fn(&str) -> Option<&'p Pattern<'p>>,
) -> Result<Uses, String> {
    let mut walk = Walk { find, uses: Uses::default(), path: vec![], visits: 0 };
    match walk.pattern(pattern)? {
        ..=MOST_PLACEABLES => Ok(walk.uses),
        _ => Err(too_large()),
    }
}

fn too_large() -> String {
    format!("has over {MOST_PLACEABLES} parts in braces, with those of the messages that it names")
}

struct Walk<'f, 'p> {
    find: &'f dyn Fn(&str) -> Option<&'p Pattern<'p>>,
    uses: Uses,
    /// The keys that have been followed to here.
    path: Vec<String>,
    visits: usize,
}

/// Each method gives the most placeables that one formatting can meet.
impl<'p> Walk<'_, 'p> {
    fn pattern(&mut self, pattern: &'p Pattern<'p>) -> Result<usize, String> {
        pattern.elements.iter().try_fold(0, |count, element| match element {
            PatternElement::TextElement { value } => {
                self.uses.text += if self.path.is_empty() { value } else { "" };
                Ok(count)
            }
            PatternElement::Placeable { expression } => {
                Ok(count + 1 + self.expression(expression)?)
            }
        })
    }

    fn expression(&mut self, expression: &'p Expression<&'p str>) -> Result<usize, String> {
        match expression {
            Expression::Inline(inline) => self.inline(inline),
            Expression::Select { selector, variants } => {
                let longest = variants.iter().try_fold(0, |most: usize, variant| {
                    self.pattern(&variant.value).map(|count| most.max(count))
                });
                Ok(longest? + self.inline(selector)?)
            }
        }
    }

    fn inline(&mut self, inline: &'p InlineExpression<&'p str>) -> Result<usize, String> {
        self.visits += 1;
        if self.visits > MOST_VISITS || self.path.len() > MOST_PLACEABLES {
            return Err(too_large());
        }
        let key = |sign, id, attribute: Option<&str>| match attribute {
            Some(attribute) => format!("{sign}{id}.{attribute}"),
            None => format!("{sign}{id}"),
        };
        let (arguments, count) = match inline {
            InlineExpression::Placeable { expression } => return self.expression(expression),
            InlineExpression::StringLiteral { value } => {
                self.uses.text += &unescape_unicode_to_string(value);
                (None, 0)
            }
            InlineExpression::NumberLiteral { value } if value.len() > MOST_DIGITS => {
                return Err(format!("has a number of over {MOST_DIGITS} digits"));
            }
            InlineExpression::NumberLiteral { .. } => (None, 0),
            // A term's variables are its own parameters.
            InlineExpression::VariableReference { id } => {
                let is_in_term = self.path.iter().any(|key| key.starts_with('-'));
                self.uses.inputs.extend((!is_in_term).then(|| format!("${}", id.name)));
                (None, 0)
            }
            InlineExpression::MessageReference { id, attribute } => {
                (None, self.follow(key("", id.name, attribute.as_ref().map(|it| it.name)))?)
            }
            InlineExpression::TermReference { id, attribute, arguments } => {
                let key = key("-", id.name, attribute.as_ref().map(|it| it.name));
                (arguments.as_ref(), self.follow(key)?)
            }
            InlineExpression::FunctionReference { id, .. } if id.name != "NUMBER" => {
                return Err(format!("calls {}, but the only function is NUMBER", id.name));
            }
            InlineExpression::FunctionReference { arguments, .. } => {
                let is_large = |value: &InlineExpression<&str>| matches!(value, InlineExpression::NumberLiteral { value } if value.len() > 1);
                if arguments.named.iter().any(|it| is_large(&it.value)) {
                    return Err("asks NUMBER for more than 9 digits".into());
                }
                (Some(arguments), 0)
            }
        };
        let named = arguments.into_iter().flat_map(|it| &it.named).map(|it| &it.value);
        let mut values = arguments.into_iter().flat_map(|it| &it.positional).chain(named);
        values.try_fold(count, |count, value| Ok(count + self.inline(value)?))
    }

    fn follow(&mut self, key: String) -> Result<usize, String> {
        self.uses.keys.insert(key.clone());
        if let Some(role) = role(&key) {
            self.uses.inputs.insert(format!("{{{role}}}"));
            return Ok(1);
        } else if self.path.contains(&key) {
            return Err(format!("names `{key}`, which leads back to itself"));
        }
        let pattern = (self.find)(&key).ok_or_else(|| {
            let hint = if key.contains(['.', '-']) {
                String::new()
            } else {
                format!("; a variable is written `${key}`")
            };
            format!("names `{key}`, which is no message{hint}")
        })?;
        self.path.push(key);
        let count = self.pattern(pattern);
        self.path.pop();
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs_of_first(text: &str) -> Result<String, String> {
        let (wordings, _) = crate::parse(text);
        let find = |key: &str| wordings.iter().find(|it| it.key == key).map(|it| &it.pattern);
        uses(&wordings[0].pattern, &find).map(|it| Vec::from_iter(it.inputs).join(" "))
    }

    #[test]
    fn inputs_come_through_messages_but_not_through_terms() {
        let text =
            "a = { b } { -c(y: 1) } {the-item.dat}\nb = { $x ->\n *[one] { $z }\n }\n-c = { $y }";
        assert_eq!(inputs_of_first(text).unwrap(), "$x $z {item}");
    }

    #[test]
    fn what_could_not_be_formatted_is_an_error() {
        let doubling: String =
            (0..60).map(|n| format!("m{n} = {{ m{0} }}{{ m{0} }}\n", n + 1)).collect();
        for (text, cause) in [
            ("a = { name }", "`$name`"),
            ("a = { b }\nb = { a }", "leads back"),
            ("a = { UPPER($x) }", "only function"),
            ("a = { NUMBER($x, minimumFractionDigits: 99) }", "9 digits"),
            (&(doubling + "m60 = x"), "over 100"),
        ] {
            assert!(inputs_of_first(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
