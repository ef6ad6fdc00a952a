//! Zones and their commands.

use super::lines::{Lines, Result, flags, number, numbers, record_number};
use crate::world::{Reset, Vnum, Zone, vnum};

pub fn file(lines: &mut Lines) -> Vec<(Vnum, Zone)> {
    let mut is_first = true;
    let zones = lines.records(|lines, number| {
        let start = lines.read;
        match (header(lines, number), std::mem::take(&mut is_first)) {
            (Ok(zone), _) => Ok(Some(Zone { resets: commands(lines), ..zone })),
            (Err(error), true) => Err(error),
            // CircleMUD stops reading at the first zone's end.
            (Err(_), false) => {
                lines.read = start;
                lines.skip("text after a zone's end");
                Ok(None)
            }
        }
    });
    zones.into_iter().filter_map(|(number, zone)| Some((number, zone?))).collect()
}

fn header(lines: &mut Lines, own: Vnum) -> Result<Zone> {
    const HEADER: &str = "the zone's first and last room, lifespan and reset mode";
    let title = |line: &str| line.split('~').next().unwrap_or_default().to_string();
    let (mut builders, mut name) = (String::new(), title(lines.line("the zone's name")?));
    if lines.peek().is_some_and(|line| line.contains('~')) {
        (builders, name) = (name, title(lines.line("the zone's name")?));
    }
    let ([first, second, third], words) = lines.seek(HEADER, |it| it != "S", numbers)?;
    let (bottom, lifespan, mode, known) = match words.get(3).and_then(|it| number(it)) {
        Some(mode) if first <= second => (vnum(first).unwrap_or(0), third, mode, 4),
        // The oldest form gives only the last room.
        _ => (own.saturating_mul(100).min(vnum(first).unwrap_or(0) / 100 * 100), second, third, 3),
    };
    let tba = words.get(4..10).filter(|_| known == 4);
    lines.skip_fields(&words, if tba.is_some() { 10 } else { known });
    let level = |at: usize| number(tba?[at]).filter(|&it| it > 0);
    Ok(Zone {
        file: lines.file_name(),
        name,
        builders,
        bottom,
        flags: tba.map_or(0, |it| flags(it[0])),
        min_level: level(4),
        max_level: level(5),
        lifespan: (mode != 0).then_some(lifespan),
        resets: Vec::new(),
    })
}

fn commands(lines: &mut Lines) -> Vec<Reset> {
    let mut resets = Vec::new();
    while lines.peek().is_some_and(|it| !it.starts_with('$') && record_number(it).is_none())
        && let Ok(line) = lines.line("")
        && line.split_whitespace().next() != Some("S")
    {
        resets.push(command(line, lines.read).unwrap_or_else(|| {
            lines.skip("unknown zone commands, which were stepped over");
            // What depends on it runs if it would have been tried.
            Reset::new(lines.read, '?', line.split_whitespace().nth(1) == Some("1"), [0; 3])
        }));
    }
    resets
}

fn command(line: &str, at: usize) -> Option<Reset> {
    let mut letters = line.chars();
    let (command, rest) = (letters.next()?, letters.as_str());
    let words: Vec<_> = rest.split_whitespace().collect();
    let whole = |at: usize| words.get(at)?.parse::<i32>().ok();
    let [depends, args @ ..] = match command {
        'G' | 'R' => numbers(&words).map(|[depends, a, b]| [depends, a, b, -1])?,
        'M' | 'O' | 'E' | 'P' | 'D' | 'T' | 'V' => numbers(&words)?,
        _ => return None,
    };
    let mut reset = Reset::new(at, command, depends != 0, args);
    if command == 'V' {
        let skip_word = |text: &'_ str| {
            text.trim_start().trim_start_matches(|it: char| !it.is_whitespace()).len()
        };
        let value = (0..5).fold(rest, |text, _| &text[text.len() - skip_word(text)..]).trim_start();
        reset.variable = Some((words.get(4)?.to_string(), value.split('\t').next()?.into()));
    } else if reset.loads() {
        reset.further = whole(3).and(whole(4));
    }
    Some(reset)
}
