//! What a name and a password may be.

use mudhost_text::is_printable;
use mudhost_wire::Role;
use unicode_normalization::UnicodeNormalization;

use crate::AccountError;

/// Words that mean something at the login prompt, as a command's target, or as a speaker.
const RESERVED: &[&str] = &[
    "all", "connect", "console", "create", "help", "here", "me", "myself", "quit", "self",
    "somebody", "someone", "you",
];

/// A player with one of these names could pass for the staff, and ask others for their passwords.
const STAFF_TITLES: &[&str] = &[
    "builder",
    "gamemaster",
    "gm",
    "god",
    "immortal",
    "implementor",
    "mod",
    "mudhost",
    "operator",
    "owner",
    "root",
    "server",
    "staff",
    "superuser",
    "support",
    "system",
    "wizard",
];
/// These also do at the start or the end of a name, as in `AdminBob`.
const STAFF_AFFIXES: &[&str] = &["admin", "administrator", "moderator", "sysop"];

/// Names are ASCII, so that no letter of another alphabet can pass for somebody else's.
pub fn check_name(name: &str, role: Role) -> Result<(), AccountError> {
    let is_well_formed = (2..=24).contains(&name.len())
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if !is_well_formed {
        refuse("A name has 2 to 24 characters: a letter A-Z, then letters, digits, _ or -.")
    } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
        refuse("That name is reserved. Choose another.")
    } else if role == Role::Player && looks_like_staff(name) {
        refuse("That name is reserved for the staff. Choose another.")
    } else {
        Ok(())
    }
}

fn looks_like_staff(name: &str) -> bool {
    let numberless = name.trim_end_matches(|last: char| !last.is_ascii_alphabetic());
    let is_title = |name: &str| {
        let name = name.strip_prefix("the").unwrap_or(name);
        let mut affixes = STAFF_AFFIXES.iter().map(|affix| fold_lookalikes(affix));
        STAFF_TITLES.iter().any(|title| fold_lookalikes(title) == name)
            || affixes.any(|affix| name.starts_with(&affix) || name.ends_with(&affix))
    };
    [name, numberless]
        .map(fold_lookalikes)
        .iter()
        .any(|name| is_title(name) || name.strip_suffix('s').is_some_and(is_title))
}

/// Gives `Adm1n`, `Ad_min` and `admin` one spelling.
fn fold_lookalikes(name: &str) -> String {
    let fold = |letter: char| match letter.to_ascii_lowercase() {
        '0' => 'o',
        '1' | 'l' => 'i',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        other => other,
    };
    name.chars().filter(char::is_ascii_alphanumeric).map(fold).collect()
}

/// Keyboards differ in how they spell the same letters: `é` may be one character or two.
pub fn normalise_password(password: &str) -> String {
    password.nfkc().collect()
}

/// Spaces around a password are not part of it, as the one-line login could not tell them.
pub fn check_password(password: &str) -> Result<(), AccountError> {
    match normalise_password(password).trim().chars().count() {
        ..8 => refuse("A password needs at least 8 characters."),
        257.. => refuse("A password has at most 256 characters."),
        _ if password.chars().all(is_printable) => Ok(()),
        _ => refuse("A password cannot hold tabs or other control characters."),
    }
}

fn refuse(why: &str) -> Result<(), AccountError> {
    Err(AccountError::Refused(why.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_plain_and_unreserved() {
        for name in ["Al", "ann_b-2", &"a".repeat(24)] {
            assert_eq!(check_name(name, Role::Player), Ok(()));
        }
        for name in ["", "a", "2b", "_a", "a b", "a.b", "\u{410}nn", "ALL", &"a".repeat(25)] {
            assert!(check_name(name, Role::Admin).is_err(), "{name}");
        }
    }

    #[test]
    fn only_the_staff_get_names_that_look_like_the_staff() {
        let titles = "Admin ADMINS Adm1n Admln A-d-m-i-n Admin_2 AdminBob SysAdmin The_Staff R00t \
                      System7 Moderator Mod Own3r";
        for name in titles.split(' ') {
            assert!(check_name(name, Role::Player).is_err(), "{name}");
            assert_eq!(check_name(name, Role::Builder), Ok(()), "{name}");
        }
        for name in ["Badminton", "Godric", "Stafford", "Modesty", "Theo", "DarkWizard", "Groot"] {
            assert_eq!(check_name(name, Role::Player), Ok(()), "{name}");
        }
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
