//! The input is what a client sends. At each `1e` the game answers, by repeating the lines typed.

use flate2::{Decompress, FlushDecompress, Status};
use mudhost_config::Config;
use mudhost_terminal::{
    Capabilities, ClientInput, ClientOutput, TelnetEvent, Terminal, telnet::codes::*,
};
use mudhost_wire::{Catalogue, Update, ViewEntry};

use crate::{
    ENGLISH,
    input::{split_once, stretched},
    limits::kept_by,
    screen::{assert_one_line, is_harmless, rows},
};

const TURN: u8 = 0x1e;
const LINE_BYTES: usize = 200;
/// Fills the longest subnegotiation.
const FLOOD_BYTES: usize = 10_000;

pub fn check(input: &[u8]) {
    let sent = stretched(input, FLOOD_BYTES);
    let whole = converse(&sent, usize::MAX);
    assert_eq!(whole, converse(&sent, 1 + input.len() % 7), "it matters where the input is cut");
    rows(&without_commands(&whole.output));
    for heard in &whole.heard {
        check_heard(heard);
    }
    a_printable_line_arrives_as_it_was_typed(input);
    if let Some((before, piece @ [_, ..])) = flood_in(input) {
        a_flood_is_not_kept(before, &piece.repeat(FLOOD_BYTES / piece.len()));
    }
}

/// What leads up to a flood, and what it repeats.
fn flood_in(input: &[u8]) -> Option<(&[u8], &[u8])> {
    if let Some((before, rest)) = split_once(input, "«") {
        return Some((before, split_once(rest, "»")?.0));
    }
    // Coverage does not lead to a leak, so some inputs repeat their end, in whatever state that is.
    let sum: usize = input.iter().map(|&byte| usize::from(byte)).sum();
    let at = input.len().checked_sub(1 + sum / 16 % 4)?;
    sum.is_multiple_of(16).then(|| input.split_at(at))
}

pub(crate) fn open(line_bytes: usize) -> Terminal {
    thread_local!(static CONFIG: Config = Config::default());
    let mut config = CONFIG.with(Config::clone);
    config.limits.line_bytes = line_bytes as _;
    Terminal::open(&config, None)
}

#[derive(Debug, PartialEq)]
struct Conversation {
    heard: Vec<TelnetEvent>,
    output: Vec<u8>,
    capabilities: Capabilities,
}

fn converse(sent: &[u8], read_size: usize) -> Conversation {
    let (mut terminal, mut heard, mut wire) = (open(LINE_BYTES), Vec::new(), Vec::new());
    for turn in sent.splitn(16, |&byte| byte == TURN) {
        let answered = heard.len();
        for (count, read) in turn.chunks(read_size).enumerate() {
            heard.extend(terminal.receive(read, &ENGLISH));
            // Each write resets the compressor, which is slow.
            if count < 32 {
                wire.extend(terminal.take_output());
            }
        }
        let answer = heard[answered..].iter().filter_map(|heard| match heard {
            TelnetEvent::Input(ClientInput::Line(line)) if line == "hide" => {
                Some(ClientOutput::Hide(true))
            }
            TelnetEvent::Input(ClientInput::Line(line)) if line == "show" => {
                Some(ClientOutput::Hide(false))
            }
            TelnetEvent::Input(ClientInput::Line(line)) => {
                Some(ClientOutput::Text(line.as_str().into()))
            }
            _ => None,
        });
        let end = [room(), ClientOutput::Answered, ClientOutput::Prompt(None)];
        terminal.show(answer.chain(end).collect(), &ENGLISH);
    }
    // The first may be taken for the end of an unfinished command.
    terminal.receive(&[IAC, SE, IAC, SE, b'\n'], &ENGLISH);
    let next = terminal.receive(b"next\r\n", &ENGLISH);
    assert_eq!(next, [TelnetEvent::Input(ClientInput::Line("next".into()))], "the parser is stuck");
    terminal.stop_compressing();
    wire.extend(terminal.take_output());
    Conversation { heard, output: inflated(&wire), capabilities: terminal.capabilities() }
}

/// For MSDP and `Char.Items` to be made from.
fn room() -> ClientOutput {
    let (name, gmcp) = (String::from("room"), "Room.Info".into());
    let json =
        r##"{"num":1,"name":"\u0001ÿ","exits":{"up":2},"things":[{"name":"a","ref":"#1.1"}]}"##;
    let views = vec![ViewEntry { name: name.clone(), title: name.clone(), gmcp, fields: vec![] }];
    let catalogue = Catalogue { views, ..Catalogue::default() };
    ClientOutput::Update(Update::Snapshot { catalogue, views: vec![(name, json.into())] })
}

fn check_heard(heard: &TelnetEvent) {
    match heard {
        TelnetEvent::Input(ClientInput::Line(line)) => {
            assert_one_line(line);
            assert!(line.chars().count() <= LINE_BYTES);
        }
        TelnetEvent::Input(ClientInput::Action { name, args }) => {
            crate::frames::check_action(name, args, LINE_BYTES);
        }
        TelnetEvent::Input(ClientInput::Credentials { name, password }) => {
            [name, password].into_iter().for_each(|it| assert_one_line(it));
        }
        TelnetEvent::Views(wanted) => {
            assert!(wanted.modules.len() <= 64, "{wanted:?}");
            assert!(wanted.modules.iter().all(|it| it.chars().count() <= 64), "{wanted:?}");
        }
        _ => {}
    }
}

/// As a client with MCCP2 reads it. Every stream must end, with the right checksum.
fn inflated(mut wire: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    while let Some(at) = wire.windows(5).position(|it| it == [IAC, SB, COMPRESS, IAC, SE]) {
        plain.extend(wire.split_off(..at + 5).unwrap());
        let mut zlib = Decompress::new(true);
        loop {
            plain.reserve(1024);
            let rest = &wire[zlib.total_in() as usize..];
            match zlib.decompress_vec(rest, &mut plain, FlushDecompress::None).unwrap() {
                Status::Ok => {}
                Status::StreamEnd => break,
                Status::BufError => panic!("a compressed stream has no end"),
            }
        }
        wire = &wire[zlib.total_in() as usize..];
    }
    plain.extend(wire);
    plain
}

/// Every command must be whole, and one that the gateway has a use for.
fn without_commands(mut output: &[u8]) -> Vec<u8> {
    let mut data = Vec::new();
    loop {
        output = match output {
            [] => return data,
            [IAC, WILL..=DONT, _, rest @ ..] | [IAC, GA | EOR, rest @ ..] => rest,
            [
                IAC,
                SB,
                TERMINAL_TYPE | CHARSET | NEW_ENVIRON | COMPRESS | GMCP | MSDP,
                rest @ ..,
            ] => {
                let end = rest.iter().position(|&byte| byte == IAC).unwrap();
                rest[end..].strip_prefix(&[IAC, SE]).expect("a subnegotiation ends")
            }
            // The echo of an erased letter.
            [0x08, b' ', 0x08, rest @ ..] => rest,
            [IAC, ..] => panic!("a stray command: {output:?}"),
            [byte, rest @ ..] => {
                data.push(*byte);
                rest
            }
        };
    }
}

fn a_printable_line_arrives_as_it_was_typed(input: &[u8]) {
    let line = String::from_utf8_lossy(input).replace(|letter| !is_harmless(letter), "");
    let heard = open(LINE_BYTES).receive(format!("{line}\r\n").as_bytes(), &ENGLISH);
    let expected =
        if line.len() > LINE_BYTES { ClientInput::TooLong } else { ClientInput::Line(line) };
    assert_eq!(heard, [TelnetEvent::Input(expected)]);
}

fn a_flood_is_not_kept(before: &[u8], flood: &[u8]) {
    let mut terminal = open(LINE_BYTES);
    let mut feed = |bytes| {
        terminal.receive(bytes, &ENGLISH);
        terminal.take_output();
    };
    feed(before);
    feed(flood);
    let kept = kept_by(|| (0..4).for_each(|_| feed(flood)));
    assert!(kept < 2 * FLOOD_BYTES as i64, "{kept} more bytes are held");
}
