//! How the game's language writes the letters that a client cannot show.

use mudhost_language::{Catalogue, HOST};
use mudhost_text::{Fallback, Words, is_printable};

/// The table `ascii-spellings`: `ä > ae, Ä > Ae`.
#[derive(Default)]
pub struct Spellings(Vec<(char, String)>);

impl Spellings {
    pub fn of(catalogue: &Catalogue) -> Self {
        let table =
            catalogue.pack(HOST).and_then(|it| it.format("ascii-spellings", &[], Fallback::Never));
        let rule = |rule: &str| {
            let (letter, spelling) = rule.split_once('>').filter(|it| it.1.is_ascii())?;
            Some((letter.trim().parse().ok()?, spelling.trim().into()))
        };
        Self(Words::from(table.unwrap_or_default()).iter().filter_map(rule).collect())
    }

    /// Appends the letter of `span` that starts at `at`, in ASCII.
    pub fn push(&self, words: &mut String, span: &str, (at, letter): (usize, char)) {
        let stated = self.0.iter().find(|it| it.0 == letter).map(|it| it.1.as_str());
        let is_among_capitals = stated.is_some()
            && letter.is_uppercase()
            && (span[..at].ends_with(char::is_uppercase)
                || span[at + letter.len_utf8()..].starts_with(char::is_uppercase));
        let spelling = stated.or_else(|| deunicode::deunicode_char(letter)).unwrap_or("?");
        let letters = spelling.chars().filter(|&it| is_printable(it));
        words
            .extend(letters.map(|it| if is_among_capitals { it.to_ascii_uppercase() } else { it }));
    }
}

#[cfg(test)]
mod tests {
    use mudhost_config::Config;
    use mudhost_language::Locales;

    use super::*;
    use crate::{ClientOutput, Terminal};

    #[test]
    fn a_language_spells_its_own_letters_and_lends_them_to_no_other() {
        let mut config = Config::default();
        config.net.ascii = true;
        for (language, shown) in [
            ("de-at", "\"Ueberall\" Bruecke BEHAELTER Mass cafe\r\n"),
            ("tr", ",,Uberall\" Brucke BEHALTER Mass cafe\r\n"),
        ] {
            let catalogue =
                Catalogue::of_host(Locales { language: language.into(), ..Locales::default() });
            let mut terminal = Terminal::open(&config, None);
            terminal.take_output();
            terminal.show(
                vec![ClientOutput::Text("„Überall“ Brücke BEHÄLTER Maß café".into())],
                &catalogue,
            );
            assert_eq!(String::from_utf8(terminal.take_output()).unwrap(), shown);
        }
    }
}
