//! A terminal by itself: bytes in, bytes out.

use std::io::Read;

use mudhost_config::Config;
use mudhost_text::Text;
use mudhost_wire::{Catalogue, Update, ViewEntry, Wanted};
use proptest::prelude::*;

use super::{
    codes::*,
    terminal::{TelnetEvent, Terminal},
};
use crate::{
    english,
    messages::{ActiveSettings, ClientInput, ClientOutput},
    settings::{Colors, Prompt, Settings},
};

pub fn open() -> Terminal {
    open_with("")
}

fn open_with(encoding: &str) -> Terminal {
    let mut config = Config::default();
    config.net.encoding = encoding.into();
    config.limits.line_bytes = 16;
    let mut terminal = Terminal::open(&config, Some("http://game/assets/".into()));
    let chosen = ActiveSettings { prompt: Prompt::parse("> "), ..ActiveSettings::default() };
    show(&mut terminal, ClientOutput::Settings(chosen));
    terminal
}

pub fn feed(terminal: &mut Terminal, bytes: &[u8]) -> (Vec<ClientInput>, Vec<u8>) {
    let lines = terminal.receive(bytes, english()).into_iter().filter_map(|heard| match heard {
        TelnetEvent::Input(typed) => Some(typed),
        _ => None,
    });
    (lines.collect(), terminal.take_output())
}

pub fn show(terminal: &mut Terminal, shown: ClientOutput) -> Vec<u8> {
    terminal.show(vec![shown], english());
    terminal.take_output()
}

pub fn sub(option: u8, parameters: &str) -> Vec<u8> {
    [&[IAC, SB, option], parameters.as_bytes(), &[IAC, SE]].concat()
}

/// Answers a line with these numbers, one to a row.
fn answer(terminal: &mut Terminal, rows: std::ops::Range<u8>) -> Vec<u8> {
    let rows = rows.map(|row| ClientOutput::Text(row.to_string().into()));
    terminal.show(
        rows.chain([ClientOutput::Answered, ClientOutput::Prompt(None)]).collect(),
        english(),
    );
    terminal.take_output()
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
    (b"\x80\xa35\n", "£5"),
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
    assert_eq!(lines, [ClientInput::TooLong, ClientInput::Line("a".into())]);
}

#[test]
fn requests_are_answered_and_refusals_are_not() {
    let mut terminal = open();
    for ([verb, option], reply) in [
        ([DO, ECHO], Some(WONT)),
        ([DONT, ECHO], None),
        ([DO, 34], Some(WONT)),
        ([WILL, 34], Some(DONT)),
        ([WONT, 34], None),
        ([DO, BINARY], Some(WILL)),
        ([WILL, BINARY], Some(DO)),
        ([WILL, SUPPRESS_GA], Some(DO)),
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
        assert_eq!(show(&mut terminal, ClientOutput::Hide(hidden)), [IAC, verb, ECHO]);
    }
}

#[test]
fn output_starts_on_a_fresh_line() {
    let mut terminal = open();
    assert_eq!(show(&mut terminal, ClientOutput::Prompt(None)), b"> \xff\xf9");
    assert_eq!(show(&mut terminal, ClientOutput::Text("a".into())), b"\r\na\r\n");
    feed(&mut terminal, &[IAC, DO, END_OF_RECORD]);
    assert_eq!(show(&mut terminal, ClientOutput::Prompt(None)), b"> \xff\xef");
    feed(&mut terminal, b"look\r\n");
    assert_eq!(show(&mut terminal, ClientOutput::Text("b".into())), b"b\r\n");
}

#[test]
fn the_window_sets_the_width() {
    let mut terminal = open();
    for (size, width) in [(&[0, 255, 255, 0, 240][..], 255), (&[0, 0, 0, 0], 80)] {
        feed(&mut terminal, &[&[IAC, SB, NAWS], size, &[IAC, SE]].concat());
        assert_eq!(terminal.capabilities().width, Some(width));
    }
}

#[test]
fn the_terminal_type_is_asked_until_it_repeats_or_thrice() {
    for (answers, color, ascii, screen_reader) in [
        (&["TINTIN++", "xterm", "MTTS 271"][..], Colors::True, false, false),
        (&["TINTIN++", "xterm", "MTTS 335"], Colors::True, false, true),
        (&["OLD", "ANSI", "MTTS 9"], Colors::Indexed, true, false),
        (&["xterm-256color", "xterm-256color"], Colors::Indexed, false, false),
        (&["vt100", "vt100"], Colors::Sixteen, false, false),
        (&["dumb", "dumb"], Colors::Off, false, false),
    ] {
        let mut terminal = open();
        let mut asked = feed(&mut terminal, &[IAC, WILL, TERMINAL_TYPE]).1;
        for answer in answers {
            assert_eq!(asked, sub(TERMINAL_TYPE, "\x01"));
            asked = feed(&mut terminal, &sub(TERMINAL_TYPE, &format!("\0{answer}"))).1;
        }
        let found = terminal.capabilities();
        assert_eq!(asked, b"");
        assert_eq!((found.color, found.ascii, found.screen_reader), (color, ascii, screen_reader));
    }
}

#[test]
fn a_client_without_utf8_gets_ascii() {
    for (verb, message, reply, shown) in [
        (DO, "\x02utf-8", "", "café\r\n"),
        (DO, "\x02US-ASCII", "", "cafe\r\n"),
        (DO, "\x03", "", "cafe\r\n"),
        (DO, "\x01;KOI8-R", "\x03", "café\r\n"),
        (WILL, "\x01 ASCII UTF-8", "\x02UTF-8", "café\r\n"),
        (WILL, "\x01;KOI8-R", "\x03", "cafe\r\n"),
    ] {
        let mut terminal = open();
        let request = sub(CHARSET, "\x01;UTF-8;US-ASCII");
        let opening = if verb == DO { request } else { vec![IAC, DO, CHARSET] };
        assert_eq!(feed(&mut terminal, &[IAC, verb, CHARSET]).1, opening);
        let reply = if reply.is_empty() { vec![] } else { sub(CHARSET, reply) };
        assert_eq!(feed(&mut terminal, &sub(CHARSET, message)).1, reply);
        assert_eq!(show(&mut terminal, ClientOutput::Text("café".into())), shown.as_bytes());
    }
}

#[test]
fn a_client_that_does_not_agree_on_utf8_gets_the_legacy_encoding() {
    let (koi8, utf8, ascii) = (&b"\xc4\xc1\r\n"[..], "да\r\n".as_bytes(), &b"da\r\n"[..]);
    let charset = |verb, message| [vec![IAC, verb, CHARSET], sub(CHARSET, message)].concat();
    for (said, reply, shown) in [
        (vec![], "", koi8),
        (sub(TERMINAL_TYPE, "\0MTTS 9"), "", koi8),
        (sub(TERMINAL_TYPE, "\0MTTS 13"), "", utf8),
        (charset(DO, "\x02UTF-8"), "\x01;UTF-8;KOI8-R;US-ASCII", utf8),
        (charset(DO, "\x02koi8-r"), "", koi8),
        (charset(DO, "\x02US-ASCII"), "", ascii),
        (charset(DO, "\x03"), "", koi8),
        (charset(WILL, "\x01;ASCII;GBK;koi8"), "\x02koi8", koi8),
    ] {
        let mut terminal = open_with("KOI8-R");
        let answered = feed(&mut terminal, &said).1;
        assert!(reply.is_empty() || answered.ends_with(&sub(CHARSET, reply)), "{said:?}");
        assert_eq!(terminal.awaits_encoding(), said.is_empty());
        assert_eq!(show(&mut terminal, ClientOutput::Text("да".into())), shown, "{said:?}");
        let typed = if shown == utf8 { utf8 } else { koi8 };
        assert_eq!(feed(&mut terminal, typed).0, [ClientInput::Line("да".into())]);
    }
}

#[test]
fn a_players_charset_overrules_the_clients_and_gmcp_stays_utf8() {
    let mut terminal = open_with("KOI8-R");
    feed(&mut terminal, &[IAC, DO, GMCP]);
    let (gmcp, data) = ("A.B".into(), r#""да""#.into());
    let signal = ClientOutput::Update(Update::Signal { name: "b".into(), gmcp, data });
    assert_eq!(show(&mut terminal, signal), sub(GMCP, r#"A.B "да""#));
    for (mtts, ascii, legacy_encoding, bytes) in [
        ("\0MTTS 9", Some(false), false, "да\r\n".as_bytes()),
        ("\0MTTS 13", None, true, b"\xc4\xc1\r\n"),
    ] {
        feed(&mut terminal, &sub(TERMINAL_TYPE, mtts));
        let settings = Settings { ascii, legacy_encoding, ..Settings::default() };
        show(&mut terminal, ClientOutput::Settings(ActiveSettings { settings, ..<_>::default() }));
        assert_eq!(show(&mut terminal, ClientOutput::Text("да".into())), bytes);
        assert_eq!(feed(&mut terminal, bytes).0, [ClientInput::Line("да".into())]);
    }
}

#[test]
fn legacy_input_may_be_cut_erased_and_handed_over_inside_a_letter() {
    let line = |it: &str| ClientInput::Line(it.into());
    for (encoding, bytes, meant) in [
        ("windows-1251", &b"\xec\xee\xff\xff\xe0\x08\n"[..], line("моя")),
        ("latin1", b"\xc3\xa9\x81\n", line("Ã©")),
        // The second letter ends in the byte of `@`.
        ("GBK", b"\xb3\xa4\x81\x40\x08\xbd\xa3\n", line("长剑")),
        ("GBK", b"a\xb3\x08b\xb3 c\xb3\n", line("ab c")),
        ("GBK", b"\xb3\xa4\xb3\xa4\xb3\xa4\xb3\xa4\xb3\xa4\xb3\xa4\n", ClientInput::TooLong),
    ] {
        let (mut terminal, mut lines) = (open_with(encoding), Vec::new());
        for &byte in bytes {
            terminal = serde_json::from_str(&serde_json::to_string(&terminal).unwrap()).unwrap();
            lines.extend(feed(&mut terminal, &[byte]).0);
        }
        assert_eq!(lines, [meant]);
    }
}

#[test]
fn gmcp_carries_what_the_client_supports() {
    let entry = |name: &str, gmcp: &str| ViewEntry {
        name: name.into(),
        title: String::new(),
        gmcp: gmcp.into(),
        fields: vec![],
    };
    let views = vec![entry("vitals", "Char.Vitals"), entry("room", "Room.Info")];
    let snapshot = || {
        ClientOutput::Update(Update::Snapshot {
            catalogue: Catalogue { views: views.clone(), ..Catalogue::default() },
            views: vec![("vitals".into(), r#"{"hp":1}"#.into()), ("room".into(), "{}".into())],
        })
    };
    let mut terminal = open();
    assert_eq!(show(&mut terminal, snapshot()), b"");
    assert_eq!(
        terminal.receive(&[IAC, DO, GMCP], english()),
        [TelnetEvent::Views(Wanted::everything())]
    );
    for (message, sent) in [
        (r#"Core.Supports.Set ["Char 1"]"#, r#"Char.Vitals {"hp":1}"#),
        ("Core.Supports.Set nonsense", r#"Char.Vitals {"hp":1}"#),
        (r#"core.supports.set ["Char 1", "Client.Media 1"]"#, r#"Char.Vitals {"hp":1}"#),
    ] {
        feed(&mut terminal, &sub(GMCP, message));
        feed(&mut terminal, &sub(GMCP, r#"Core.Supports.Remove ["Char.Items"]"#));
        assert_eq!(show(&mut terminal, snapshot()), sub(GMCP, sent));
    }
    feed(&mut terminal, &sub(GMCP, r#"Core.Supports.Add ["Room 1"]"#));
    feed(&mut terminal, &sub(GMCP, r#"Core.Supports.Remove ["char"]"#));
    assert_eq!(show(&mut terminal, snapshot()), sub(GMCP, "Room.Info {}"));
    let (gmcp, data) = (mudhost_wire::PLAY_SOUND.into(), r#"{"asset":"inn:a.wav"}"#.into());
    let sound = show(
        &mut terminal,
        ClientOutput::Update(Update::Signal { name: "sound".into(), gmcp, data }),
    );
    assert!(String::from_utf8_lossy(&sound).contains(r#""url":"http://game/assets/""#));
    assert_eq!(feed(&mut terminal, &sub(GMCP, "Core.Ping")).1, sub(GMCP, "Core.Ping"));
    let action = feed(&mut terminal, &sub(GMCP, r#"Mudhost.Action {"name":"go"}"#)).0;
    assert_eq!(action, [ClientInput::Action { name: "go".into(), args: "{}".into() }]);
}

#[test]
fn compression_starts_and_ends_where_it_is_agreed() {
    let mut terminal = open();
    let mut bytes = feed(&mut terminal, &[IAC, DO, COMPRESS]).1;
    bytes.extend(show(&mut terminal, ClientOutput::Text("packed".into())));
    bytes.extend(feed(&mut terminal, &[IAC, DONT, COMPRESS]).1);
    bytes.extend(show(&mut terminal, ClientOutput::Text("plain".into())));
    let stream = bytes.strip_prefix(&sub(COMPRESS, "")[..]).unwrap();
    let (mut client, mut unpacked) = (flate2::bufread::ZlibDecoder::new(stream), Vec::new());
    client.read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, b"packed\r\n\xff\xfc\x56");
    assert_eq!(client.into_inner(), b"plain\r\n");
}

#[test]
fn a_long_answer_is_paged_once_the_height_is_known() {
    let more = |rows: &str, left| {
        [format!("{rows}[{left} more: Enter goes on, q stops] ").as_bytes(), &[IAC, GA]].concat()
    };
    let mut terminal = open();
    assert!(answer(&mut terminal, 0..99).ends_with(b"98\r\n> \xff\xf9"));
    feed(&mut terminal, &[sub(NAWS, "\0\x50\0\x05"), b"help\n".into()].concat());
    assert_eq!(answer(&mut terminal, 0..9), more("0\r\n1\r\n2\r\n3\r\n", 5));
    terminal
        .show(vec![ClientOutput::Text("Bob waves.".into()), ClientOutput::Prompt(None)], english());
    assert_eq!(terminal.take_output(), more("\r\nBob waves.\r\n", 5));
    assert_eq!(feed(&mut terminal, b"\n"), (vec![], more("4\r\n5\r\n6\r\n7\r\n", 1)));
    assert_eq!(feed(&mut terminal, b"\n"), (vec![], b"8\r\n> \xff\xf9".into()));

    answer(&mut terminal, 0..6);
    assert_eq!(
        feed(&mut terminal, b"Q\nq\n"),
        (vec![ClientInput::Line("q".into())], b"> \xff\xf9".into())
    );
    answer(&mut terminal, 0..6);
    assert_eq!(
        feed(&mut terminal, b"n\n"),
        (vec![ClientInput::Line("n".into())], b"4\r\n5\r\n".into())
    );
    assert_eq!(answer(&mut terminal, 0..4), b"0\r\n1\r\n2\r\n3\r\n> \xff\xf9");
}

#[test]
fn decoration_is_not_even_an_empty_line_to_a_screen_reader() {
    let mut terminal = open();
    feed(&mut terminal, &sub(TERMINAL_TYPE, "\0MTTS 69"));
    assert_eq!(show(&mut terminal, ClientOutput::Text(Text::new().drawing("~~~", ""))), b"");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn input_may_be_cut_anywhere(
        script in prop::collection::vec(prop::sample::select(LINES), 1..12),
        size in 1..20usize,
    ) {
        let bytes: Vec<u8> = script.iter().flat_map(|(bytes, _)| *bytes).copied().collect();
        let mut terminal = open();
        let lines: Vec<_> = bytes.chunks(size).flat_map(|c| feed(&mut terminal, c).0).collect();
        let meant: Vec<_> = script.iter().map(|&(_, line)| ClientInput::Line(line.into())).collect();
        prop_assert_eq!(lines, meant);
    }

    #[test]
    fn noise_makes_only_printable_lines(
        bytes in prop::collection::vec(prop_oneof![any::<u8>(), 0..32u8, 239..=255u8], 0..400),
    ) {
        for typed in feed(&mut open(), &bytes).0 {
            if let ClientInput::Line(line) = typed {
                prop_assert!(line.chars().all(mudhost_text::is_printable));
                prop_assert!(line.chars().count() <= 16);
            }
        }
    }
}
