//! One telnet client as a state machine: bytes become lines, and output becomes bytes.

use mudhost_config::Config;

use super::{
    codes::*,
    editor::Editor,
    options::Options,
    parser::{Event, Parser},
};
use crate::{
    connection::{Shown, Typed},
    render::{DEFAULT_WIDTH, Screen},
};

pub struct Terminal {
    parser: Parser,
    editor: Editor,
    options: Options,
    screen: Screen,
    /// The client's cursor stands after a prompt.
    at_prompt: bool,
}

impl Terminal {
    pub fn open(config: &Config, out: &mut Vec<u8>) -> Self {
        let (color, ascii) = (config.net.color, config.net.ascii);
        Self {
            parser: Parser::default(),
            editor: Editor::new(config.limits.line_bytes as usize),
            options: Options::offer(out),
            screen: Screen { width: DEFAULT_WIDTH, color, ascii },
            at_prompt: false,
        }
    }

    pub fn receive(&mut self, bytes: &[u8], out: &mut Vec<u8>, mut on_line: impl FnMut(Typed)) {
        for event in bytes.iter().filter_map(|&byte| self.parser.push(byte)) {
            match event {
                Event::Data(byte) => {
                    if let Some(typed) = self.editor.push(byte) {
                        // The client echoed the line's end, unless it was told not to.
                        self.at_prompt &= self.options.is_typing_hidden();
                        on_line(typed);
                    }
                }
                Event::Command(ERASE_LETTER) => self.editor.erase_letter(),
                Event::Command(ERASE_LINE | INTERRUPT) => self.editor.erase_line(),
                Event::Command(_) => {}
                Event::Negotiation { verb, option } => self.options.hear(verb, option, out),
                Event::Subnegotiation(sub) => {
                    if let [NAWS, high, low, _, _] = sub[..] {
                        self.screen.width = match u16::from_be_bytes([high, low]) {
                            0 => DEFAULT_WIDTH,
                            width => width.into(),
                        };
                    }
                }
            }
        }
    }

    pub fn show(&mut self, shown: &Shown, out: &mut Vec<u8>) {
        match shown {
            Shown::Text(text) => {
                self.leave_prompt(out);
                self.screen.render(text, out);
                out.extend(b"\r\n");
            }
            Shown::Prompt(prompt) => {
                self.leave_prompt(out);
                match prompt {
                    Some(prompt) => self.screen.render(prompt, out),
                    None => out.extend(b"> "),
                }
                out.extend(self.options.prompt_end());
                self.at_prompt = true;
            }
            Shown::Hide(hidden) => self.options.hide_typing(*hidden, out),
        }
    }

    fn leave_prompt(&mut self, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.at_prompt) {
            out.extend(b"\r\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn open() -> Terminal {
        let mut config = Config::default();
        config.limits.line_bytes = 16;
        Terminal::open(&config, &mut Vec::new())
    }

    fn feed(terminal: &mut Terminal, bytes: &[u8]) -> (Vec<Typed>, Vec<u8>) {
        let (mut lines, mut out) = (Vec::new(), Vec::new());
        terminal.receive(bytes, &mut out, |typed| lines.push(typed));
        (lines, out)
    }

    fn show(terminal: &mut Terminal, shown: Shown) -> Vec<u8> {
        let mut out = Vec::new();
        terminal.show(&shown, &mut out);
        out
    }

    /// What a client sends, and the one line that it means.
    const LINES: &[(&[u8], &str)] = &[
        (b"a\r\n", "a"),
        (b"b\r\0", "b"),
        (b"c\n", "c"),
        (b"\r\n", ""),
        (b"d\r\xff\xf1\n", "d"),
        ("né日\x08\x7fo\n".as_bytes(), "no"),
        (b"\x08caf\xe9\xe9\x08\n", "café"),
        (b"\xff\xff\n", "ÿ"),
        (b"\x1b[Al\x1bOBo\x1b[1;5Co\x04k\x1b\n", "look"),
        ("a\tb\u{9b}\u{202e}\x07\n".as_bytes(), "a b"),
        (b"oops\xff\xf4\xff\xfd\x06ok\n", "ok"),
        (b"x\xff\xf8yz\xff\xf7\n", "y"),
        (b"a\xff\xfa\x1f\x00\xff\xff\x00\xf0\xff\xf0b\n", "ab"),
        (b"a\xff\xfa\x1f\x00\xff\x00\x0a\xff\xf0b\n", "ab"),
        (b"\xff\xfa\xc9Core\r\n\xff\xf0sixteen letters!\n", "sixteen letters!"),
    ];

    #[test]
    fn a_long_line_or_subnegotiation_is_dropped_whole() {
        let sub = [&[IAC, SB, NAWS][..], &[b'x'; 10_000], &[IAC, SE]].concat();
        let (lines, _) = feed(&mut open(), &[b"seventeen letters\n", &sub[..], b"a\n"].concat());
        assert_eq!(lines, [Typed::TooLong, Typed::Line("a".into())]);
    }

    #[test]
    fn requests_are_answered_and_refusals_are_not() {
        let mut terminal = open();
        for ([verb, option], reply) in [
            ([DO, ECHO], Some(WONT)),
            ([DONT, ECHO], None),
            ([DO, 3], Some(WONT)),
            ([WILL, 24], Some(DONT)),
            ([WONT, 24], None),
            ([WILL, NAWS], None),
            ([WILL, NAWS], None),
            ([WONT, NAWS], Some(DONT)),
            ([DO, TIMING_MARK], Some(WILL)),
            ([DO, TIMING_MARK], Some(WILL)),
        ] {
            let expected = reply.map_or(vec![], |verb| vec![IAC, verb, option]);
            assert_eq!(feed(&mut terminal, &[IAC, verb, option]).1, expected, "{verb} {option}");
        }
    }

    #[test]
    fn hiding_never_waits_for_an_answer() {
        let mut terminal = open();
        for (hidden, verb) in [(true, WILL), (false, WONT), (true, WILL), (false, WONT)] {
            assert_eq!(show(&mut terminal, Shown::Hide(hidden)), [IAC, verb, ECHO]);
        }
    }

    #[test]
    fn output_starts_on_a_fresh_line() {
        let mut terminal = open();
        assert_eq!(show(&mut terminal, Shown::Prompt(None)), b"> \xff\xf9");
        assert_eq!(show(&mut terminal, Shown::Text("a".into())), b"\r\na\r\n");
        feed(&mut terminal, &[IAC, DO, END_OF_RECORD]);
        assert_eq!(show(&mut terminal, Shown::Prompt(None)), b"> \xff\xef");
        feed(&mut terminal, b"look\r\n");
        assert_eq!(show(&mut terminal, Shown::Text("b".into())), b"b\r\n");
    }

    #[test]
    fn the_window_sets_the_width() {
        let mut terminal = open();
        for (size, width) in [(&[0, 255, 255, 0, 240][..], 255), (&[0, 0, 0, 0], 80)] {
            feed(&mut terminal, &[&[IAC, SB, NAWS], size, &[IAC, SE]].concat());
            assert_eq!(terminal.screen.width, width);
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn input_may_be_cut_anywhere(
            script in prop::collection::vec(prop::sample::select(LINES), 1..12),
            size in 1..20usize,
        ) {
            let bytes: Vec<u8> = script.iter().flat_map(|(bytes, _)| *bytes).copied().collect();
            let mut terminal = open();
            let lines: Vec<_> = bytes.chunks(size).flat_map(|c| feed(&mut terminal, c).0).collect();
            let meant: Vec<_> = script.iter().map(|&(_, line)| Typed::Line(line.into())).collect();
            prop_assert_eq!(lines, meant);
        }

        #[test]
        fn noise_makes_only_printable_lines(
            bytes in prop::collection::vec(prop_oneof![any::<u8>(), 0..32u8, 239..=255u8], 0..400),
        ) {
            for typed in feed(&mut open(), &bytes).0 {
                if let Typed::Line(line) = typed {
                    prop_assert!(line.chars().all(mudhost_text::is_printable));
                    prop_assert!(line.chars().count() <= 16);
                }
            }
        }
    }
}
