//! Echoing, for a client that has asked for character mode and so shows nothing that is typed.

use unicode_width::UnicodeWidthChar;

use super::Terminal;
use crate::{
    messages::ClientInput,
    render::Screen,
    telnet::{codes::SUPPRESS_GA, line_editor::LineEditor},
};

impl Terminal {
    pub(super) fn echoes(&self) -> bool {
        self.wants_echo && self.options.is_agreed(SUPPRESS_GA)
    }

    pub(super) fn settle_echo(&mut self) {
        if self.echoes() || !self.is_hidden {
            self.options.claim_echo(self.echoes(), &mut self.out);
        }
    }

    pub(super) fn edit(
        &mut self,
        change: impl FnOnce(&mut LineEditor) -> Option<ClientInput>,
    ) -> Option<ClientInput> {
        if !self.echoes() || self.is_hidden {
            return change(&mut self.editor);
        }
        let before = self.editor.typed();
        let line = change(&mut self.editor);
        if line.is_some() {
            self.at_prompt = false;
            self.out.extend(b"\r\n");
        } else {
            let screen = Screen::from(self.effective());
            show_change(&before, &self.editor.typed(), screen, &mut self.out);
        }
        line
    }

    pub(super) fn erase(&mut self, erase: fn(&mut LineEditor)) {
        self.edit(|editor| {
            erase(editor);
            None
        });
    }
}

/// Shows how the line that is being typed has changed.
pub fn show_change(before: &str, after: &str, screen: Screen, out: &mut Vec<u8>) {
    if let Some(erased) = before.strip_prefix(after) {
        let columns = erased.chars().filter_map(|letter| letter.width()).sum();
        out.extend(b"\x08 \x08".repeat(columns));
    }
    // One at a time, so that nothing is wrapped.
    for letter in after.strip_prefix(before).unwrap_or_default().chars() {
        match letter {
            ' '..='~' => out.push(letter as u8),
            _ => screen.render(&letter.to_string().into(), out),
        }
    }
}
