//! Shop files, which have a form of their own.

use super::lines::{Lines, Result, flags, number};
use crate::world::{OBJECT_TYPES, Shop, Vnum, vnum};

/// Before version 3, the lists of goods and of types had this many lines, and no end mark.
const OLD_LIST: usize = 5;

pub fn file(lines: &mut Lines) -> Vec<(Vnum, Shop)> {
    let has_heading = lines.in_record().is_some();
    let is_v3 = has_heading && lines.line("").is_ok_and(|it| it.contains("v3."));
    lines.records(|lines, _| shop(lines, is_v3))
}

fn shop(lines: &mut Lines, is_v3: bool) -> Result<Shop> {
    let numbered = |line: &str| number(line).and_then(vnum);
    let (goods, types) = (!is_v3).then(|| old_lengths(lines)).unzip();
    let sells = list(lines, goods, "an object's number", numbered)?;
    let (charges, pays) = (rate(lines)?, rate(lines)?);
    let types = list(lines, types, "a type of object", bought)?;
    let mut messages = <[String; 7]>::default();
    for message in &mut messages {
        *message = lines.string("the keeper's message")?;
    }
    let [temper] = lines.numbers::<1>("the keeper's temper")?;
    let bits = flags(lines.line("the shop's flags")?);
    let [keeper] = lines.numbers("the keeper's number")?;
    let refuses = flags(lines.line("whom the shop turns away")?);
    let rooms = list(lines, (!is_v3).then_some(1), "a room's number", numbered)?;
    let mut hour = || lines.numbers("an hour of opening or closing").map(|[hour]| hour);
    let hours = [[hour()?, hour()?], [hour()?, hour()?]];
    Ok(Shop {
        sells,
        charges,
        pays,
        buys: (types.iter().map(|it| it.0)).filter(|&it| is_v3 || it != OBJECT_TYPES[0]).collect(),
        keywords: types.into_iter().filter(|it| !it.1.is_empty()).collect(),
        messages,
        temper,
        flags: bits,
        keeper: vnum(keeper),
        refuses,
        rooms,
        hours,
    })
}

/// Of the goods and the types, which some games have lengthened. Two rates stand between them.
fn old_lengths(lines: &mut Lines) -> (usize, usize) {
    let start = lines.read;
    let ahead = (0..OLD_LIST * 8).map_while(|_| lines.line("").ok().filter(|it| !it.contains('~')));
    let ahead: Vec<_> = ahead.collect();
    lines.read = start;
    match ahead.iter().position(|it| it.contains('.') && number(it).is_some()) {
        Some(goods) if ahead.len() > 2 * OLD_LIST + 2 => {
            (goods, ahead.len().saturating_sub(goods + 2))
        }
        _ => (OLD_LIST, OLD_LIST),
    }
}

fn list<T>(
    lines: &mut Lines,
    length: Option<usize>,
    what: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>> {
    let (what, mut list) = (format!("{what}, or -1"), Vec::new());
    for _ in 0..length.unwrap_or(usize::MAX) {
        let line = lines.line(&what)?;
        match number(line) {
            Some(..0) if length.is_none() => break,
            Some(..0) => {}
            _ if line.contains('~') || line.starts_with(['#', '$']) => {
                return Err(lines.expected(&what));
            }
            _ => match read(line) {
                Some(it) => list.push(it),
                None => {
                    lines.skip("unknown goods, types or rooms of shops, which were stepped over")
                }
            },
        }
    }
    Ok(list)
}

fn rate(lines: &mut Lines) -> Result<f64> {
    const WHAT: &str = "a rate, such as 1.15";
    let rate = lines.words(WHAT)?.first().and_then(|it| it.parse::<f64>().ok());
    rate.filter(|it| it.is_finite()).ok_or_else(|| lines.expected(WHAT))
}

/// A type, by its number or its name, and the keywords that follow it.
fn bought(line: &str) -> Option<(&'static str, String)> {
    let line = line.split(';').next()?.to_lowercase();
    let line =
        (line.replace("liq container", "liquid-container")).replace("fire weapon", "furniture");
    let line = line.replace("drinkcon", "liquid-container");
    let (kind, rest) = match number(&line) {
        Some(number) => (
            *OBJECT_TYPES.get(number as usize)?,
            line.trim_start_matches(|it: char| it.is_ascii_digit()),
        ),
        None => OBJECT_TYPES.iter().find_map(|&it| Some((it, line.strip_prefix(it)?)))?,
    };
    Some((kind, rest.trim().into()))
}
