//! DG scripts, for the pack `dg-scripts`.

use super::{
    Section, Writer,
    entry::{Entry, quoted, verbatim},
};
use crate::{
    colors::vote,
    resets::{Attached, Model, Thing},
    world::{Script, Vnum},
};

/// The limits of `dg-scripts`.
const LONGEST_NAME: usize = 200;
const LONGEST_ARGUMENT: usize = 500;
const LONGEST_SOURCE: usize = 65_536;
const MOST_ATTACHED: usize = 100;

/// Each sort of holder, with its types by their bit. `-` is a bit that means nothing.
const SORTS: [(&str, &str); 3] = [
    (
        "mob",
        "global random command speech act death greet greet_all entry receive fight hit_percent \
         bribe load memory cast leave door - time damage",
    ),
    (
        "object",
        "global random command - - timer get drop give wear - remove - load - cast leave - consume time",
    ),
    (
        "room",
        "global random command speech - reset enter drop - - - - - - - cast leave door login time",
    ),
];

/// Its sort and types, if it can be a trigger at all.
fn sort_of(script: &Script) -> Option<(&'static str, &'static str)> {
    let fits = script.source.len() <= LONGEST_SOURCE && script.argument.len() <= LONGEST_ARGUMENT;
    SORTS.get(script.sort as usize).copied().filter(|_| fits)
}

impl Writer<'_> {
    pub fn trigger(&mut self, number: Vnum, script: &Script) {
        let key = format!("trigger-{number}");
        let Some((holder, types)) = sort_of(script) else {
            let what =
                "triggers of no known sort, or with over 64 KiB of text or 500 bytes of argument";
            return self.report.note(what, key);
        };
        let types = types.split(' ').chain(std::iter::repeat("-"));
        let set = (0..64).zip(types).filter(|it| script.types >> it.0 & 1 != 0).map(|it| it.1);
        let (unknown, on): (Vec<_>, Vec<_>) = set.partition(|&it| it == "-");
        if !unknown.is_empty() {
            self.report.note("triggers with a type that tbaMUD does not have, left out", &key);
        }
        let name = self.prose.line(&script.name);
        if name.len() > LONGEST_NAME {
            self.report.note("triggers whose names were cut to 200 bytes", &key);
        }
        let mut entry = self.entry("entity", &key, number);
        entry.text("DgTrigger.name", &name[..name.floor_char_boundary(LONGEST_NAME)]);
        entry.text("DgTrigger.holder", holder);
        let on: Vec<_> = on.into_iter().map(quoted).collect();
        entry.set("DgTrigger.on", format_args!("[{}]", on.join(", ")));
        entry.set("DgTrigger.number", script.number);
        if !script.argument.is_empty() {
            entry.set("DgTrigger.argument", quoted(&script.argument));
        }
        let mut used = self.prose.marks.all().filter(|&it| vote(&script.source, it) > 0);
        let mark = used.next().or(self.prose.marks.all().next());
        if used.next().is_some() {
            self.report.note("triggers with two sorts of colour code; one shows as text", &key);
        }
        if mark != Some('@') {
            entry.set("DgTrigger.color_mark", quoted(&String::from_iter(mark)));
        }
        entry.set("DgSource.text", verbatim(&script.source));
        self.add(Section::Triggers, number, entry.0);
    }

    /// The scripts of an owner's record, and what zone commands add.
    pub fn attach(
        &mut self,
        entry: &mut Entry,
        owner: &str,
        own: &[Vnum],
        added: Option<&Attached>,
    ) {
        let mut triggers = Vec::new();
        for number in own.iter().chain(added.iter().flat_map(|it| &it.scripts)) {
            let what = match self.world.scripts.get(number).and_then(sort_of) {
                Some(_) if triggers.len() < MOST_ATTACHED => {
                    triggers.push(format!("trigger-{number}"));
                    continue;
                }
                Some(_) => "triggers past the 100 that one thing can have",
                None => "triggers that are attached, and do not exist",
            };
            self.report.note(what, format!("{number}, of {owner}"));
        }
        entry.words("DgAttached.triggers", &triggers);
        let variables =
            added.iter().flat_map(|it| &it.variables).map(|((name, context), value)| {
                format!(
                    "{{ name = {}, value = {}, context = {context} }}",
                    quoted(name),
                    quoted(value)
                )
            });
        entry.list("DgVariables.all", &variables.collect::<Vec<_>>());
    }

    /// A kit's list replaces that of its base, so it repeats it.
    pub fn attach_to_kit(&mut self, entry: &mut Entry, key: &str, thing: &Thing) {
        let own = match thing.model {
            _ if thing.attached.scripts.is_empty() => &[][..],
            Model::Mob(number) => &self.world.mobs[&number].scripts,
            Model::Object(number) => &self.world.objects[&number].scripts,
        };
        self.attach(entry, key, &own[..own.len().min(MOST_ATTACHED)], Some(&thing.attached));
    }
}
