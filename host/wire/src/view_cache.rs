//! The gateway's copy of one session's views, and what each kind of client is told of a change.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Catalogue, Update, Wanted, client::ToClient};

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

    /// An update that has been applied, as GMCP messages for a client that wants these packages.
    /// `assets` is the address of `/assets/`, where the gateway knows one that players can reach.
    pub fn gmcp(&self, update: &Update, wanted: &Wanted, assets: Option<&str>) -> Vec<String> {
        let view = |name: &str, value: &str| {
            let entry = self.catalogue.as_ref()?.views.iter().find(|view| view.name == name)?;
            Some((entry.gmcp.clone(), value.to_string()))
        };
        let messages: Vec<_> = match update {
            Update::Snapshot { catalogue, views } => {
                let first = ("Mudhost.Catalogue".into(), json!(catalogue).to_string());
                let views = views.iter().filter_map(|(name, value)| view(name, value));
                [first].into_iter().chain(views).collect()
            }
            Update::Views(views) => (views.iter())
                .filter_map(|(name, value)| view(name, value.as_deref().unwrap_or("{}")))
                .collect(),
            Update::Signal { gmcp, data, .. } if gmcp == PLAY_SOUND => {
                vec![(gmcp.clone(), media(&parse(data), assets).to_string())]
            }
            Update::Signal { gmcp, data, .. } => vec![(gmcp.clone(), data.clone())],
        };
        let messages = messages.into_iter().filter(|(package, _)| wanted.covers_package(package));
        messages.map(|(package, value)| format!("{package} {value}")).collect()
    }
}

/// The GMCP package of the `sound` signal.
pub const PLAY_SOUND: &str = "Client.Media.Play";

fn media(sound: &Value, assets: Option<&str>) -> Value {
    let name = sound["asset"].as_str().unwrap_or_default().replacen(':', "/", 1);
    let mut media = json!({ "name": name, "type": "sound", "volume": sound["volume"] });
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
    use crate::ViewEntry;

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
        let update = room(Some(r#"{"num":2}"#));
        assert_eq!(cache().gmcp(&update, &supports("room"), None), [r#"Room.Info {"num":2}"#]);
        assert_eq!(cache().gmcp(&room(None), &supports("Room.Info"), None), ["Room.Info {}"]);
        assert!(cache().gmcp(&update, &supports("Roo"), None).is_empty());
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
