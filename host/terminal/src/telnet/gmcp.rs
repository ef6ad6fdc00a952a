//! The GMCP messages that a client sends.

use mudhost_wire::Wanted;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::codes::*;
use crate::messages::ClientInput;

const MAX_MODULES: usize = 64;
const MAX_MODULE_BYTES: usize = 64;

#[derive(Deserialize)]
struct Action {
    name: String,
    #[serde(default)]
    args: Map<String, Value>,
}

/// Changes `wanted`, answers, or returns an action. Other packages are ignored, as is the custom.
pub fn receive(
    message: &[u8],
    wanted: &mut Wanted,
    max_bytes: usize,
    out: &mut Vec<u8>,
) -> Option<ClientInput> {
    let message = String::from_utf8_lossy(message);
    let (package, json) = message.split_once(char::is_whitespace).unwrap_or((&message, ""));
    match package.to_ascii_lowercase().as_str() {
        "core.hello" => tracing::debug!("a client says that it is {:.100}", format!("{json:?}")),
        "core.ping" => subnegotiate(GMCP, b"Core.Ping", out),
        "core.supports.set" => *wanted = Wanted { modules: modules(json)?, ..Wanted::default() },
        "core.supports.add" => wanted.modules.extend(modules(json)?),
        "core.supports.remove" => {
            let removed = modules(json)?;
            wanted.modules.retain(|module| !removed.contains(module));
        }
        "mudhost.action" => {
            // One without a name is refused by the world, like any other that it does not know.
            let unreadable = Action { name: String::new(), args: Map::new() };
            let Action { name, args } = serde_json::from_str(json).unwrap_or(unreadable);
            return Some(ClientInput::action(&name, args, max_bytes));
        }
        _ => {}
    }
    wanted.modules.sort();
    wanted.modules.dedup();
    wanted.modules.truncate(MAX_MODULES);
    None
}

/// `["Char 1", "Room 1"]`, without the versions.
fn modules(json: &str) -> Option<Vec<String>> {
    let entries: Vec<String> = serde_json::from_str(json).ok()?;
    let names = entries.iter().filter_map(|entry| entry.split_whitespace().next());
    Some(names.filter(|name| name.len() <= MAX_MODULE_BYTES).map(str::to_lowercase).collect())
}
