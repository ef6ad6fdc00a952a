//! The commands that a line stands for, given a player's aliases.

use std::collections::BTreeMap;

use super::typed::first_word;

pub const LONGEST_LINE: usize = 4096;
const LONGEST_FILLED: usize = 2 * LONGEST_LINE;
/// What one typed line may become.
pub const MOST_COMMANDS: usize = 20;
/// How often it may use an alias on the way, which bounds its cost.
pub const MOST_USES: usize = 100;

#[derive(Debug)]
pub enum Excess {
    Commands,
    Uses,
    Length,
    /// The aliases that lead back to one of themselves.
    Circle(Vec<String>),
}

pub fn expand(aliases: &BTreeMap<String, String>, lines: &[String]) -> Result<Vec<String>, Excess> {
    let mut expansion = Expansion { aliases, open: Vec::new(), uses: 0, lines: Vec::new() };
    lines.iter().try_for_each(|line| expansion.add(line))?;
    Ok(expansion.lines)
}

struct Expansion<'a> {
    aliases: &'a BTreeMap<String, String>,
    /// The aliases that led here.
    open: Vec<String>,
    uses: usize,
    lines: Vec<String>,
}

impl Expansion<'_> {
    fn add(&mut self, line: &str) -> Result<(), Excess> {
        let Self { aliases, open, uses, lines } = self;
        let (word, arguments) = first_word(line.trim());
        // In its own alias a word means the command, as in `alias look look;exits`.
        let Some(body) = aliases.get(&word).filter(|_| open.last() != Some(&word)) else {
            lines.push(line.trim().into());
            return match lines.len() {
                ..=MOST_COMMANDS => Ok(()),
                _ => Err(Excess::Commands),
            };
        };
        if open.contains(&word) {
            return Err(Excess::Circle([&open[..], &[word]].concat()));
        }
        *uses += 1;
        if *uses > MOST_USES {
            return Err(Excess::Uses);
        }
        open.push(word);
        let words: Vec<_> = arguments.split_whitespace().take(9).collect();
        // Split first, so that a `;` in the arguments stays text.
        let mut commands = body.split(';').peekable();
        while let Some(command) = commands.next() {
            let filled = match commands.peek().is_none() && !body.contains('$') {
                true => format!("{command} {arguments}"),
                false => fill(command, arguments, &words),
            };
            if filled.len() > LONGEST_FILLED {
                return Err(Excess::Length);
            }
            self.add(&filled)?;
        }
        self.open.pop();
        Ok(())
    }
}

/// It stops once the line is too long.
fn fill(command: &str, arguments: &str, words: &[&str]) -> String {
    let mut pieces = command.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        match piece.as_bytes().first() {
            _ if filled.len() > LONGEST_FILLED => break,
            Some(b'*') => filled.extend([arguments, &piece[1..]]),
            Some(digit @ b'1'..=b'9') => {
                let word = words.get(usize::from(digit - b'1')).copied();
                filled.extend([word.unwrap_or_default(), &piece[1..]]);
            }
            _ => filled.extend(["$", piece]),
        }
    }
    filled
}
