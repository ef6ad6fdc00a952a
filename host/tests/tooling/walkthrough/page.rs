//! Reads what a page of the docs tells its reader to do.

use std::fs;

pub const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A fenced block.
pub struct Block {
    pub heading: String,
    pub language: String,
    pub text: String,
    /// The latest path in backticks that came just before a block, followed by a colon.
    pub file: String,
}

pub fn read(page: &str) -> String {
    fs::read_to_string(format!("{CHECKOUT}/{page}")).unwrap()
}

pub fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut heading, mut file) = (Vec::new(), "", "");
    let page = read(page);
    let mut parts = page.split("```");
    while let (Some(prose), Some(fenced)) = (parts.next(), parts.next()) {
        let last_heading = prose.lines().rfind(|line| line.starts_with('#'));
        heading = last_heading.map_or(heading, |line| line.trim_start_matches(['#', ' ']));
        let named = prose.trim_end().strip_suffix("`:").and_then(|it| it.rsplit('`').next());
        file = named.unwrap_or(file);
        let (language, text) = fenced.split_once('\n').unwrap();
        let [heading, language, text, file] = [heading, language, text, file].map(String::from);
        blocks.push(Block { heading, language, text, file });
    }
    blocks
}

pub fn section(page: &str, heading: &str) -> Vec<Block> {
    let blocks: Vec<_> = blocks(page).into_iter().filter(|it| it.heading == heading).collect();
    assert!(!blocks.is_empty(), "{page} has no blocks under {heading:?}");
    blocks
}

/// Each typed line of a transcript, with the lines below it.
pub fn exchanges<'a>(transcript: &'a str, prompt: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut exchanges = Vec::new();
    for line in transcript.lines() {
        match line.strip_prefix(prompt) {
            Some(typed) => exchanges.push((typed, vec![])),
            None => exchanges.last_mut().expect("a transcript starts with a prompt").1.push(line),
        }
    }
    exchanges
}

/// Whether the output has these lines in this order, where `…` stands for anything.
pub fn shows(output: &str, lines: &[&str]) -> bool {
    let mut pieces = lines.iter().flat_map(|line| line.split('…'));
    pieces.try_fold(output, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// The text before and after a diff.
pub fn sides(diff: &str) -> [String; 2] {
    ['+', '-'].map(|other| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
    })
}
