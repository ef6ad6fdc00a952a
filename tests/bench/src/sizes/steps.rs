//! One round of everything that staff and files can do. It leaves the game fit for another.
//!
//! In a line, `ROUND` is the round's number, and `VISITOR` a player who is there for that round.

use std::fs;

use self::Growth::{Linear, Unmeasured};
use crate::{
    game::Game,
    zones::{COMMON, zone_file, zone_text},
};

/// It starts a new world host, and the parts `start` and `swaps` measure that.
pub const UNMEASURED: [&str; 1] = ["@restart"];

pub struct Step {
    pub action: Action,
    pub growth: Growth,
}

pub enum Action {
    Console(&'static str),
    /// From the console too.
    Refused(&'static str),
    /// By an admin in the game.
    Typed(&'static str),
    /// `work` is given the number of zones and the round. It is over when the log says `news`.
    Files {
        name: &'static str,
        news: &'static str,
        work: fn(&Game, usize, usize),
    },
}

pub enum Growth {
    /// It changes as much in any world.
    None,
    /// It changes or searches a part of the world.
    Linear,
    /// It only makes ready for the next.
    Unmeasured,
}

impl Step {
    pub fn name(&self) -> String {
        match self.action {
            Action::Console(line) | Action::Typed(line) => format!("`{line}`"),
            Action::Refused(line) => format!("`{line}` (refused)"),
            Action::Files { name, .. } => name.into(),
        }
    }

    const fn is(self, growth: Growth) -> Self {
        Self { growth, ..self }
    }
}

const fn ctl(line: &'static str) -> Step {
    Step { action: Action::Console(line), growth: Growth::None }
}

const fn refused(line: &'static str) -> Step {
    Step { action: Action::Refused(line), growth: Growth::None }
}

const fn typed(line: &'static str) -> Step {
    Step { action: Action::Typed(line), growth: Growth::None }
}

const fn files(name: &'static str, news: &'static str, work: fn(&Game, usize, usize)) -> Step {
    Step { action: Action::Files { name, news, work }, growth: Growth::None }
}

/// The log says nothing of files that are again what runs.
const fn mend(work: fn(&Game, usize, usize)) -> Step {
    files("", "", work).is(Unmeasured)
}

const READ: &str = "land reread";
const EXTRA: &str = "packs/land/data/extra.toml";
const MOVED: &str = "packs/land/data/moved.toml";

/// Changes a file one way in even rounds, and back in odd ones.
fn flip(game: &Game, file: &str, round: usize, texts: [&str; 2]) {
    game.edit(file, texts[round % 2], texts[1 - round % 2]);
}

fn accept(game: &Game, _: usize, _: usize) {
    let held = game.ctl("@packs land");
    game.ctl(held.split('`').find(|it| it.starts_with("@accept")).expect("it is held"));
}

fn swap_hello(game: &Game, _: usize, round: usize) {
    let build = game.altered_library("libhello.so", "hello pack.", &format!("hello pack{round}"));
    game.write("packs/libhello.so", build);
}

#[rustfmt::skip]
pub static STEPS: &[Step] = &[
    files("rewording a room", READ, |game, _, round| flip(game, &zone_file(1), round, ["Milestone 7 ", "Signposts 7 "])),
    files("changing 20 templates", READ, |game, _, round| flip(game, &zone_file(1), round, ["max = 30", "max = 31"])),
    files("changing the template of every room", READ, |game, _, round| flip(game, COMMON, round, ["outdoors", "open-air"])).is(Linear),
    files("changing a tree", READ, |game, _, round| flip(game, &zone_file(1), round, ["!= $item", "== $item"])),
    files("changing a component", READ, |game, _, round| flip(game, COMMON, round, ["level = 1", "level = 2"])),
    files("changing the manifest", READ, |game, _, round| flip(game, "manifests/land.toml", round, ["1.0.0", "1.0.1"])),
    files("adding a zone", READ, |game, _, round| game.write(EXTRA, zone_text(1000 + round))),
    files("moving its file", READ, |game, _, _| fs::rename(game.path(EXTRA), game.path(MOVED)).expect("it is there")),
    files("renaming a room", "renamed", |game, _, round| {
        let (old, new) = (format!("room-{}-5", 1000 + round), format!("ford-{round}"));
        let text = zone_text(1000 + round).replace(&format!("'{old}'"), &format!("'{new}'"));
        game.write(MOVED, text.replace(&format!("{old}]"), &format!("{new}]\nrenamed_from = '{old}'")))
    }),
    files("deleting the zone", "destroyed", |game, _, _| game.remove(MOVED)).is(Linear),
    files("a file that does not parse (refused)", "is refused", |game, _, round| game.write(EXTRA, format!("[entity.{round}"))),
    mend(|game, _, _| game.remove(EXTRA)),
    ctl("@reload"),
    files("a misspelt exit (refused)", "did you mean", |game, _, round| game.write(EXTRA, format!("[entity.lane-{round}]\nRoom.exits.up = 'rom-1-1'"))),
    mend(|game, _, _| game.remove(EXTRA)),
    ctl("@reload").is(Unmeasured),
    files("misspelling the template of every room (refused)", "is refused", |game, _, round| game.edit(COMMON, "[template.meadow]", &format!("[template.medow{round}]"))),
    mend(|game, _, round| game.edit(COMMON, &format!("medow{round}"), "meadow")),
    ctl("@reload").is(Unmeasured),
    files("", READ, |game, _, round| game.write(EXTRA, format!("[entity.hut-{round}]\nRoom = {{}}"))).is(Unmeasured),
    ctl("@poke hut-ROUND Description.name Touched"),
    files("deleting a touched room (held)", "is held", |game, _, _| game.remove(EXTRA)).is(Linear),
    files("`@accept`", "removed what play had touched", accept).is(Linear),
    files("swapping a library", "hello swapped", swap_hello),

    ctl("@packs land"),
    ctl("@history land"),
    ctl("@reload land"),
    ctl("@rollback hello"),
    ctl("@reload hello").is(Unmeasured),
    ctl("@resume"),
    ctl("@unload gods"),
    ctl("@purge gods").is(Linear),
    ctl("@load gods"),
    ctl("@config"),
    ctl("@minds"),
    ctl("@backup"),

    ctl("@examine room-1-1"),
    ctl("@json @examine meadow"),
    refused("@examine rom-1-1"),
    ctl("@find Health.max>30").is(Linear),
    ctl("@find signposts").is(Linear),
    ctl("@find is=wares").is(Linear),
    ctl("@set room-1-1 Description.name Ford ROUND"),
    ctl("@why room-1-1 Description"),
    ctl("@edits"),
    files("`mudhost export`", READ, |game, _, _| _ = game.output(&["export"])),
    ctl("@unset room-1-2 Description.long"),
    ctl("@edits drop room-1-2"),
    ctl("@tag room-1-1 dark"),
    ctl("@undo"),
    ctl("@set creature-1-0 Health.max 40"),
    ctl("@undo").is(Unmeasured),
    ctl("@set meadow Description.short Open land.").is(Linear),
    ctl("@undo").is(Linear),
    ctl("@select where Description.name~\"Milestone 9 of\"").is(Linear),
    ctl("@tag it misty").is(Linear),
    ctl("@undo").is(Linear),
    ctl("@spawn creature-1-1 100"),
    ctl("@destroy it"),
    ctl("@template land:gem-ROUND wares"),
    ctl("@create land:shed-ROUND meadow"),
    ctl("@destroy shed-ROUND"),
    ctl("@destroy gem-ROUND").is(Linear),
    refused("@destroy room-1-1"),
    ctl("@create land:bun-ROUND { templates = ['starter:bread'], Position = 'room-1-1' }").is(Unmeasured),
    ctl("@teleport *VISITOR to room-1-1"),
    ctl("@preview as *VISITOR get bread"),
    ctl("@trace as *VISITOR get bread"),
    ctl("@force *VISITOR eat bread"),
    ctl("@remake bun-ROUND"),
    ctl("@destroy bun-ROUND").is(Unmeasured),

    ctl("@json @entry types land"),
    ctl("@json @entry show land:room-1-1"),
    ctl(r#"@json @entry list {"has": ["Item"], "words": "milestone"}"#).is(Linear),
    ctl(r#"@json @entry check {"changes": [{"key": "land:barn-ROUND", "entry": {"templates": ["meadow"], "Description": {"name": "A barn"}}}], "visit": {"visitor": {"Position": "land:barn-ROUND"}, "lines": ["look"]}}"#),
    ctl(r#"@json @entry save {"changes": [{"key": "land:barn-ROUND", "entry": {"templates": ["meadow"], "Description": {"name": "A barn"}}}]}"#),
    ctl("@destroy barn-ROUND").is(Unmeasured),

    ctl("@tree list squeak"),
    ctl("@tree new land:squeak-ROUND ItemUsed.item item-1-1"),
    ctl("@tree add tell to=$user text=Squeak."),
    ctl("@tree try"),
    ctl("@tree save"),
    ctl("@tree close").is(Unmeasured),
    ctl("@tree destroy land:squeak-ROUND"),
    ctl("@script new land:creak-ROUND ItemUsed.item item-1-1"),
    ctl("@script add world:tell(event.user, 'Creak.')"),
    ctl("@script try"),
    ctl("@script save"),
    ctl("@script close").is(Unmeasured),
    ctl("@script destroy land:creak-ROUND"),

    typed("@goto room-2-2"),
    typed("@dig up loft-ROUND The loft"),
    typed("@describe here = Flour hangs in the air."),
    typed("@link north room-3-3 oneway"),
    typed("@unlink north"),
    typed("@goto room-2-2").is(Unmeasured),
    typed("@unlink up").is(Unmeasured),
    typed("@invisible"),
    typed("@goto room-3-3").is(Unmeasured),

    ctl("@alias eye @examine"),
    ctl("@grant VISITOR zone land").is(Linear),
    ctl("@revoke VISITOR all"),
    ctl("@zone").is(Linear),
    ctl("@zone new land:farm-ROUND"),
    ctl("@zone reset land:farm-ROUND").is(Linear),
    ctl("@zone budget land:farm-ROUND coins=5"),
    ctl("@zone pause land:farm-ROUND"),
    ctl("@zone resume land:farm-ROUND"),
    ctl("@zone open land:farm-ROUND"),
    ctl("@audit"),
    ctl("@systems"),
    ctl("@tick step"),
    ctl("@timers"),
    ctl("@timers for room-1-1").is(Linear),
    ctl("@jobs"),
    ctl("@examine world"),
    ctl("@undo list all"),
    typed("@snoop VISITOR"),
    typed("@snoop off"),
    ctl("@restore VISITOR from 0s").is(Linear),
    ctl("@restore VISITOR apply"),
    ctl("@users"),
    ctl("@log"),
    ctl("@reports"),
    ctl("@notice Testing."),
    ctl("@announce Testing."),
    ctl("@mute VISITOR"),
    ctl("@unmute VISITOR"),
    ctl("@freeze VISITOR"),
    ctl("@unfreeze VISITOR"),
    ctl("@role VISITOR builder"),
    ctl("@kick VISITOR"),
    ctl("@ban account VISITOR"),
    ctl("@unban account VISITOR"),
    ctl("@password VISITOR"),
    ctl("@rename VISITOR VISITORx"),
    ctl("@delete VISITORx forever"),
];
