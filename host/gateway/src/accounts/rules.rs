//! What a name and a password may be.

use mudhost_text::is_printable;

use super::AccountError;

/// Words that mean something at the login prompt, as a command's target, or as a speaker.
const RESERVED: &[&str] = &[
    "all", "connect", "console", "create", "help", "here", "me", "myself", "quit", "self",
    "somebody", "someone", "you",
];

/// Names are ASCII, so that no letter of another alphabet can pass for somebody else's.
pub fn check_name(name: &str) -> Result<(), AccountError> {
    let is_well_formed = (2..=24).contains(&name.len())
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if !is_well_formed {
        refuse("A name has 2 to 24 characters: a letter A-Z, then letters, digits, _ or -.")
    } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
        refuse("That name is reserved. Choose another.")
    } else {
        Ok(())
    }
}

/// Spaces around a password are not part of it, as the one-line login could not tell them.
pub fn check_password(password: &str) -> Result<(), AccountError> {
    match password.trim().chars().count() {
        ..4 => refuse("A password needs at least 4 characters."),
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
            assert_eq!(check_name(name), Ok(()));
        }
        for name in ["", "a", "2b", "_a", "a b", "a.b", "\u{410}nn", "ALL", &"a".repeat(25)] {
            assert!(check_name(name).is_err(), "{name}");
        }
    }

    #[test]
    fn passwords_are_counted_in_letters() {
        assert_eq!(check_password("a b c"), Ok(()));
        for password in ["ééé", " abc ", "ab\tcd", &"a".repeat(257)] {
            assert!(check_password(password).is_err(), "{password}");
        }
    }
}
