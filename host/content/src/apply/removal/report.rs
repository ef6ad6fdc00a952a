//! Says what a removal would take from play, and how to go on.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_model::Content;
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;

use super::Name;

const HELD: &str = "its data would remove what play has touched, so the old data runs on:";

const MAX_LINES: usize = 30;
const MAX_HOLDERS: usize = 3;
const MAX_LISTED: usize = 1000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// With the name of what differs.
    Changed(String),
    ChangedStock(String),
    Inside,
    Instance,
    /// With the type that refers to it.
    Referred(String),
    /// With the tree that an `after` is waiting to run.
    Awaited(String),
    HasValues,
}

/// For each entry, how play has touched it, and through which things.
#[derive(Default)]
pub(super) struct Touches(BTreeMap<Name, BTreeMap<Reason, BTreeSet<Entity>>>);

impl Touches {
    pub fn add(&mut self, name: &Name, reason: Reason, holder: Option<Entity>) {
        self.0.entry(name.clone()).or_default().entry(reason).or_default().extend(holder);
    }

    pub fn has(&self, name: &Name) -> bool {
        self.0.contains_key(name)
    }

    /// Those that pass a test, and the rest.
    pub fn split(&mut self, test: impl Fn(&Name) -> bool) -> (Self, Self) {
        let (passed, rest) = std::mem::take(&mut self.0).into_iter().partition(|it| test(&it.0));
        (Self(passed), Self(rest))
    }

    pub fn first_pack(&self) -> Option<&str> {
        self.0.keys().next().map(|(pack, _)| pack.as_str())
    }

    pub fn explain_hold(&self, game: &Game, pack: &str, code: &str) -> String {
        let names = self.0.keys().filter(|name| name.0 == pack).take(MAX_LISTED);
        let names: Vec<_> = names.map(|(_, name)| format!("\"{name}\"")).collect();
        format!(
            "{HELD}\n{}\nIf one has a new key, add renamed_from = \"OLD-KEY\" to its entry. To remove them, \
             type `@accept {pack} {code}`, or put this line at the top of a data file:\nremoved = [{}]",
            self.lines(game, pack).join("\n"),
            names.join(", ")
        )
    }

    /// What each pack's removal takes.
    pub fn losses(&self, game: &Game) -> Vec<(String, String)> {
        let packs: BTreeSet<_> = self.0.keys().map(|(pack, _)| pack).collect();
        let loss =
            |pack| format!("removed what play had touched ({})", self.lines(game, pack).join("; "));
        packs.into_iter().map(|pack| (pack.clone(), loss(pack))).collect()
    }

    fn lines(&self, game: &Game, pack: &str) -> Vec<String> {
        let entries = self.0.iter().filter(|(name, _)| name.0 == pack);
        let mut all =
            entries.flat_map(|((_, name), reasons)| reasons.iter().map(move |it| (name, it)));
        let mut lines: Vec<_> = (all.by_ref().take(MAX_LINES))
            .map(|(name, (reason, holders))| {
                format!("`{name}`: {}", describe(game, reason, holders))
            })
            .collect();
        lines.extend(
            Some(all.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")),
        );
        lines
    }
}

fn describe(game: &Game, reason: &Reason, holders: &BTreeSet<Entity>) -> String {
    let who = list(game, holders);
    match reason {
        Reason::Changed(part) if holders.is_empty() => format!("play has changed its {part}"),
        Reason::Changed(part) => format!("play has changed its {part}, and {who} has it"),
        Reason::ChangedStock(part) => format!("play has changed the {part} of its stock, {who}"),
        Reason::Inside => format!("it holds {who}"),
        Reason::Instance => format!("it is a template of {who}"),
        Reason::Referred(ty) if holders.is_empty() => format!("a stored {ty} refers to it"),
        Reason::Referred(ty) => format!("the {ty} of {who} refers to it"),
        Reason::Awaited(tree) => format!("a delayed call of `{tree}` needs it"),
        Reason::HasValues => format!("play has given values of it to {who}"),
    }
}

/// Characters come first, and then what they carry.
fn list(game: &Game, holders: &BTreeSet<Entity>) -> String {
    let mut holders: Vec<_> = holders.iter().map(|&it| (it, game.carrier(it))).collect();
    holders.sort_by_key(|&(it, carrier)| (!game.is_protected(it), carrier.is_none()));
    let shown = |&(entity, carrier): &(Entity, Option<Entity>)| match carrier {
        Some(carrier) => format!("{} with {}", game.label(entity), game.handle_of(carrier)),
        None if game.is_protected(entity) => game.handle_of(entity),
        None => game.label(entity),
    };
    let shown: Vec<_> = holders.iter().take(MAX_HOLDERS).map(shown).collect();
    match holders.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// It names one state of the files, so that an admin accepts only the change that they were told of.
pub fn acceptance_code(content: &Content) -> &str {
    content.hash.get(..6).unwrap_or_default()
}

fn acceptance_key(pack: &str) -> Vec<u8> {
    format!("accepted {pack}").into()
}

/// Lets these files remove what they lack. It lasts until the pack's data is next taken in, since
/// the change may have to wait for another pack's.
pub fn accept(game: &mut Game, pack: &str, content: &Content) {
    game.save(game.stores.meta, &acceptance_key(pack), &content.hash);
}

pub(super) fn take_acceptance(game: &mut Game, pack: &str, content: &Content) -> bool {
    let accepted = game.load::<String>(game.stores.meta, &acceptance_key(pack));
    game.world.remove_record(game.stores.meta, &acceptance_key(pack));
    accepted.is_some_and(|hash| hash == content.hash)
}
