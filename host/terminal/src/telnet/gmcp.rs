//! GMCP: what a client sends, and which packages it is sent.

use std::mem::take;

use mudhost_config::Clients;
use mudhost_wire::{Update, ViewCache, Wanted, is_within};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{codes::*, items, terminal::TelnetEvent};
use crate::messages::ClientInput;

const MAX_MODULES: usize = 64;
const MAX_MODULE_BYTES: usize = 64;
const CHAT: &str = "comm.channel";

#[derive(Deserialize)]
struct Action {
    name: String,
    #[serde(default)]
    args: Map<String, Value>,
}

#[derive(Deserialize)]
struct Credentials {
    account: String,
    password: String,
}

/// What a client has said, besides the modules that it wants.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gmcp {
    /// Modules that are not sent, even if a wider one is.
    removed: Vec<String>,
    /// Mudlet has a chat window, yet its `Core.Supports.Set` does not name the module for it.
    is_mudlet: bool,
    /// For each of [`items::LISTS`], whether it has been asked for.
    owed_lists: [bool; 2],
}

impl Gmcp {
    /// Changes `wanted`, answers, or returns an event. Other packages are ignored, as is the custom.
    pub fn receive(
        &mut self,
        message: &[u8],
        wanted: &mut Wanted,
        max_bytes: usize,
        out: &mut Vec<u8>,
    ) -> Option<TelnetEvent> {
        let message = String::from_utf8_lossy(message);
        let (package, json) = message.split_once(char::is_whitespace).unwrap_or((&message, ""));
        match package.to_ascii_lowercase().as_str() {
            "core.hello" => {
                tracing::debug!("a client says that it is {:.100}", format!("{json:?}"));
                self.is_mudlet = json.contains("\"Mudlet\"");
                return Some(TelnetEvent::Hello);
            }
            "core.ping" => subnegotiate(GMCP, b"Core.Ping", out),
            "core.supports.set" => {
                *wanted = Wanted { modules: modules(json)?, ..Wanted::default() };
                wanted.modules.extend(self.is_mudlet.then(|| CHAT.into()));
                self.removed.clear();
            }
            "core.supports.add" => {
                let added = modules(json)?;
                self.removed.retain(|it| !added.iter().any(|module| is_within(it, module)));
                wanted.modules.extend(added);
            }
            "core.supports.remove" => {
                let removed = modules(json)?;
                wanted.modules.retain(|it| !removed.iter().any(|module| is_within(it, module)));
                self.removed.extend(removed);
            }
            "char.items.inv" => self.owed_lists[0] = true,
            "char.items.room" => self.owed_lists[1] = true,
            "char.login.credentials" => {
                // A client that has none saved sends `{}`, and its player answers the prompts.
                let Credentials { account, password } = serde_json::from_str(json).ok()?;
                let input = ClientInput::credentials(&account, &password, max_bytes);
                return Some(TelnetEvent::Input(input));
            }
            "mudhost.action" => {
                // One without a name is refused by the world, like any other that it does not know.
                let unreadable = Action { name: String::new(), args: Map::new() };
                let Action { name, args } = serde_json::from_str(json).unwrap_or(unreadable);
                return Some(TelnetEvent::Input(ClientInput::action(&name, args, max_bytes)));
            }
            _ => {}
        }
        for modules in [&mut wanted.modules, &mut self.removed] {
            modules.sort();
            modules.dedup();
            modules.truncate(MAX_MODULES);
        }
        None
    }

    /// The narrowest module that the client has named decides.
    pub fn sends(&self, wanted: &Wanted, package: &str) -> bool {
        let narrowest = |modules: &[String]| {
            modules.iter().filter(|module| is_within(package, module)).map(String::len).max()
        };
        wanted.covers_package(package) && narrowest(&self.removed) <= narrowest(&wanted.modules)
    }

    /// Takes an update into `cache`, and tells the client.
    pub fn update(
        &mut self,
        update: &Update,
        cache: &mut ViewCache,
        wanted: &Wanted,
        assets: Option<&str>,
        out: &mut Vec<u8>,
    ) {
        let before = self
            .sends(wanted, items::PACKAGE)
            .then(|| items::LISTS.map(|list| list.is_in(update).then(|| list.message(cache))));
        cache.apply(update);
        for message in cache.gmcp(update, wanted, assets) {
            if self.sends(wanted, message.split(' ').next().unwrap_or_default()) {
                subnegotiate(GMCP, message.as_bytes(), out);
            }
        }
        let is_snapshot = matches!(update, Update::Snapshot { .. });
        for (list, before) in items::LISTS.iter().zip(before.into_iter().flatten()) {
            let Some(before) = before else { continue };
            if let Some(now) =
                list.message(cache).filter(|it| is_snapshot || before.as_ref() != Some(it))
            {
                send(items::PACKAGE, &now, out);
            }
        }
    }

    /// Sends each list that has been asked for, once however often that was.
    pub fn answer_requests(&mut self, cache: &ViewCache, out: &mut Vec<u8>) {
        for (list, is_owed) in items::LISTS.iter().zip(take(&mut self.owed_lists)) {
            if let Some(message) = is_owed.then(|| list.message(cache)).flatten() {
                send(items::PACKAGE, &message, out);
            }
        }
    }
}

/// Whether the client has named `Char.Login` itself. One that merely takes all of `Char` would not
/// know what to do with the offer.
pub fn can_log_in(wanted: &Wanted) -> bool {
    wanted.modules.iter().any(|module| module == "char.login")
}

pub fn send(package: &str, value: &Value, out: &mut Vec<u8>) {
    subnegotiate(GMCP, format!("{package} {value}").as_bytes(), out);
}

/// The interface and the map that the owner offers. No client names these among its modules.
pub fn offer_downloads(Clients { gui_url, gui_version, map_url }: &Clients, out: &mut Vec<u8>) {
    if !gui_url.is_empty() {
        send("Client.GUI", &json!({ "version": gui_version, "url": gui_url }), out);
    }
    if !map_url.is_empty() {
        send("Client.Map", &json!({ "url": map_url }), out);
    }
}

/// `["Char 1", "Room 1"]`, without the versions.
fn modules(json: &str) -> Option<Vec<String>> {
    let entries: Vec<String> = serde_json::from_str(json).ok()?;
    let names = entries.iter().filter_map(|entry| entry.split_whitespace().next());
    Some(names.filter(|name| name.len() <= MAX_MODULE_BYTES).map(str::to_lowercase).collect())
}
