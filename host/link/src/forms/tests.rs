use std::sync::LazyLock;

use mudhost_language::Locales;

use super::*;

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::of_host(Locales::of("en")));

fn read(forms: &Forms, line: &str) -> Result<Read, String> {
    forms.read(&ENGLISH, line, false).map_err(Into::into)
}

/// A command from patterns in which an argument's name says what it is.
fn forms(patterns: &[&str]) -> Result<Forms, String> {
    let form = |pattern: &&str| {
        let names = pattern.split('<').skip(1).filter_map(|rest| rest.split('>').next());
        let syntax = |name| match name {
            "lot" => Syntax::Integer { min: 0, max: 255 },
            "coins" => Syntax::Integer { min: 1, max: u64::MAX },
            "odds" => Syntax::Number,
            "word" => Syntax::Word,
            "text" => Syntax::Text,
            "side" => Syntax::Choice(["head", "heads", "tails"].map(Into::into).into()),
            _ => Syntax::Name(vec![]),
        };
        let arguments = names.map(|name| (syntax(name), true)).collect();
        Setting::Form { pattern: pattern.to_string(), arguments }
    };
    let name = patterns[0].split(' ').next().unwrap();
    let wording = Wording::new(&ENGLISH, "base", "command", name);
    Forms::new(&patterns.iter().map(form).collect::<Vec<_>>(), name, &wording, &mut vec![])
}

#[track_caller]
fn check(patterns: &[&str], cases: &[(&str, &str)]) {
    let forms = forms(patterns).unwrap();
    for (line, expected) in cases {
        let shown = |(form, values): (usize, Vec<Option<String>>)| {
            let values: Vec<_> = values.into_iter().map(|it| it.unwrap_or("-".into())).collect();
            format!("{form}: {}", values.join("/"))
        };
        let got = read(&forms, line).map_or_else(|it| it.lines().next().unwrap().into(), shown);
        assert_eq!(got, *expected, "for {line:?}");
    }
}

#[test]
fn numbers_are_checked_and_a_wrong_one_is_named() {
    check(
        &["bid <lot> <coins> [coins]"],
        &[
            ("7 50", "0: 7/50"),
            ("+7  1,000 COINS", "0: 7/1000"),
            ("-0 18446744073709551615", "0: 0/18446744073709551615"),
            ("７\u{3000}５０", "0: 7/50"),
            ("7 1,5", "COINS must be a whole number, not `1,5`."),
            ("7 ,500", "COINS must be a whole number, not `,500`."),
            ("7 2.5", "COINS must be a whole number, not `2.5`."),
            ("7 0", "COINS must be at least 1, not `0`."),
            ("7 -3 coins", "COINS must be at least 1, not `-3`."),
            ("256 1", "LOT must be at most 255, not `256`."),
            ("x 1", "LOT must be a whole number, not `x`."),
            ("7", "COINS is missing."),
            ("", "LOT is missing."),
            ("7 8 9", "Usage: bid LOT COINS [coins]"),
        ],
    );
    let huge = "9".repeat(60);
    let refusal = format!("LOT must be at most 255, not `{}`.", &huge[..40]);
    check(&["show <lot>"], &[(&huge, &refusal)]);
    check(
        &["wager <odds> on <side>"],
        &[
            ("1,000.5 on T", "0: 1000.5/tails"),
            ("2 on head", "0: 2/head"),
            ("2 on he", "In place of `he`, type one of head, heads."),
            ("2 on -", "In place of `-`, type one of head, heads, tails."),
            ("2 on", "One of head|heads|tails is missing."),
            ("NaN on tails", "ODDS must be a number, not `NaN`."),
            ("1e999 on tails", "ODDS must be a number, not `1e999`."),
        ],
    );
}

#[test]
fn names_and_text_share_the_words() {
    check(
        &["give <item> [to] <someone>"],
        &[
            ("key to the tower to old man", "0: key to the tower/old man"),
            ("red sword bob", "0: red sword/bob"),
            ("sword", "SOMEONE is missing."),
            ("sword to", "SOMEONE is missing."),
        ],
    );
    check(
        &["rent [<lot>] <horse> for <coins> hours"],
        &[
            ("", "HORSE is missing."),
            ("old mare for", "COINS is missing."),
            ("mare for 1 day", "Usage: rent [LOT] HORSE for COINS hours"),
        ],
    );
    check(
        &["ask <someone> [about] <text>"],
        &[
            ("old man about A  tale about İ", "0: old man/A  tale about İ"),
            ("bob why not", "0: bob/why not"),
        ],
    );
    check(
        &["buy [<lot>] <item> [from|at <someone>]"],
        &[
            ("2 red pears AT bob", "0: 2/red pears/bob"),
            ("pear", "0: -/pear/-"),
            ("2", "0: -/2/-"),
            ("2.pear x", "0: -/2.pear x/-"),
            ("300 pears", "LOT must be at most 255, not `300`."),
        ],
    );
}

#[test]
fn the_first_form_that_fits_runs_and_the_nearest_is_explained() {
    let patterns = ["fair", "fair sell <item> for <coins>", "fair see <lot>", "fair see <word>"];
    check(
        &patterns,
        &[
            ("", "0: "),
            ("Sell cap for 3", "1: cap/3"),
            ("see 3", "2: 3"),
            ("see Bob", "3: Bob"),
            ("sell cap", "COINS is missing."),
            ("sell cap for much", "COINS must be a whole number, not `much`."),
            ("see", "Usage: fair see LOT"),
        ],
    );
    let all =
        "Usage: fair\n       fair sell ITEM for COINS\n       fair see LOT\n       fair see WORD";
    assert_eq!(read(&forms(&patterns).unwrap(), "dance").unwrap_err(), all);
}

#[test]
fn a_long_line_does_not_try_every_split() {
    let forms = forms(&["x <a> <b> <c> <d> <e> <lot>"]).unwrap();
    assert!(read(&forms, &"a ".repeat(20_000)).unwrap_err().starts_with("LOT must be"));
}

#[test]
fn a_mistake_in_a_pattern_is_named() {
    for (pattern, problem) in [
        ("<item> x", "must start with"),
        ("", "must start with"),
        ("x [a", "lacks a `]`"),
        ("x a]", "in pairs"),
        ("x [a [b]]", "in pairs"),
        ("x [", "not a word"),
        ("x []", "not a word"),
        ("x <two words>", "has `<two`"),
        ("x a||b", "has `a||b`"),
        ("x [a] [b] [c] [d] [e]", "4 pairs"),
    ] {
        let error = forms(&[pattern]).unwrap_err();
        assert!(error.contains(problem), "{pattern}: {error}");
    }
    assert!(forms(&["x"; 33]).unwrap_err().contains("over 32 forms"));
    let error =
        |pattern, count| Form::new(0, pattern, &vec![(Syntax::Word, false); count]).unwrap_err();
    assert_eq!(error("x <a> <b>", 1), "has `<b>`, for which its function has no parameter");
    assert_eq!(error("x <a>", 2), "names 1 of the 2 arguments that its function takes");
    assert_eq!(error("x [<a>]", 1), "may leave out `<a>`, so its parameter must be an `Option`");
}
