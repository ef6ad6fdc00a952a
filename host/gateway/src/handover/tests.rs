//! `version-1/` holds what release 1.1 writes, and is never edited. If one of these tests fails, a
//! game could not be restarted into this build.

use mudhost_session::{Effect, Event, Sessions};
use mudhost_wire::{Input, ToWorld};
use serde_json::Value;

use super::snapshot::{Envelope, Snapshot, SnapshotError};

/// Of a game with every kind of connection, order and request.
const SNAPSHOT: &str = include_str!("version-1/snapshot.jsonl");
/// Moments of the conversations in the tests of `mudhost-session`, which between them have every
/// field and variant that those reach.
const SESSIONS: &str = include_str!("version-1/sessions.jsonl");

/// A renamed field with a default would be read without an error, and lose its value.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match old {
        Value::Object(fields) if new.is_object() => {
            fields.iter().for_each(|(key, it)| assert_kept(it, &new[key], &format!("{path}/{key}")))
        }
        Value::Array(items) if new.as_array().is_some_and(|it| it.len() == items.len()) => {
            (0..items.len()).for_each(|at| assert_kept(&old[at], &new[at], &format!("{path}/{at}")))
        }
        _ => assert_eq!(old, new, "at {path}"),
    }
}

fn assert_text_kept(old: &str, new: &str) {
    let [old, new] = [old, new].map(|it| serde_json::from_str(it).unwrap());
    assert_kept(&old, &new, "");
}

#[test]
fn version_1_is_read_without_a_loss() {
    let (envelope, _) = Envelope::read(SNAPSHOT.as_bytes()).unwrap();
    let written = Snapshot::read(SNAPSHOT.as_bytes()).unwrap().write(&envelope).unwrap();
    let written = String::from_utf8(written).unwrap();
    SNAPSHOT.lines().zip(written.lines()).for_each(|(old, new)| assert_text_kept(old, new));
    assert!(SESSIONS.lines().count() > 10);
    for line in SESSIONS.lines() {
        let sessions: Sessions = serde_json::from_str(line).unwrap();
        assert_text_kept(line, &serde_json::to_string(&sessions).unwrap());
    }
}

#[test]
fn a_line_that_was_begun_under_version_1_is_finished() {
    let Snapshot { mut gateway, connections, .. } = Snapshot::read(SNAPSHOT.as_bytes()).unwrap();
    let socket = connections.sockets.iter().map(|it| it.id).min().unwrap();
    let mut effects =
        gateway.sessions.handle(gateway.uptime, Event::Received { socket, bytes: b"ok\r\n" });
    let line = effects.find_map(|effect| match effect {
        Effect::SendToWorld(ToWorld::Input(_, Input::Line { line, .. })) => Some(line),
        _ => None,
    });
    assert_eq!(line.as_deref(), Some("look"));
}

#[test]
fn an_added_field_is_ignored_and_another_version_or_shape_is_refused() {
    let read = |from, to| {
        assert!(SNAPSHOT.contains(from));
        Snapshot::read(SNAPSHOT.replace(from, to).as_bytes()).map(drop)
    };
    assert!(read(r#""uptime""#, r#""later":1,"uptime""#).is_ok());
    assert!(matches!(read(r#"{"version":1"#, r#"{"version":99"#), Err(SnapshotError::Version(99))));
    assert!(matches!(read(r#""uptime""#, r#""renamed""#), Err(SnapshotError::Unreadable(_))));
}
