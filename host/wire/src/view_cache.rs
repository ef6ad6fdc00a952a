//! The gateway's copy of one session's views, and what each kind of client is told of a change.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Catalogue, Update, ViewEntry, Wanted, client::ToClient};

type Object = Map<String, Value>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ViewCache {
    /// `None` before the first snapshot.
    catalogue: Option<Catalogue>,
    views: Object,
}

impl ViewCache {
    /// Takes in an update, and returns it as a WebSocket client gets it.
    pub fn apply(&mut self, update: &Update) -> ToClient {
        match update {
            Update::Snapshot { catalogue, views } => {
                self.catalogue = Some(catalogue.clone());
                self.views = views.iter().map(|(name, it)| (name.clone(), parse(it))).collect();
                ToClient::Snapshot { catalogue: catalogue.clone(), views: self.views.clone() }
            }
            Update::Views(views) => {
                let mut patch = Object::new();
                for (name, value) in views {
                    let (old, new) = (self.views.remove(name), value.as_deref().map(parse));
                    patch.insert(name.clone(), merge_patch(old.as_ref(), new.as_ref()));
                    self.views.extend(new.map(|new| (name.clone(), new)));
                }
                ToClient::Delta { views: patch }
            }
            Update::Signal { name, data, .. } => {
                ToClient::Event { name: name.clone(), data: parse(data) }
            }
        }
    }

    /// For a client that resumes. `None` until the world host has sent one.
    pub fn snapshot(&self) -> Option<ToClient> {
        Some(ToClient::Snapshot { catalogue: self.catalogue.clone()?, views: self.views.clone() })
    }

    /// A view, or a value inside one: `vitals`, `vitals.hp`.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let mut steps = path.split('.');
        let view = self.views.get(steps.next()?)?;
        steps.try_fold(view, |value, step| value.get(step))
    }

    pub fn has_snapshot(&self) -> bool {
        self.catalogue.is_some()
    }

    /// The views that the player may have, visible or not.
    pub fn entries(&self) -> impl Iterator<Item = &ViewEntry> {
        self.catalogue.iter().flat_map(|it| &it.views)
    }

    /// The visible views of a GMCP package. Where two have a field, the later in this list wins: the
    /// one that is named for the package, as `vitals` is for `Char.Vitals`, or else the later pack's.
    fn parts(&self, package: &str) -> Vec<&Value> {
        let mut entries: Vec<_> =
            self.entries().filter(|it| it.gmcp.eq_ignore_ascii_case(package)).collect();
        let last_word = package.rsplit('.').next().unwrap_or_default();
        entries.sort_by_key(|it| it.name.eq_ignore_ascii_case(last_word));
        entries.iter().filter_map(|it| self.views.get(&it.name)).collect()
    }

    /// A field of a GMCP package, whichever view gives it.
    pub fn field(&self, package: &str, field: &str) -> Option<&Value> {
        self.parts(package).into_iter().rev().find_map(|view| view.get(field))
    }

    /// The packages of these views, each once and with the fields of all its views.
    fn packages<'a>(&self, changed: impl Iterator<Item = &'a String>) -> Vec<(String, String)> {
        let mut packages = Vec::<(String, String)>::new();
        for entry in changed.filter_map(|name| self.entries().find(|it| it.name == *name)) {
            if packages.iter().all(|it| !it.0.eq_ignore_ascii_case(&entry.gmcp)) {
                let json = match &self.parts(&entry.gmcp)[..] {
                    [only] => only.to_string(),
                    parts => {
                        let fields = parts.iter().filter_map(|it| it.as_object().cloned());
                        Value::Object(fields.flatten().collect()).to_string()
                    }
                };
                packages.push((entry.gmcp.clone(), json));
            }
        }
        packages
    }

    /// An update that has been applied, as GMCP messages for a client that wants these packages.
    /// `assets` is the address of `/assets/`, where the gateway knows one that players can reach.
    pub fn gmcp(&self, update: &Update, wanted: &Wanted, assets: Option<&str>) -> Vec<String> {
        if wanted.is_nothing() {
            return Vec::new();
        }
        let messages: Vec<_> = match update {
            Update::Snapshot { catalogue, views } => {
                let first = ("Mudhost.Catalogue".into(), json!(catalogue).to_string());
                [first].into_iter().chain(self.packages(views.iter().map(|it| &it.0))).collect()
            }
            Update::Views(views) => self.packages(views.iter().map(|it| &it.0)),
            Update::Signal { name, gmcp, data } => {
                let data = match (gmcp.as_str(), name.as_str()) {
                    (PLAY_SOUND, _) => media(name == "music", &parse(data), assets).to_string(),
                    ("Client.Media.Stop", "music_end") => json!({ "type": "music" }).to_string(),
                    _ => data.clone(),
                };
                vec![(gmcp.clone(), data)]
            }
        };
        let messages = messages.into_iter().filter(|(package, _)| wanted.covers_package(package));
        messages.map(|(package, value)| format!("{package} {value}")).collect()
    }
}

/// The GMCP package of the signals `sound` and `music`.
pub const PLAY_SOUND: &str = "Client.Media.Play";

fn media(is_music: bool, sound: &Value, assets: Option<&str>) -> Value {
    let name = sound["asset"].as_str().unwrap_or_default().replacen(':', "/", 1);
    let mut media = json!({ "name": name, "type": "sound", "volume": sound["volume"] });
    if is_music {
        // A piece stops any other that has its key.
        (media["type"], media["loops"], media["key"]) = (json!("music"), json!(-1), json!("music"));
    }
    if let Some(url) = assets {
        media["url"] = url.into();
    }
    media
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// RFC 7396. It is exact here, because no object in a view has a member that is null.
fn merge_patch(old: Option<&Value>, new: Option<&Value>) -> Value {
    let (Some(Value::Object(old)), Some(Value::Object(new))) = (old, new) else {
        return new.cloned().unwrap_or_default();
    };
    let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    let changed = keys.filter(|key| old.get(*key) != new.get(*key));
    changed.map(|key| (key.clone(), merge_patch(old.get(key), new.get(key)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache() -> ViewCache {
        let (name, gmcp) = ("room".into(), "Room.Info".into());
        let entry = ViewEntry { name, title: "Room".into(), gmcp, fields: vec![] };
        let mut cache = ViewCache::default();
        cache.apply(&Update::Snapshot {
            catalogue: Catalogue { views: vec![entry], ..Catalogue::default() },
            views: vec![("room".into(), r#"{"num":1,"area":"a","exits":{"n":2,"s":3}}"#.into())],
        });
        cache
    }

    fn room(value: Option<&str>) -> Update {
        Update::Views(vec![("room".into(), value.map(Into::into))])
    }

    #[test]
    fn a_delta_holds_only_what_changed() {
        let mut cache = cache();
        let delta = cache.apply(&room(Some(r#"{"num":2,"area":"a","exits":{"s":3,"e":4}}"#)));
        let patch = json!({ "room": { "num": 2, "exits": { "n": null, "e": 4 } } });
        assert_eq!(json!(delta), json!({ "type": "delta", "views": patch }));
        assert_eq!(cache.get("room.exits.e"), Some(&json!(4)));
        assert_eq!(json!(cache.apply(&room(None)))["views"], json!({ "room": null }));
        assert_eq!(cache.get("room"), None);
    }

    #[test]
    fn gmcp_gets_whole_views_of_the_modules_that_it_supports() {
        let supports = |module: &str| Wanted { modules: vec![module.into()], ..Wanted::default() };
        let sent = |value, module| {
            let mut cache = cache();
            cache.apply(&room(value));
            cache.gmcp(&room(value), &supports(module), None)
        };
        assert_eq!(sent(Some(r#"{"num":2}"#), "room"), [r#"Room.Info {"num":2}"#]);
        assert_eq!(sent(None, "Room.Info"), ["Room.Info {}"]);
        assert!(sent(Some(r#"{"num":2}"#), "Roo").is_empty());
    }

    #[test]
    fn a_sound_is_client_media() {
        let data = r#"{"asset":"inn:bells/low.ogg","volume":80}"#.into();
        let sound = Update::Signal { name: "sound".into(), gmcp: PLAY_SOUND.into(), data };
        let sent = cache().gmcp(&sound, &Wanted::everything(), Some("https://game/assets/"));
        assert_eq!(
            parse(sent[0].strip_prefix("Client.Media.Play ").unwrap()),
            json!({ "name": "inn/bells/low.ogg", "type": "sound", "volume": 80, "url": "https://game/assets/" })
        );
    }
}
