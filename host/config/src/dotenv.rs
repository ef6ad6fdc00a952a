//! The `.env` file. dotenvy gives no line numbers, and rejects hyphens in a pack's name and
//! lines that are meant for other programs.

pub struct Assignment<'a> {
    pub line: usize,
    pub name: &'a str,
    /// The error says what to do.
    pub value: Result<String, &'static str>,
}

/// Every line that is not blank or a comment. A quoted value may go on over several lines.
pub fn parse(text: &str) -> Vec<Assignment<'_>> {
    let mut assignments = Vec::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((line, words)) = lines.next() {
        let words = words.trim_start();
        if words.is_empty() || words.starts_with('#') {
            continue;
        }
        let words = words.strip_prefix("export ").unwrap_or(words).trim_start();
        let Some((name, rest)) = words.split_once('=') else {
            let name = words.split([' ', '\t', ':']).next().unwrap_or(words);
            assignments.push(Assignment { line, name, value: Err("write it as NAME=value") });
            continue;
        };
        let value = match rest.trim_start().split_at_checked(1) {
            Some((quote @ ("\"" | "'"), first)) => {
                let mut ahead = lines.clone();
                let value = quoted(quote == "\"", first, ahead.by_ref().map(|(_, words)| words));
                // Somebody else's stray quote must not swallow the settings below it.
                if value.is_ok() {
                    lines = ahead;
                }
                value
            }
            _ => Ok(rest.split(" #").next().unwrap_or(rest).trim().to_owned()),
        };
        assignments.push(Assignment { line, name: name.trim_end(), value });
    }
    assignments
}

fn quoted<'a>(
    double: bool,
    first: &'a str,
    more: impl Iterator<Item = &'a str>,
) -> Result<String, &'static str> {
    let quote = if double { '"' } else { '\'' };
    let mut value = String::new();
    for line in std::iter::once(first).chain(more) {
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' if double => match letters.next() {
                    Some('n') => value.push('\n'),
                    Some(escaped @ ('"' | '\\')) => value.push(escaped),
                    other => value.extend(std::iter::once('\\').chain(other)),
                },
                _ if letter != quote => value.push(letter),
                _ => {
                    return match letters.as_str().trim_start().chars().next() {
                        None | Some('#') => Ok(value),
                        Some(_) => Err("put the whole value inside one pair of quotes"),
                    };
                }
            }
        }
        value.push('\n');
    }
    Err("close its quote")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_in_every_form() {
        let text =
            "# note\nexport A = two words # why\nB=\"x\\n\\\"y\" # z\nC='a\\n\nb'\nD=\nE=a#b";
        let read: Vec<_> =
            parse(text).into_iter().map(|it| (it.line, it.name, it.value.unwrap())).collect();
        let expected = [
            (2, "A", "two words"),
            (3, "B", "x\n\"y"),
            (4, "C", "a\\n\nb"),
            (6, "D", ""),
            (7, "E", "a#b"),
        ];
        assert_eq!(read, expected.map(|(line, name, value)| (line, name, value.to_owned())));
    }

    #[test]
    fn an_open_quote_spoils_only_its_own_line() {
        let read = parse("A=\"open\nB=1");
        assert_eq!(read[0].value, Err("close its quote"));
        assert_eq!(read[1].value, Ok("1".into()));
    }
}
