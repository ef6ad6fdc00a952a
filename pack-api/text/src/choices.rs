//! The answers that a prompt offers.

use std::fmt::Write;

use crate::{STYLE_END, STYLE_START, Text, is_printable};

/// In the place of a style. The label and the line follow in hex, so neither can end the mark.
const CHOICE: &str = "choice=";
const MOST_CHOICES: usize = 50;

impl Text {
    /// Offers an answer to a question's prompt. A client with buttons shows `label` on one, which
    /// sends `line`. Others show nothing, and any other answer can still be typed. Add these after
    /// the prompt's words and styles. The first 50 count.
    ///
    /// ```
    /// use mudhost_text::Text;
    ///
    /// let prompt = Text::from("Which way? ").choice("Left", "l").choice("Right", "r");
    /// assert_eq!(prompt.to_string(), "Which way? ");
    /// assert_eq!(prompt.choices()[1], ("Right".into(), "r".into()));
    /// ```
    pub fn choice(mut self, label: impl ToString, line: impl ToString) -> Self {
        let (label, line) = (to_hex(&label.to_string()), to_hex(&line.to_string()));
        let _ = write!(self.0, "{STYLE_START}{CHOICE}{label},{line}{STYLE_END}");
        self
    }

    /// Offers answers that are shown as they are typed. See [`Text::choice`].
    pub fn with_choices(self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        lines.into_iter().fold(self, |text, line| text.choice(line.as_ref(), line.as_ref()))
    }

    /// The label and the line of each answer that is offered.
    pub fn choices(&self) -> Vec<(String, String)> {
        let choices = self.0.split(STYLE_START).skip(1).filter_map(|piece| {
            let mark = piece.split_once(STYLE_END)?.0;
            let (label, line) = mark.strip_prefix(CHOICE)?.split_once(',')?;
            Some((from_hex(label)?, from_hex(line)?))
        });
        choices.take(MOST_CHOICES).collect()
    }
}

fn to_hex(words: &str) -> String {
    words.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn from_hex(hex: &str) -> Option<String> {
    let byte = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
    let bytes = (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?;
    Some(String::from_utf8(bytes).ok()?.chars().filter(|&it| is_printable(it)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_one_plain_line_and_no_words_can_forge_one() {
        let forged = Text::from(Text::new().choice("a", "b").as_encoded());
        assert_eq!(forged.choices(), []);
        let prompt = Text::from("? ").choice("b;\u{f}é,", "go\nquit").choice("None", "");
        let wanted = [("b;é,".into(), "goquit".into()), ("None".into(), String::new())];
        assert_eq!((prompt.to_string(), prompt.choices()), ("? ".into(), wanted.into()));
        assert_eq!(Text::new().with_choices(["x"; 60]).choices().len(), MOST_CHOICES);
    }
}
