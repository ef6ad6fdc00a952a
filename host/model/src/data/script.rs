//! A data file `KEY.luau`, which is the entry `[tree.KEY]` with a script in the place of nodes.
//!
//! Its other keys are its header: the comments of the form `-- key = value` that come before any code.
//! No script may begin with such a comment, so that its text can never pass for its header.

use std::path::Path;

use crate::{Node, SourceFile, Toml, node, nodes};

/// The key of an entry that has its text.
pub const SCRIPT: &str = "script";
/// Left unread, one of these would stop a script from running, or lift its limits.
const VITAL_KEYS: [&str; 2] = ["on", super::AUTHORITY];

/// The key of the script that a file in `data/` holds. A `.d.luau` file only gives types to an editor.
pub fn key_of(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_string_lossy();
    let is_script = path.extension()?.eq_ignore_ascii_case("luau") && !stem.ends_with(".d");
    is_script.then(|| stem.into())
}

/// `None` for a tree of nodes.
pub fn text_of(entry: &Node) -> Option<&str> {
    entry.get(SCRIPT)?.as_str()
}

/// The text as it will be once it has been written to a file and read again.
pub fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}

/// The key that a line would set in a header, and the line as TOML.
fn setting(line: &str) -> Option<(&str, &str)> {
    let toml = line.trim_start().strip_prefix("--")?.trim_start_matches('-').trim_start();
    let key = toml.split_once('=')?.0.trim_end();
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
    is_key.then(|| (key.split('.').next().unwrap_or(key), toml))
}

/// The lines that come before any code.
fn opening(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| line.starts_with("--") && !line.starts_with("--[");
    text.lines().take_while(move |line| line.trim().is_empty() || is_comment(line.trim_start()))
}

/// Refuses a script with a line that belongs in a header, and gives the number of that line.
pub fn check_text(text: &str) -> Result<(), (usize, String)> {
    let opening = opening(text).count();
    let stray = text.lines().zip(1..).find_map(|(line, number)| {
        let (key, toml) = setting(line)?;
        let is_vital = VITAL_KEYS.contains(&key) && node::parse(toml).is_ok();
        (number <= opening || is_vital).then_some((number, key))
    });
    let Some((line, key)) = stray else { return Ok(()) };
    Err((
        line,
        format!(
            "`-- {key} = ` is a line of a file's header, which comes before all code and is no part \
             of the script; set the key there or in the editor, or reword the comment"
        ),
    ))
}

/// The header's lines, and the script's text with the number of its first line.
fn split(text: &str) -> (Vec<&str>, &str, usize) {
    let mut header: Vec<_> = opening(text).collect();
    header.truncate(header.iter().rposition(|it| setting(it).is_some()).map_or(0, |last| last + 1));
    let has_gap = !header.is_empty() && text.lines().nth(header.len()).is_some_and(str::is_empty);
    let skipped = header.len() + usize::from(has_gap);
    let start: usize = text.split_inclusive('\n').take(skipped).map(str::len).sum();
    (header, &text[start..], skipped + 1)
}

/// The entry that a file holds.
pub fn read(source: &SourceFile) -> Result<Node, String> {
    let (header, text, line) = split(&source.text);
    let mut entries: Vec<(String, Node)> = Vec::new();
    // Every line keeps its number.
    let toml: Vec<_> = header.iter().map(|it| setting(it).map_or("", |it| it.1)).collect();
    let toml = SourceFile { path: source.path.clone(), text: toml.join("\n") };
    let explain = |error| {
        let hint =
            "above the code, a comment like `-- key = value` is a line of the header, in TOML";
        format!("{} ({hint})", toml.toml_error(&error))
    };
    for (key, value) in node::parse(&toml.text).map_err(explain)? {
        if [SCRIPT, "do"].contains(&key.as_str()) {
            return Err(format!(
                "{}:{}: a script's header has no `{key}`",
                source.path, value.line
            ));
        }
        entries.push((key, value));
    }
    entries.push((SCRIPT.into(), Node { line, value: Toml::String(normalize(text)) }));
    Ok(Node { line: 1, value: Toml::Table(entries) })
}

/// The text of a file that is to hold `entry`. What `old` says the same keeps its spelling, and
/// so do the comments in its header.
pub fn write(old: &SourceFile, entry: &Node) -> Result<String, String> {
    let before = read(old)?;
    let is_kept = |key: &str| nodes::same(before.get(key), entry.get(key));
    let mut changed: Vec<_> =
        entry.entries().iter().filter(|(key, _)| key != SCRIPT && !is_kept(key)).collect();
    // An editor sends them in any order.
    changed.sort_by_key(|(key, _)| (key != "on", !key.starts_with("for"), key == super::AUTHORITY));
    let spell = |(key, value): &(String, Node)| format!("-- {key} = {}\n", on_one_line(value));
    let mut text = String::new();
    for line in split(&old.text).0 {
        match setting(line) {
            Some((key, _)) if !is_kept(key) => {
                text.extend(changed.extract_if(.., |it| it.0 == key).map(spell))
            }
            _ => text += &format!("{line}\n"),
        }
    }
    text.extend(changed.into_iter().map(spell));
    // With no key below them, its comments would join the script.
    text = if entry.entries().len() > 1 { text + "\n" } else { String::new() };
    text += text_of(entry).unwrap_or_default();
    let written = SourceFile { path: old.path.clone(), text };
    match nodes::same(read(&written).ok().as_ref(), Some(entry)) {
        true => Ok(written.text),
        false => Err(format!("{} would not read back as the script that the game has", old.path)),
    }
}

/// TOML's own writer would break a string at each of its line breaks.
fn on_one_line(node: &Node) -> String {
    // A string in JSON is one in TOML, but for this character.
    let quoted = |text: &str| serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f");
    match &node.value {
        Toml::String(text) => quoted(text),
        Toml::List(items) => {
            format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", "))
        }
        Toml::Table(entries) => {
            let member = |(key, value): &(String, Node)| {
                let is_bare = key.is_ascii() && super::check_name(key).is_ok();
                let key = if is_bare { key.clone() } else { quoted(key) };
                format!("{key} = {}", on_one_line(value))
            };
            format!("{{ {} }}", entries.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        _ => nodes::to_text(node),
    }
}
