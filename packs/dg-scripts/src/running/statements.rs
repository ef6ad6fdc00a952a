//! The lines that work on the script itself, and are the same for every holder.

use mudhost_pack_api::prelude::*;

use super::{Done, Problem, Run, problem, waiting::Wait};
use crate::{
    attaching,
    data::DgTrigger,
    language::{
        expression::evaluate,
        substitution::substitute,
        words::{abbreviates, after, first_word, number, words},
    },
    things::{ID_MARK, is_character},
};

pub enum Next {
    Line,
    Wait(Wait),
    Halt,
}

type Statement = fn(&mut Run, &str) -> Done;

const STATEMENTS: [(&str, Statement); 14] = [
    ("set", |run, rest| run.set_named(rest, |_, value| value.into())),
    ("eval", |run, rest| run.set_named(rest, |run, value| evaluate(value, run))),
    ("extract", |run, rest| run.set_named(rest, |_, rest| nth_word(rest))),
    ("dg_letter", |run, rest| run.set_named(rest, |_, rest| nth_letter(rest))),
    ("makeuid", make_reference),
    ("unset", |run, name| run.unset(name.trim())),
    ("global", |run, name| run.make_global(name.trim())),
    ("remote", |run, rest| on_other(run, rest, |run, name, other| run.copy_to(name, other))),
    ("rdelete", |run, rest| on_other(run, rest, |run, name, other| run.delete_from(name, other))),
    ("context", set_context),
    ("return", set_result),
    ("attach", attach),
    ("detach", detach),
    // Its variables have been filled in, which is all that it is for.
    ("nop", |_, _| Ok(())),
];

pub fn is_statement(word: &str) -> bool {
    let mut all = STATEMENTS.iter().map(|it| it.0).chain(["wait"]);
    all.any(|it| it.eq_ignore_ascii_case(word)) || after(word, "halt").is_some()
}

impl Run<'_> {
    pub(super) fn run_statement(&mut self, text: &str) -> Next {
        let line = substitute(text, self);
        self.trace(|| line.clone());
        let (word, rest) = first_word(&line);
        let done = match STATEMENTS.iter().find(|it| it.0.eq_ignore_ascii_case(word)) {
            Some((_, statement)) => statement(self, rest),
            None if after(word, "halt").is_some() => return Next::Halt,
            None if word.eq_ignore_ascii_case("wait") => match Wait::read(self.world, rest) {
                Ok(wait) => return Next::Wait(wait),
                Err(problem) => Err(problem),
            },
            None if word.is_empty() => Ok(()),
            None => self.command(&line),
        };
        if let Err(Problem(why)) = done {
            self.complain(&why);
        }
        if self.is_attached() { Next::Line } else { Next::Halt }
    }

    fn set_named(&mut self, rest: &str, value: fn(&mut Run, &str) -> String) -> Done {
        let (name, rest) = first_word(rest);
        let value = value(self, rest);
        self.set_local(name, value)
    }
}

/// Of `2 one two`, `two`.
fn nth_word(text: &str) -> String {
    let (which, rest) = first_word(text);
    let at = usize::try_from(number(which) - 1).ok();
    at.and_then(|at| rest.split_whitespace().nth(at)).unwrap_or_default().into()
}

fn nth_letter(text: &str) -> String {
    let (which, rest) = first_word(text);
    usize::try_from(number(which) - 1)
        .ok()
        .and_then(|at| rest.chars().nth(at))
        .into_iter()
        .collect()
}

fn set_context(run: &mut Run, rest: &str) -> Done {
    run.progress.context = number(rest);
    Ok(())
}

fn set_result(run: &mut Run, rest: &str) -> Done {
    run.result = Some(if rest.is_empty() { 1 } else { number(rest) });
    Ok(())
}

fn make_reference(run: &mut Run, rest: &str) -> Done {
    let ([name, sort, word], _) = words(rest);
    if number(sort) != 0 {
        let id = evaluate(sort, run);
        return run.set_local(name, format!("{ID_MARK}{id}"));
    }
    let found = match () {
        _ if abbreviates(sort, "mob") => run.creature_here(word),
        _ if abbreviates(sort, "obj") => run.object_at_hand(word),
        _ if abbreviates(sort, "room") => run.here(),
        _ => return problem("`makeuid` takes a name, and then an id, `mob`, `obj` or `room`"),
    };
    found.map_or(Ok(()), |it| run.set_local(name, run.reference(it)))
}

fn with_id(run: &Run, id: &str) -> Done<Entity> {
    run.with_id(number(id)).ok_or_else(|| Problem(format!("nothing has the id `{id}`")))
}

fn on_other(run: &mut Run, rest: &str, change: fn(&mut Run, &str, Entity) -> Done) -> Done {
    let ([name, id], _) = words(rest);
    let other = with_id(run, id)?;
    run.check_visitor(other)?;
    change(run, name, other)
}

fn holder_and_trigger<'t>(run: &mut Run, rest: &'t str) -> Done<(Entity, &'t str)> {
    let (trigger, id) = first_word(rest);
    let id = evaluate(id, run);
    let holder = with_id(run, &id)?;
    run.check_own(holder)?;
    Ok((holder, trigger))
}

fn attach(run: &mut Run, rest: &str) -> Done {
    let (holder, word) = holder_and_trigger(run, rest)?;
    let Some(trigger) = run.numbered("trigger", number(word)) else {
        return problem(format!("there is no trigger {word}"));
    };
    if is_character(run.world, holder) {
        return problem("a character cannot hold a trigger");
    }
    if crate::authority::builders_work(run.world, trigger, holder).is_empty() {
        run.check_owners("attach the owner's trigger to the owner's thing")?;
    }
    run.attempt(|world| attaching::attach(world, holder, trigger))
}

/// By its number, its place in the list or its name, or `all`.
fn detach(run: &mut Run, rest: &str) -> Done {
    let (holder, word) = holder_and_trigger(run, rest)?;
    let (all, numbered) =
        (attaching::attached(run.world, holder), run.numbered("trigger", number(word)));
    let is_meant = |&(place, trigger): &(i64, Entity)| match number(word) {
        0 => (run.world.get::<DgTrigger>(trigger))
            .is_some_and(|it| it.name.split(' ').any(|name| abbreviates(word, name))),
        wanted => place == wanted || Some(trigger) == numbered,
    };
    let gone = match word {
        "all" => all,
        _ => (1..).zip(all).find(is_meant).map(|it| it.1).into_iter().collect(),
    };
    run.attempt(|world| gone.into_iter().try_for_each(|it| attaching::detach(world, holder, it)))
}
