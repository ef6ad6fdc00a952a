//! The game's own commands, as a script words them for a creature or a character.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Concealed, Social};

use crate::{
    fields::diku_command,
    language::words::{abbreviates, as_typed, first_word},
    running::{Done, Run, problem},
    things::is_character,
};

/// The command and the rest. `'` and `:` need no space after them.
pub fn first_of(line: &str) -> (&str, &str) {
    match line.trim_start().split_at_checked(1) {
        Some(("'", rest)) => ("say", rest.trim_start()),
        Some((":", rest)) => ("emote", rest.trim_start()),
        _ => first_word(line),
    }
}

/// tbaMUD takes the start of any social's name, where stdlib wants most of them in full.
fn social_begun_by(world: &World, word: &str) -> Option<String> {
    let names = world.query::<&Social>().in_every_world().iter().map(|(_, it)| it.name);
    let first = names.filter(|it| abbreviates(word, it)).min()?;
    (!world.is_command(word) && !first.eq_ignore_ascii_case(word)).then_some(first)
}

/// Any command ends hiding in tbaMUD, so a lurker is named once it speaks.
fn come_out(world: &mut World, creature: Entity) -> Outcome {
    if world.get::<Concealed>(creature).is_none_or(|it| it.unless != "sense-life") {
        return Ok(());
    }
    if world.has_tag(creature, "invisible") {
        return world.insert(creature, Concealed { unless: "detect-invisible".into() });
    }
    world.remove::<Concealed>(creature);
    Ok(())
}

impl Run<'_> {
    /// References in the line become names that the game knows.
    pub(super) fn perform(&mut self, actor: Entity, line: &str) -> Done {
        let named = |word: &str| match self.referred_to(word).flatten() {
            Some(entity) => entity.to_string(),
            None => word.into(),
        };
        let line = line.split(' ').map(named).collect::<Vec<_>>().join(" ");
        let line = self.allowed_line(actor, line)?;
        let (word, rest) = first_of(&line);
        if as_typed(word).contains('@') {
            return problem("a script cannot run an @ command");
        }
        if !is_character(self.world, actor) {
            come_out(self.world, actor)?;
            // stdlib stars a player's emote, and a creature's is the game's own words.
            if diku_command(self.world, word) == "emote" {
                let space = if rest.starts_with(['\'', ',']) { "" } else { " " };
                let words = self.with_codes(actor, rest);
                let words = format!("{space}{}", self.plain(&words));
                return self.call(Act::new(actor, "{actor}{words}").words(words));
            }
        }
        let (word, rest) = (self.plain(word), self.plain(rest));
        self.within_bounds(actor, |world| {
            let run = |world: &mut World, word: &str| {
                world.attempt(|world| world.perform(actor, &format!("{word} {rest}")))
            };
            let outcome = run(world, &word).or_else(|stop| match social_begun_by(world, &word) {
                Some(social) => run(world, &social),
                None => Err(stop),
            });
            match outcome {
                Err(Stop::Refusal(why)) if is_character(world, actor) => {
                    world.tell(actor, why);
                    Ok(())
                }
                outcome => outcome,
            }
        })
    }
}
