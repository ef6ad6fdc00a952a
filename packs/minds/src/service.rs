//! The call to the model. It is a job, so it runs off the world's thread, and never in a replay.

use std::sync::Arc;

use mudhost_pack_api::prelude::*;
use serde_json::{Value, json};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use crate::{Options, memory::Exchange, mind::NO_DEED, plain::plain, talking::Query};

const MOST_BYTES: u64 = 64 * 1024;

/// All that leaves the server is the instructions, the exchanges and the query's words.
#[derive(Job, Serialize, Deserialize)]
#[data(returns = Thought, private, yields)]
pub struct Think {
    pub query: Query,
    /// The one that the player agreed to.
    pub endpoint: String,
    pub instructions: String,
    pub earlier: Vec<Exchange>,
    pub deeds: Vec<String>,
}

/// The model has answered, or has failed to.
#[derive(Event, Serialize, Deserialize)]
#[data(private, yields)]
pub struct Thought {
    pub query: Query,
    pub verdict: Verdict,
}

/// A failure is a result like any other, since the host would warn the admins of each error.
#[derive(Data, Serialize, Deserialize, Clone)]
pub enum Verdict {
    Reply { words: String, deed: Option<String> },
    Failure { why: String },
}

pub fn register(pack: &mut Pack) {
    pack.event::<Thought>();
    pack.job(|worker, think: Think| {
        let options: Options = worker.settings();
        let verdict = match consult(&options, &think) {
            Ok((words, _)) | Err(words) if shows_key(&options, &words) => {
                Verdict::Failure { why: "the answer held the API key".into() }
            }
            Ok((words, deed)) => Verdict::Reply { words, deed },
            Err(why) => Verdict::Failure { why },
        };
        Ok(Thought { query: think.query, verdict })
    });
}

/// A result is recorded, and an endpoint may echo what it is sent. Some take any short word as a key.
fn shows_key(options: &Options, text: &str) -> bool {
    let letters = |text: &str| String::from_iter(text.chars().filter(|it| it.is_alphanumeric()));
    let key = letters(&options.api_key);
    key.len() >= 8 && letters(text).contains(&key)
}

fn consult(options: &Options, think: &Think) -> Result<(String, Option<String>), String> {
    if options.endpoint != think.endpoint {
        return Err("the endpoint has changed since the player asked".into());
    }
    let answer = post(options, &request(options, think)?)?;
    let choice = &answer["choices"][0];
    let read = match choice["message"]["content"].as_str() {
        Some(content) => read(content, &think.deeds, options.reply_characters as usize),
        None => Err("the answer has no `choices[0].message.content`"),
    };
    read.map_err(|why| match choice["finish_reason"].as_str() {
        Some("length") => "the model ran out of tokens; raise `max_tokens` in `extra`".into(),
        _ => why.into(),
    })
}

fn request(options: &Options, think: &Think) -> Result<Value, String> {
    let message = |role: &str, content: &str| json!({ "role": role, "content": content });
    let mut messages = vec![message("system", &think.instructions)];
    for Exchange { words, reply, deed } in &think.earlier {
        let as_json =
            json!({ "deed": deed.as_deref().unwrap_or(NO_DEED), "say": reply }).to_string();
        let reply = if think.deeds.is_empty() { reply } else { &as_json };
        messages.extend([message("user", words), message("assistant", reply)]);
    }
    messages.push(message("user", &think.query.words));
    let tokens = 64 + options.reply_characters / 2;
    let mut request = json!({ "model": options.model, "messages": messages, "max_tokens": tokens });
    if !think.deeds.is_empty() {
        let deeds = [&[NO_DEED.into()], &think.deeds[..]].concat();
        let schema = json!({
            "type": "object",
            "properties": { "deed": { "type": "string", "enum": deeds }, "say": { "type": "string" } },
            "required": ["deed", "say"],
            "additionalProperties": false,
        });
        let format = json!({ "name": "answer", "strict": true, "schema": schema });
        request["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    let fields = request.as_object_mut().expect("it was written as one");
    fields.extend(options.extra_fields()?);
    fields.retain(|_, value| !value.is_null());
    Ok(request)
}

fn post(options: &Options, request: &Value) -> Result<Value, String> {
    let base = options.endpoint.trim_end_matches('/');
    let path = if base.contains("/chat/completions") { "" } else { "/chat/completions" };
    // With no redirect and no proxy, the words and the key go to the endpoint alone.
    let config = ureq::Agent::config_builder()
        .max_redirects(0)
        .proxy(None)
        .timeout_global(Some(Duration::from_secs_f64(options.timeout_seconds)))
        .http_status_as_error(false)
        .tls_config(tls(&options.ca_file)?);
    let mut post = config.build().new_agent().post(format!("{base}{path}"));
    if !options.api_key.is_empty() {
        post = post.header("Authorization", format!("Bearer {}", options.api_key.trim()));
    }
    let explain = |error| match error {
        ureq::Error::Timeout(_) => format!("no answer came in {} s", options.timeout_seconds),
        ureq::Error::BodyExceedsLimit(_) => format!("the answer is over {MOST_BYTES} bytes"),
        ureq::Error::Http(_) => "`endpoint` or `api_key` has a character that HTTP forbids".into(),
        other => format!("the endpoint cannot be reached: {}", plain(&other.to_string(), 200)),
    };
    let mut response =
        post.content_type("application/json").send(request.to_string()).map_err(explain)?;
    let body =
        response.body_mut().with_config().limit(MOST_BYTES).read_to_vec().map_err(explain)?;
    let answer = serde_json::from_slice::<Value>(&body);
    if response.status().is_success() {
        return answer.map_err(|_| "the answer is not JSON".into());
    }
    // An error's message may quote the key or the player, so only its codes are passed on.
    let error = &answer.unwrap_or_default()["error"];
    let is_code =
        |it: &&str| it.len() <= 40 && it.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let codes =
        ["type", "code", "param"].iter().filter_map(|&it| error[it].as_str().filter(is_code));
    let status = format!("the endpoint answered {}", response.status());
    Err(codes.fold(status, |why, code| why + ", " + code))
}

fn tls(ca_file: &str) -> Result<TlsConfig, String> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    if ca_file.is_empty() {
        return Ok(config.build());
    }
    let pem = std::fs::read(ca_file).map_err(|error| format!("cannot read `ca_file`: {error}"))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(config.root_certs(RootCerts::from(certificates)).build())
}

/// Takes JSON, even in a code fence, or else plain speech.
fn read(
    content: &str,
    deeds: &[String],
    most: usize,
) -> Result<(String, Option<String>), &'static str> {
    #[derive(Deserialize)]
    struct Said {
        say: String,
        deed: Option<String>,
    }

    // Some models reason aloud first, and may be cut off while they do.
    let content = content.rsplit("</think>").next().unwrap_or_default();
    let content = content.split("<think>").next().unwrap_or_default().trim();
    let is_json = content.starts_with(['{', '`'])
        || content.contains("\"say\"")
        || content.contains("\"deed\"");
    let Said { say, deed } = if is_json {
        let object =
            content.find('{').zip(content.rfind('}')).and_then(|(from, to)| content.get(from..=to));
        let said = object.and_then(|it| serde_json::from_str(it).ok());
        said.ok_or("the model's answer is not the JSON that it was asked for")?
    } else {
        Said { say: content.into(), deed: None }
    };
    match (plain(&say, most), deed.filter(|it| !it.is_empty() && it != NO_DEED)) {
        (_, Some(deed)) if !deeds.contains(&deed) => {
            Err("the model chose a deed that is not listed")
        }
        (words, _) if words.is_empty() => Err("the model said nothing"),
        reply => Ok(reply),
    }
}
