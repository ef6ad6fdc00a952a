//! The patterns by which a keeper buys, such as `sword & (long | ^short)`.

use std::iter::Peekable;

const OPERATORS: &str = "()[]{}|+&*^'";

/// `has` says whether the thing has a word. The pattern's length limits how deep this goes.
pub fn fit(pattern: &str, has: &dyn Fn(&str) -> bool) -> bool {
    let spaced = |it: char| if OPERATORS.contains(it) { format!(" {it} ") } else { it.into() };
    let pattern: String = pattern.chars().map(spaced).collect();
    any(&mut pattern.split_whitespace().peekable(), has)
}

type Words<'a> = Peekable<std::str::SplitWhitespace<'a>>;

/// Words with nothing between them are alternatives too.
fn any(words: &mut Words, has: &dyn Fn(&str) -> bool) -> bool {
    let mut fits = false;
    while words.peek().is_some_and(|it| !")]}".contains(it)) {
        words.next_if(|it| "|+".contains(it));
        let mut all = one(words, has);
        while words.next_if(|it| "&*".contains(it)).is_some() {
            all &= one(words, has);
        }
        fits |= all;
    }
    fits
}

fn one(words: &mut Words, has: &dyn Fn(&str) -> bool) -> bool {
    match words.next() {
        Some("^" | "'") => !one(words, has),
        Some("(" | "[" | "{") => {
            let fits = any(words, has);
            words.next();
            fits
        }
        word => word.is_some_and(has),
    }
}
