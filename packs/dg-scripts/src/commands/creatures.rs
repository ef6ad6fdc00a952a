//! Having creatures and characters act.

use mudhost_classic_rpg_types::{Fighting, StartFight};
use mudhost_diku_types::Hunt;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Following;

use super::found;
use crate::{
    data::Sort,
    language::words::first_word,
    running::{Done, Run, problem},
    things::is_character,
};

const MOST_REMEMBERED: usize = 100;

/// Those whom a creature's script has told it to watch for.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(incidental, reserved, yields)]
pub struct DgMemory {
    pub all: Vec<Remembered>,
}

#[derive(Data, Serialize, Deserialize)]
pub struct Remembered {
    pub who: Entity,
    /// What it does on meeting them. With none, its `memory` trigger runs.
    pub line: String,
}

impl Run<'_> {
    fn force(&mut self, actor: Entity, line: &str) -> Done {
        if is_character(self.world, actor) || super::find(Sort::Mob, first_word(line).0).is_none() {
            return self.perform(actor, line);
        }
        self.check_own(actor)?;
        // A creature can be made to use a script's commands, as if the script were its own.
        let own = (self.holder, self.sort, self.elsewhere.take());
        (self.holder, self.sort) = (actor, Sort::Mob);
        let done = self.command(line);
        (self.holder, self.sort, self.elsewhere) = own;
        done
    }
}

/// A creature's `all` is the players, and an object's or a room's is everybody.
pub fn force(run: &mut Run, rest: &str) -> Done {
    let (word, line) = first_word(rest);
    if !word.eq_ignore_ascii_case("all") {
        return run.force(run.victim(word)?, line);
    }
    let mut all = run.people_here();
    all.retain(|&it| run.sort != Sort::Mob || is_character(run.world, it));
    let done: Vec<_> = all.into_iter().map(|it| run.force(it, line)).collect();
    done.into_iter().collect()
}

fn visitor(run: &Run, rest: &str) -> Done<Entity> {
    let (word, _) = first_word(rest);
    let who = found(run.creature_near(word), word)?;
    run.check_own(run.holder)?;
    run.check_visitor(who).map(|()| who)
}

pub fn kill(run: &mut Run, rest: &str) -> Done {
    let (attacker, defender) = (run.holder, visitor(run, rest)?);
    if run.world.target::<Fighting>(attacker).is_some() {
        return problem("it is fighting already");
    }
    run.call(StartFight { attacker, defender })
}

pub fn hunt(run: &mut Run, rest: &str) -> Done {
    run.check_owners("send a creature hunting")?;
    run.call(Hunt { hunter: run.holder, prey: visitor(run, rest)? })
}

/// Without a word. To follow itself is to follow nobody.
pub fn follow(run: &mut Run, rest: &str) -> Done {
    let (follower, leader) = (run.holder, visitor(run, rest)?);
    run.attempt(|world| {
        if let Some(old) = world.target::<Following>(follower) {
            world.unlink::<Following>(follower, old);
        }
        if leader == follower { Ok(()) } else { world.link(follower, Following, leader) }
    })
}

pub fn remember(run: &mut Run, rest: &str) -> Done {
    let (who, line) = (visitor(run, rest)?, run.plain(first_word(rest).1));
    if !line.is_empty() {
        run.check_owners("remember a command, which would run with no authority to limit it")?;
    }
    let DgMemory { mut all } = run.world.get(run.holder).unwrap_or_default();
    all.push(Remembered { who, line });
    all.drain(..all.len().saturating_sub(MOST_REMEMBERED));
    Ok(run.world.insert(run.holder, DgMemory { all })?)
}

pub fn forget(run: &mut Run, rest: &str) -> Done {
    let who = visitor(run, rest)?;
    let DgMemory { mut all } = run.world.get(run.holder).unwrap_or_default();
    all.retain(|it| it.who != who);
    Ok(run.world.insert(run.holder, DgMemory { all })?)
}
