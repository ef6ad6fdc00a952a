//! The input is tried as each kind of frame: from either process, a WebSocket, and GMCP.

use std::fmt::Debug;

use mudhost_terminal::{ClientInput, TelnetEvent, telnet::codes::*};
use mudhost_wire::{
    MAX_FRAME, Output, ToGateway, ToWorld, Update, ViewCache, Wanted, check_greeting,
    client::{FromClient, ToClient},
    decode, encode, greeting,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{input::stretched, limits::within, screen::assert_one_line, telnet};

const LINE_BYTES: usize = 1000;
/// serde_json's own limit.
const DEEPEST_JSON: usize = 128;

pub fn check(input: &[u8]) {
    let input = &stretched(input, 20_000)[..];
    if let Some(first) = input.first_chunk() {
        assert_eq!(check_greeting(first).is_ok(), *first == greeting());
    }
    let framed = [&(input.len() as u32).to_le_bytes(), input].concat();
    for bytes in [input, &framed] {
        check_frame::<ToWorld>(bytes);
        if let Some(ToGateway::Batch(batch)) = check_frame(bytes) {
            check_updates(&batch.outputs);
        }
    }
    if let Ok(json) = str::from_utf8(input) {
        check_websocket(json);
        check_gmcp(json);
    }
}

/// The largest message, or node of a JSON object, for each byte that it can be spelled in.
fn memory_for(bytes: usize) -> usize {
    4096 + 512 * bytes
}

fn check_frame<T: Serialize + DeserializeOwned + PartialEq + Debug>(bytes: &[u8]) -> Option<T> {
    let declared = bytes.first_chunk().map(|it| u32::from_le_bytes(*it) as usize);
    let is_partial = declared.is_none_or(|it| it <= MAX_FRAME && it + 4 > bytes.len());
    let decoded = within(memory_for(bytes.len()), || decode::<T>(bytes));
    assert_eq!(matches!(decoded, Ok(None)), is_partial);
    let (message, taken) = decoded.ok()??;
    assert_eq!(Some(taken - 4), declared);

    let mut again = Vec::new();
    encode(&message, &mut again);
    let length = again.len();
    assert!(length <= taken);
    assert_eq!(decode::<T>(&again[..length - 1]).unwrap(), None);
    again.extend(bytes);
    let (same, taken) = decode::<T>(&again).unwrap().unwrap();
    assert_eq!((&same, taken), (&message, length));
    Some(message)
}

/// A client that applies what it is sent has the gateway's views.
fn check_updates(outputs: &[Output]) {
    let (mut view_cache, mut client) = (ViewCache::default(), Value::Null);
    view_cache.apply(&Update::Snapshot { catalogue: <_>::default(), views: Vec::new() });
    for output in outputs.iter().take(32) {
        let Output::Update { update, .. } = output else { continue };
        // The world host names a view once in an update.
        if let Update::Views(views) = update
            && !views.is_sorted_by(|a, b| a.0 < b.0)
        {
            return;
        }
        match view_cache.apply(update) {
            ToClient::Snapshot { views, .. } => client = views.into(),
            ToClient::Delta { views } => patch(&mut client, views.into()),
            _ => continue,
        }
        view_cache.gmcp(update, &Wanted::everything(), Some("/assets/"));
        let Some(ToClient::Snapshot { views, .. }) = view_cache.snapshot() else { unreachable!() };
        // Nor does it send a null, which a patch cannot say.
        if views.values().any(has_null) {
            return;
        }
        assert_eq!(client, Value::Object(views));
    }
}

fn has_null(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|it| it.values().any(has_null))
}

/// RFC 7396.
fn patch(target: &mut Value, change: Value) {
    let Value::Object(changes) = change else { return *target = change };
    if !target.is_object() {
        *target = Map::new().into();
    }
    for (key, change) in changes {
        match change {
            Value::Null => _ = target.as_object_mut().unwrap().remove(&key),
            change => patch(&mut target[key], change),
        }
    }
}

fn check_websocket(json: &str) {
    let read = within(memory_for(json.len()), || serde_json::from_str::<FromClient>(json));
    let Ok(message) = read else { return };
    let again: FromClient =
        serde_json::from_str(&serde_json::to_string(&message).unwrap()).unwrap();
    match message {
        // The last digit of a fraction in its arguments may change.
        FromClient::Action { name, args, .. } => {
            assert!(args.values().all(|it| depth(it) < DEEPEST_JSON));
            if let ClientInput::Action { name, args } = ClientInput::action(&name, args, LINE_BYTES)
            {
                check_action(&name, &args, LINE_BYTES);
            }
            return;
        }
        FromClient::Line { ref text, .. } => match ClientInput::line(text, LINE_BYTES) {
            ClientInput::Line(line) => {
                assert_one_line(&line);
                assert_eq!(ClientInput::line(&line, LINE_BYTES), ClientInput::Line(line));
            }
            _ => assert!(text.len() > LINE_BYTES),
        },
        _ => {}
    }
    assert_eq!(again, message);
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(members) => members.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}

fn check_gmcp(message: &str) {
    let mut terminal = telnet::open(LINE_BYTES);
    terminal.receive(&[IAC, DO, GMCP], &crate::ENGLISH);
    let sent = [&[IAC, SB, GMCP], message.as_bytes(), &[IAC, SE]].concat();
    match &within(memory_for(sent.len()), || terminal.receive(&sent, &crate::ENGLISH))[..] {
        [TelnetEvent::Input(ClientInput::Action { name, args })] => {
            check_action(name, args, LINE_BYTES)
        }
        [TelnetEvent::Input(ClientInput::Credentials { name, password })] => {
            [name, password].into_iter().for_each(|it| assert_one_line(it))
        }
        []
        | [TelnetEvent::Input(ClientInput::TooLong) | TelnetEvent::Views(_) | TelnetEvent::Hello] =>
            {}
        other => panic!("one message became {other:?}"),
    }
}

/// The world host can read whatever the gateway passes on.
pub(crate) fn check_action(name: &str, args: &str, max_bytes: usize) {
    assert_one_line(name);
    assert!(name.len() + args.len() <= max_bytes);
    serde_json::from_str::<Map<String, Value>>(args).unwrap();
}
