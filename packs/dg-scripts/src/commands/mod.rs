//! What a script can do to the world.

mod creatures;
mod doors;
mod loading;
mod magic;
mod moving;
mod performing;
mod telling;

use mudhost_pack_api::prelude::*;

use crate::{
    data::Sort,
    language::words::{abbreviates, first_word},
    running::{Done, Problem, Run, problem},
    things::DgArrived,
};
pub use creatures::DgMemory;
pub use moving::move_quietly;
pub use performing::first_of;

/// Its name without the holder's letter, the letters of the holders that have it, and what it does.
type Command = (&'static str, &'static str, fn(&mut Run, &str) -> Done);

/// In the order in which an object's or a room's abbreviations reach them.
const COMMANDS: [Command; 25] = [
    ("asound", "mow", telling::around_room),
    ("at", "mow", moving::at),
    ("door", "mow", doors::door),
    ("damage", "mow", magic::damage),
    ("echo", "mow", telling::echo),
    ("echoaround", "mow", telling::echo_around),
    ("force", "mow", creatures::force),
    ("load", "mow", loading::load),
    ("purge", "mow", loading::purge),
    ("recho", "mow", telling::echo_in_range),
    ("send", "mow", telling::send),
    ("setval", "o", loading::set_value),
    ("teleport", "mow", moving::teleport),
    ("timer", "o", loading::set_timer),
    ("transform", "mo", loading::transform),
    ("zoneecho", "mow", telling::echo_in_zone),
    ("move", "ow", moving::move_object),
    ("log", "mow", telling::log),
    ("goto", "m", moving::go_to),
    ("kill", "m", creatures::kill),
    ("junk", "m", loading::junk),
    ("hunt", "m", creatures::hunt),
    ("follow", "m", creatures::follow),
    ("remember", "m", creatures::remember),
    ("forget", "m", creatures::forget),
];

pub fn register(pack: &mut Pack) {
    pack.component::<DgMemory>();
    pack.component::<DgArrived>();
}

/// What `%echo%` and its like stand for. A holder that lacks the command echoes the rest.
pub fn named_by_variable(sort: Sort, name: &str) -> Option<String> {
    let is_variable = |it: &&Command| it.1.len() > 1;
    let (name, holders, _) = COMMANDS.iter().filter(is_variable).find(|it| it.0 == name)?;
    let name = if holders.contains(sort.prefix()) { name } else { "echo" };
    Some(format!("{}{name} ", sort.prefix()))
}

/// A creature's must be written in full, since it has the game's commands too.
pub fn find(sort: Sort, word: &str) -> Option<fn(&mut Run, &str) -> Done> {
    let word = word.to_ascii_lowercase();
    match word.as_str() {
        "dg_cast" => return Some(magic::cast),
        "dg_affect" => return Some(magic::affect),
        _ => {}
    }
    let name = word.strip_prefix(sort.prefix())?;
    let fits = |own| name == own || sort != Sort::Mob && abbreviates(name, own);
    COMMANDS.iter().find(|it| it.1.contains(sort.prefix()) && fits(it.0)).map(|it| it.2)
}

impl Run<'_> {
    pub fn command(&mut self, line: &str) -> Done {
        let (word, rest) = first_word(line);
        match find(self.sort, word) {
            Some(command) => command(self, rest.trim_end()),
            None if self.sort == Sort::Mob => self.perform(self.holder, line),
            None => problem(format!("there is no command `{word}`")),
        }
    }
}

fn found(thing: Option<Entity>, word: &str) -> Done<Entity> {
    thing.ok_or_else(|| Problem(format!("`{word}` was not found")))
}

impl Run<'_> {
    /// A creature names those beside it. An object or a room names anybody.
    fn victim(&self, word: &str) -> Done<Entity> {
        let victim = match self.sort {
            Sort::Mob => self.creature_here(word),
            _ => self.creature_anywhere(word),
        };
        found(victim, word)
    }

    fn own_room(&self) -> Done<Entity> {
        self.here().ok_or_else(|| Problem("it is in no room".into()))
    }
}
