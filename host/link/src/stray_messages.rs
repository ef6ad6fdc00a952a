//! Finds the messages for commands, views and actions that cannot be used.

use mudhost_language::{Catalogue, HOST, WEB};
use mudhost_model::spelling;
use mudhost_pack_api::abi::description::{ArgumentSyntax, Claim, Purpose, Setting};

use crate::{Commands, Registry, commands::HOST_COMMANDS};

/// The web client looks for these with the name of any field or environment after them.
const WEB_LABELS: [&str; 2] = ["view-field.", "view-environment."];

impl Registry {
    /// What is wrong with the messages for commands, views and actions in another language.
    pub fn wording_problems(&self, catalogue: &Catalogue) -> Vec<String> {
        let mut problems = self.stray_messages(catalogue);
        // Only code can make this fail, and the code has been linked.
        let _ = Commands::new(self, catalogue, &[], &mut problems);
        problems
    }

    /// The `command-`, `view-` and `action-` keys that nothing reads.
    pub(crate) fn stray_messages(&self, catalogue: &Catalogue) -> Vec<String> {
        let packs = self.packs.iter().map(|it| it.name()).filter(|it| *it != WEB);
        let mut problems = Vec::new();
        for pack in [HOST, WEB].into_iter().chain(packs) {
            let keys = catalogue.pack(pack).into_iter().flat_map(|it| &it.open_keys);
            // The web client asks for its own messages by their ids.
            let is_label = |key: &str| WEB_LABELS.iter().any(|it| key.starts_with(it));
            let mut keys = keys
                .filter(|(key, it)| {
                    !(it.is_named || pack == WEB && (it.is_original || is_label(key)))
                })
                .peekable();
            let read = if keys.peek().is_some() { self.keys_read_in(pack) } else { continue };
            for (key, about) in keys.filter(|(key, _)| read.binary_search(key).is_err()) {
                let (id, _) = key.split_once('.').unwrap_or((key, ""));
                let (sort, name) = id.split_once('-').unwrap_or_default();
                let parts = read.iter().filter_map(|it| it.strip_prefix(id));
                let parts: Vec<_> = parts.filter(|it| it.starts_with('.')).collect();
                let why = if !read.iter().any(|it| it == id) {
                    let hint = spelling::hint(id, read.iter().map(String::as_str));
                    format!("{pack} registers no {sort} `{name}`{hint}")
                } else if parts.is_empty() {
                    format!("the message of this {sort} is only its title")
                } else {
                    format!("this {sort} has only {}", parts.join(" "))
                };
                problems.push(format!("{}: `{key}` is not used, as {why}", about.place));
            }
        }
        problems
    }

    /// Sorted.
    fn keys_read_in(&self, pack: &str) -> Vec<String> {
        let of_command = |name: &str, options: &[Setting]| {
            let mut parts = vec![String::new(), ".words".into(), ".usage".into()];
            let forms = options.iter().filter_map(|option| match option {
                Setting::Form { arguments, .. } => Some(arguments),
                _ => None,
            });
            for (index, arguments) in forms.enumerate() {
                parts.push(format!(".form-{}", index + 1));
                for (syntax, _) in arguments {
                    let ArgumentSyntax::Choice(choices) = syntax else { continue };
                    parts.extend(choices.iter().map(|it| format!(".choice-{it}")));
                }
            }
            let name = name.to_lowercase();
            parts.into_iter().map(move |part| format!("command-{name}{part}"))
        };
        let of_host = HOST_COMMANDS.iter().filter(|_| pack == HOST);
        let mut keys: Vec<_> = of_host.flat_map(|(_, name)| of_command(name, &[])).collect();
        if let Some(description) = self.pack(pack).map(|it| it.revision.description()) {
            for callback in &description.callbacks {
                match callback.purpose {
                    Purpose::Command => keys.extend(of_command(&callback.name, &callback.options)),
                    Purpose::View { .. } => keys.push(format!("view-{}", callback.name)),
                    _ => {}
                }
            }
            for claim in &description.claims {
                let Claim::Action(action) = claim else { continue };
                keys.extend(["", ".line"].map(|part| format!("action-{}{part}", action.name)));
            }
        }
        keys.sort();
        keys.dedup();
        keys
    }
}
