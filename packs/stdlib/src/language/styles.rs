//! Gives plain names and descriptions the colours of their `Styled`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ReadStyles, Styled};

const COLORS: [(&str, Color, Color); 8] = [
    ("black", Color::Black, Color::BrightBlack),
    ("red", Color::Red, Color::BrightRed),
    ("green", Color::Green, Color::BrightGreen),
    ("yellow", Color::Yellow, Color::BrightYellow),
    ("blue", Color::Blue, Color::BrightBlue),
    ("magenta", Color::Magenta, Color::BrightMagenta),
    ("cyan", Color::Cyan, Color::BrightCyan),
    ("white", Color::White, Color::BrightWhite),
];

pub fn register(pack: &mut Pack) {
    pack.component::<Styled>();
    pack.on(check);
    pack.function(read);
}

fn read(_: &mut World, ReadStyles { marked }: ReadStyles) -> Outcome<Text> {
    let Ok(letters) = parse(&marked) else { return Ok(marked.into()) };
    Ok(paint(&String::from_iter(letters.iter().map(|it| it.0)), &letters).unwrap_or_default())
}

fn check(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    if checked.component == "stdlib:Styled"
        && let Some(Styled { name, short, long, details }) = world.get(checked.entity)
    {
        let texts = [name, short, long].into_iter().chain(details);
        checked.problems.extend(texts.filter_map(|it| parse(&it).err()));
    }
    Ok(())
}

/// Each letter with its style.
fn parse(marked: &str) -> Result<Vec<(char, Style)>, String> {
    let (mut letters, mut style, mut rest) = (Vec::new(), Style::PLAIN, marked);
    while let Some((before, after)) = rest.split_once('{') {
        letters.extend(before.chars().map(|it| (it, style)));
        if let Some(after) = after.strip_prefix('{') {
            letters.push(('{', style));
            rest = after;
            continue;
        }
        let (words, after) =
            after.split_once('}').ok_or("a `{` has no `}`; write a brace as `{{`")?;
        style = words.split_whitespace().try_fold(Style::PLAIN, |style, word| {
            with_word(style, word).ok_or_else(|| {
                format!(
                    "`{word}` is no style; there are such as `bold`, `bright-red` and `#ff8800`"
                )
            })
        })?;
        rest = after;
    }
    letters.extend(rest.chars().map(|it| (it, style)));
    Ok(letters)
}

fn with_word(style: Style, word: &str) -> Option<Style> {
    let named = |name| COLORS.iter().find(|it| it.0 == name);
    Some(match (word, word.strip_prefix('#'), word.strip_prefix("bright-")) {
        ("bold", ..) => style.bold(),
        ("underline", ..) => style.underline(),
        (_, Some(digits), _) if digits.len() == 6 => {
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            style.color(Color::Rgb(red, green, blue))
        }
        (_, _, Some(name)) => style.color(named(name)?.2),
        _ => style.color(named(word)?.1),
    })
}

/// `plain`, with the styles of `letters` where it has their words.
fn paint(plain: &str, letters: &[(char, Style)]) -> Option<Text> {
    let words: String = letters.iter().map(|it| it.0).collect();
    let (before, after) = plain.split_once(&words).filter(|_| !words.is_empty())?;
    let text =
        letters.chunk_by(|one, next| one.1 == next.1).fold(Text::from(before), |text, run| {
            text.styled(run[0].1, String::from_iter(run.iter().map(|it| it.0)))
        });
    Some(text.plain(after))
}

/// A text that handlers may have added to.
pub fn painted(plain: &str, marked: &str) -> Text {
    parse(marked.trim_end()).ok().and_then(|it| paint(plain, &it)).unwrap_or_else(|| plain.into())
}

/// Adds it [`painted`], and in the `usual` style where it has none of its own.
pub fn push(text: &mut Text, usual: Style, plain: &str, marked: &str) {
    match marked {
        "" => text.push(usual, plain),
        _ => text.append(&painted(plain, marked).in_style(usual)),
    }
}

/// As whichever of the marked texts has just these words.
pub fn one_of(plain: &str, marked: &[String]) -> Text {
    painted(plain, marked.iter().find(|it| has_words(it.trim_end(), plain)).map_or("", |it| it))
}

fn has_words(marked: &str, plain: &str) -> bool {
    parse(marked).is_ok_and(|letters| letters.iter().map(|it| it.0).eq(plain.chars()))
}

/// Words that have a thing's name in them, perhaps with a capital, another article or a count.
pub fn with_name(plain: &str, marked: &str) -> Text {
    let mut letters = parse(marked).unwrap_or_default();
    let after_article = letters.iter().position(|it| it.0 == ' ').map_or(0, |at| at + 1);
    let found = paint(plain, &letters).or_else(|| {
        let first = &mut letters.first_mut()?.0;
        *first = first.to_uppercase().next()?;
        paint(plain, &letters).or_else(|| paint(plain, &letters[after_article..]))
    });
    found.unwrap_or_else(|| plain.into())
}

/// The marked name, while it is still that of the thing. Otherwise it is empty.
pub fn marked_name(world: &World, thing: Entity, name: &str) -> String {
    let marked = world.get::<Styled>(thing).map(|it| it.name);
    marked.filter(|it| has_words(it, name)).unwrap_or_default()
}

/// Words that have the thing's name in them.
pub fn naming(world: &World, thing: Entity, words: &str) -> Text {
    match world.has::<Styled>(thing) {
        true => with_name(words, &marked_name(world, thing, &super::name(world, thing))),
        false => words.into(),
    }
}
