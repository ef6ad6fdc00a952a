//! What a name and a password may be.

use std::ops::RangeInclusive;

use mudhost_language::{Catalogue, text, words};
use mudhost_text::is_printable;
use mudhost_wire::Role;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::{GeneralSecurityProfile, MixedScript};

use crate::{Refusal, likeness::Likeness, refusal::AnyLanguage};

const NAME_LETTERS: RangeInclusive<usize> = 2..=24;
const PASSWORD_LETTERS: RangeInclusive<usize> = 8..=256;
/// On one letter. Burmese needs this many.
const MAX_MARKS: usize = 4;
/// Of those that Latin, Greek and Cyrillic share. Vietnamese needs this many.
const MAX_ACCENTS: usize = 2;

/// All that can be told without the other accounts. The catalogue has the reserved words.
pub fn check_name(name: &str, role: Role, catalogue: &Catalogue) -> Result<(), Refusal> {
    let name = normalise_name(name)?;
    let reserved = [
        words!(catalogue, "input-reserved-names"),
        words!(catalogue, "input-login-create"),
        words!(catalogue, "input-login-connect"),
        words!(catalogue, "input-login-help"),
        words!(catalogue, "input-login-quit"),
    ];
    let likeness = Likeness::of(&name);
    let is_like = |word| likeness.resembles(&Likeness::of(word));
    if reserved.iter().flat_map(|words| words.understood()).any(is_like) {
        Err(text!(AnyLanguage, "name-reserved"))
    } else if role == Role::Player && looks_like_staff(&name, catalogue) {
        Err(text!(AnyLanguage, "name-reserved-for-staff"))
    } else {
        Ok(())
    }
}

/// The name as it is stored, if it is made of letters that UTS #39 allows, in one script.
pub fn normalise_name(typed: &str) -> Result<String, Refusal> {
    let name: String = typed.nfkc().collect();
    let is_well_formed = NAME_LETTERS.contains(&name.chars().count())
        && name.starts_with(char::is_alphabetic)
        && name.chars().all(|it| is_in_names(it) && it.identifier_allowed())
        && has_plain_marks(&name)
        // These count as letters, and look like apostrophes.
        && name.contains(|it: char| it.is_alphabetic() && !('\u{2b0}'..='\u{2ff}').contains(&it));
    if !is_well_formed {
        Err(text!(AnyLanguage, "name-malformed"))
    } else if !name.is_single_script() {
        Err(text!(AnyLanguage, "name-mixed-scripts"))
    } else {
        Ok(name)
    }
}

pub fn is_in_names(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character) || matches!(character, '_' | '-')
}

/// Each mark is on a letter, which has it once, and has few others.
fn has_plain_marks(name: &str) -> bool {
    let characters: Vec<_> = name.nfd().collect();
    characters.chunk_by(|_, next| is_combining_mark(*next)).all(|cluster| {
        let (base, marks) = (cluster[0], &cluster[1..]);
        let accents = marks.iter().filter(|it| ('\u{300}'..='\u{36f}').contains(*it));
        !is_combining_mark(base)
            && (marks.is_empty() || base.is_alphabetic())
            && marks.len() <= MAX_MARKS
            && accents.count() <= MAX_ACCENTS
            && (1..marks.len()).all(|at| !marks[..at].contains(&marks[at]))
    })
}

/// A player with such a name could pass for the staff, and ask others for their passwords.
fn looks_like_staff(name: &str, catalogue: &Catalogue) -> bool {
    let all = |words: mudhost_text::Words| -> Vec<_> {
        words.understood().flat_map(spellings).filter(|it| !it.is_empty()).collect()
    };
    let titles = all(words!(catalogue, "input-staff-titles"));
    let affixes = all(words!(catalogue, "input-staff-affixes"));
    let is_title = |name: &str| {
        let name = name.strip_prefix("the").unwrap_or(name);
        titles.iter().any(|title| title == name)
            || affixes.iter().any(|affix| name.starts_with(affix) || name.ends_with(affix))
    };
    let numberless = name.trim_end_matches(|last: char| last.is_numeric() || "_-".contains(last));
    let mut spellings = [name, numberless].into_iter().flat_map(spellings);
    spellings.any(|name| is_title(&name) || name.strip_suffix('s').is_some_and(is_title))
}

/// Gives `Adm1n`, `Ad_min` and `admin` a spelling in common.
fn spellings(name: &str) -> Vec<String> {
    let as_letter = |character| match character {
        '3' => Some('e'),
        '4' => Some('a'),
        '5' => Some('s'),
        '_' | '-' | ' ' => None,
        other => Some(other),
    };
    Likeness::of(name)
        .keys()
        .iter()
        .map(|key| key.chars().filter_map(as_letter).collect())
        .collect()
}

/// Keyboards differ in how they spell the same letters: `é` may be one character or two.
pub fn normalise_password(password: &str) -> String {
    password.nfkc().collect()
}

/// Spaces around a password are not part of it, as the one-line login could not tell them.
pub fn check_password(password: &str) -> Result<(), Refusal> {
    let (least, most) = PASSWORD_LETTERS.into_inner();
    match normalise_password(password).trim().chars().count() {
        count if count < least => Err(text!(AnyLanguage, "password-too-short", least)),
        count if count > most => Err(text!(AnyLanguage, "password-too-long", most)),
        _ if password.chars().all(is_printable) => Ok(()),
        _ => Err(text!(AnyLanguage, "password-has-controls")),
    }
}

#[cfg(test)]
mod tests {
    use mudhost_language::Locales;

    use super::*;
    use crate::refusal::ENGLISH;

    #[test]
    fn names_are_plain_and_unreserved() {
        for name in ["Al", "Ali", "ann_b-2", &"a".repeat(24)] {
            assert_eq!(check_name(name, Role::Player, &ENGLISH), Ok(()));
        }
        for name in ["", "a", "2b", "_a", "a b", "a.b", "\u{410}nn", "ALL", &"a".repeat(25)] {
            assert!(check_name(name, Role::Admin, &ENGLISH).is_err(), "{name}");
        }
    }

    #[test]
    fn a_name_is_in_any_one_script_with_nothing_hidden_or_stacked() {
        let names =
            "Jürgen Nguyễn Иван_2 Σοφία 李白 山田たろう ルーク 김철수 محمد דוד प्रिया น้ำฝน ကျော်";
        for name in names.split(' ').chain([&*"я".repeat(24)]) {
            assert_eq!(check_name(name, Role::Player, &ENGLISH), Ok(()), "{name}");
        }
        let names = "李 Ann李 た김 An\u{200d}n An\u{ad}n An\u{fe0f}n 김\u{3164} ᴀɴɴ ʼʼ Ann😀 \u{93f}क \
                     Aq\u{301}\u{301} Aq\u{301}\u{302}\u{303} A-\u{301} e\u{301}";
        for name in names.split(' ') {
            assert!(normalise_name(name).is_err(), "{name}");
        }
    }

    #[test]
    fn only_the_staff_get_names_that_look_like_the_staff() {
        let titles = "Admin ADMINS Adm1n Admln A-d-m-i-n Admin_2 AdminBob SysAdmin The_Staff R00t \
                      System7 Moderator Mod Own3r Ádmin Adrnin ЅУЅТЕМ";
        for name in titles.split(' ') {
            assert!(check_name(name, Role::Player, &ENGLISH).is_err(), "{name}");
            assert_eq!(check_name(name, Role::Builder, &ENGLISH), Ok(()), "{name}");
        }
        for name in ["Badminton", "Godric", "Stafford", "Modesty", "Theo", "DarkWizard", "Groot"] {
            assert_eq!(check_name(name, Role::Player, &ENGLISH), Ok(()), "{name}");
        }
    }

    #[test]
    fn a_language_reserves_its_own_words_beside_the_english() {
        let german = Catalogue::of_host(Locales::of("de"));
        for name in ["Alle", "AIIe", "ІСН", "Hilfe", "Verbinde", "Spielleiter2", "Gottin"] {
            assert_eq!(check_name(name, Role::Player, &ENGLISH), Ok(()), "{name}");
            assert!(check_name(name, Role::Player, &german).is_err(), "{name}");
        }
        assert!(check_name("Quit", Role::Admin, &german).is_err());
    }

    #[test]
    fn passwords_are_counted_in_letters() {
        assert_eq!(check_password("a b c de"), Ok(()));
        for password in
            ["ééééééé", &"e\u{301}".repeat(7), " abcdefg ", "abcd\tefgh", &"a".repeat(257)]
        {
            assert!(check_password(password).is_err(), "{password}");
        }
    }
}
