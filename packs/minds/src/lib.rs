//! Creatures who converse through a language model.
//!
//! A job calls the model, and its answer comes back as an event. The answer is never trusted: its
//! words are shown as plain text, and all that it can do is to name one of the creature's subtrees.

mod calls;
mod memory;
mod mind;
mod plain;
mod prompt;
mod service;
mod talking;

use mudhost_pack_api::prelude::*;
use serde_json::{Map, Value};

#[derive(Settings, Serialize, Deserialize)]
struct Options {
    /// The address of an OpenAI-compatible API, up to its `/v1`. While it is empty, the pack is idle.
    #[data(default)]
    endpoint: String,
    /// The model, by the endpoint's name for it.
    #[data(default)]
    model: String,
    /// Sent to the endpoint as a bearer token.
    #[data(default, secret)]
    api_key: String,
    /// Where players are told that their words go, in place of the message `provider`.
    #[data(default)]
    provider: String,
    /// A PEM file of the certificates to trust, in place of the public ones.
    #[data(default)]
    ca_file: String,
    /// A JSON object to add to each request. A field that is `null` is taken out.
    #[data(default = "{}")]
    extra: String,
    /// How long to wait for an answer. It is less than the host's usual limit on a job.
    #[data(default = 20.0, min = 0.1, max = 55)]
    timeout_seconds: f64,
    /// Where a reply is cut.
    #[data(default = 400, min = 20, max = 1000)]
    reply_characters: u32,
    /// How many questions and answers a creature remembers of one player.
    #[data(default = 8, max = 16)]
    remembered_exchanges: u32,
    /// How many calls one character may cause in a day.
    #[data(default = 50)]
    daily_calls_per_player: u32,
    /// How many the whole game may make.
    #[data(default = 1000)]
    daily_calls: u32,
}

impl Options {
    fn provider(&self, world: &World) -> Text {
        if self.provider.is_empty() { msg!(world, "provider") } else { (&self.provider).into() }
    }

    /// The setting `extra`, or else why no call can be made.
    fn extra_fields(&self) -> Result<Map<String, Value>, String> {
        let is_address = ["http://", "https://"].iter().any(|it| self.endpoint.starts_with(it));
        if !is_address && !self.endpoint.is_empty() {
            return Err("the setting `endpoint` must start with http:// or https://".into());
        }
        serde_json::from_str(&self.extra)
            .map_err(|error| format!("the setting `extra` is no JSON object: {error}"))
    }
}

fn register(pack: &mut Pack) {
    pack.settings::<Options>();
    pack.on_load(|world, _| world.settings::<Options>().extra_fields().map(drop).or_else(refuse));
    calls::register(pack);
    memory::register(pack);
    mind::register(pack);
    service::register(pack);
    talking::register(pack);
}

export_pack!(register);
