//! Fills in a page of the web client from the `web` catalogue, so that the browser needs no Fluent.

use std::{collections::BTreeMap, sync::LazyLock};

use mudhost_language::{Catalogue, ENGLISH, Locales, Messages, WEB};
use mudhost_text::{Fallback, MessageValue, Words};
use serde_json::{Value, json};

/// The host's lists that tell the client which lines hold a password.
const HOSTS_LISTS: [&str; 3] =
    ["host:input-login-connect", "host:input-login-create", "host:command-password.words"];
/// The keys of the client's own lists start with these.
const LIST_PREFIXES: [&str; 2] = ["input-", "tint-"];
/// The one variable that chooses among variants.
const COUNT: &str = "count";

/// A page for players, in the game's language.
pub fn for_players(template: &str, game: &Catalogue) -> String {
    fill(template, game, game)
}

/// A page for staff is in English, but must know the game's words for passwords.
pub fn for_staff(template: &str, game: &Catalogue) -> String {
    static IN_ENGLISH: LazyLock<Catalogue> =
        LazyLock::new(|| Catalogue::of_host(Locales::of(ENGLISH)));
    fill(template, &IN_ENGLISH, game)
}

/// Replaces each `{{KEY}}` with its message, `{{lang}}` with the language's code, and `{{language}}`
/// with all that `language.js` reads.
fn fill(template: &str, shown: &Catalogue, game: &Catalogue) -> String {
    let mut pieces = template.split("{{");
    let mut page = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (key, rest) = piece.split_once("}}").unwrap_or((piece, ""));
        let text = match key {
            "lang" => shown.language().into(),
            "language" => json!({ "messages": messages(shown), "words": lists(game) }).to_string(),
            key => shown.text(&format!("{WEB}:{key}"), &[]).into(),
        };
        page += &escape(&text);
        page += rest;
    }
    page
}

/// For an element's text, or an attribute in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn is_list(key: &str) -> bool {
    LIST_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

/// Fluent writes a variable that it is not given as `{$name}`, which is left for the browser.
fn messages(catalogue: &Catalogue) -> BTreeMap<&str, Value> {
    let Some(web) = catalogue.pack(WEB) else { return BTreeMap::new() };
    let messages = web.keys().filter(|(key, _)| !is_list(key)).map(|(key, variables)| {
        if variables.iter().any(|it| it == COUNT) {
            (key, json!(plurals(web, key)))
        } else {
            (
                key,
                json!(String::from(web.format(key, &[], Fallback::IfMissing).unwrap_or_default())),
            )
        }
    });
    messages.collect()
}

/// Each wording, with the counts that have it. Every count up to 100 is tried, for variants such as
/// `[0]`. The others show each of CLDR's categories, by a number that no message would spell out.
fn plurals(web: &Messages, key: &str) -> Vec<(String, Vec<u32>)> {
    let mut wordings = BTreeMap::<String, Vec<u32>>::new();
    for count in (0..=100).chain(987_600..=987_630).chain([9_000_000]) {
        let arguments = [(COUNT, MessageValue::Number(count.into()))];
        let text =
            String::from(web.format(key, &arguments, Fallback::IfMissing).unwrap_or_default());
        wordings.entry(text.replace(&count.to_string(), "{$count}")).or_default().push(count);
    }
    wordings.into_iter().collect()
}

fn lists(catalogue: &Catalogue) -> BTreeMap<&str, Vec<String>> {
    let keys = catalogue.pack(WEB).into_iter().flat_map(Messages::keys).map(|(key, _)| key);
    let own =
        keys.filter(|key| is_list(key)).map(|key| (key, catalogue.words(&format!("{WEB}:{key}"))));
    let all = own.chain(HOSTS_LISTS.map(|id| (id, catalogue.words(id))));
    let understood = |words: Words| words.understood().map(String::from).collect();
    all.map(|(id, words)| (id, understood(words))).collect()
}
