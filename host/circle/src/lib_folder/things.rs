//! The objects of a character or a house. Each is a number, and tags for what has changed in it.

use std::path::Path;

use super::{
    Reader, Thing,
    cursor::{Cursor, numbers, tagged, vnum},
    names,
    player_file::flag_words,
};
use crate::world::{OBJECT_TYPES, Object};

/// `stdlib`'s limit on containers inside each other.
const DEEPEST: usize = 8;
/// As many as `@restore` can bring back.
const MOST_THINGS: usize = 5000;
const VALUES: [&str; 4] = ["val0", "val1", "val2", "val3"];

/// A record's tags, each with its line's number and its value.
type Tags<'a> = Vec<(usize, &'a str, String)>;

impl Reader<'_> {
    pub(super) fn things(&mut self, path: &Path) -> Vec<Thing> {
        let text = self.text(path).unwrap_or_default();
        let (mut cursor, mut records) = (Cursor::new(&text), Vec::<(usize, i64, Tags)>::new());
        let ends = |line: &str| line.starts_with(['#', '$']) || tagged(line).is_some();
        while let Some(line) = cursor.next().filter(|it| !it.starts_with('$')) {
            let (at, number) =
                (cursor.line, line.strip_prefix('#').and_then(|it| it.trim().parse().ok()));
            match (number, tagged(line), records.last_mut()) {
                (Some(number), ..) => records.push((at, number, Vec::new())),
                (_, Some(("ADes", _)), Some(record)) => {
                    record.2.push((at, "ADes", cursor.string()))
                }
                (_, Some(("EDes", _)), Some(record)) => {
                    let keywords = cursor.string().replace('\n', " ");
                    record.2.push((at, "EDes", keywords + "\n" + &cursor.string()));
                }
                (_, Some((tag, value)), Some(record)) => record.2.push((at, tag, value.into())),
                // The rent that was owed.
                (.., None) if at == 1 && !numbers(line).is_empty() => {}
                _ => self.step_over(path, &mut cursor, "", ends),
            }
        }
        if let Some(first) = records.get(MOST_THINGS) {
            self.note_line("objects past the 5,000th of a character or a house", path, first.0);
            records.truncate(MOST_THINGS);
        }

        // Contents come before their container, so it comes first when read backwards.
        let (mut things, mut containers) = (Vec::new(), Vec::<Option<usize>>::new());
        for (line, number, tags) in records.iter().rev() {
            let place = first_number(tags, "Loc").unwrap_or(0);
            let depth = (place.min(0).unsigned_abs() as usize).min(DEEPEST);
            containers.resize(depth, None);
            // As on the old server, what has lost its container is in its owner's hands.
            let inside = containers.last().copied().flatten();
            let thing = self.thing(path, *line, *number, tags);
            containers.push(thing.as_ref().filter(|it| it.1).map(|_| things.len()));
            things.extend(thing.map(|(thing, _)| Thing { inside, is_worn: place > 0, ..thing }));
        }
        things
    }

    /// With whether it is a container.
    fn thing(
        &mut self,
        path: &Path,
        line: usize,
        number: i64,
        tags: &Tags,
    ) -> Option<(Thing, bool)> {
        let kind = first_number(tags, "Type")
            .and_then(|it| OBJECT_TYPES.get(usize::try_from(it).ok()?).copied());
        // tbaMUD saves a letter under the number of some other object, with the type changed.
        let model = vnum(number).and_then(|it| self.world.objects.get(&it));
        let model = model.filter(|it| kind.is_none_or(|kind| kind == it.kind));
        let template = match (model, kind) {
            (Some(_), _) => format!("obj-{number}"),
            (None, Some(kind)) => kind.into(),
            (None, None) if vnum(number).is_none() => "other".into(),
            (None, None) => {
                self.note_line("saved objects that the world no longer has", path, line);
                return None;
            }
        };
        let mut thing = Thing { template, ..Thing::default() };
        if model.is_none() {
            thing.numbers.extend([("weight", 0), ("cost", 0)]);
            thing.texts.insert("name", "something".into());
        }
        for (line, tag, value) in tags {
            if self.change(&mut thing, model, tag, value).is_none() {
                let place = format!("{}:{line} {tag}", self.shown(path));
                self.report
                    .note("changes to saved objects that are unknown or cannot be made", place);
            }
        }
        thing.applies.retain(|_, by| *by != 0);
        Some((thing, model.map(|it| it.kind).or(kind) == Some("container")))
    }

    fn change(
        &self,
        thing: &mut Thing,
        model: Option<&Object>,
        tag: &str,
        value: &str,
    ) -> Option<()> {
        let numbers: Vec<_> = numbers(value)
            .into_iter()
            .map(|it| it.clamp(i32::MIN.into(), i32::MAX.into()))
            .collect();
        let changed = |old: fn(&Object) -> u64| {
            let (new, old) = (flag_words(value) as u32, model.map_or(0, old) as u32);
            (0..32)
                .filter(move |bit| (new ^ old) >> bit & 1 == 1)
                .map(move |bit| (bit, new >> bit & 1 == 1))
        };
        match tag {
            "Loc" | "Type" => {}
            // tbaMUD writes this for a text that is missing.
            "Name" | "Shrt" | "Desc" if matches!(value, "Undefined" | "") => {}
            "Name" => _ = thing.texts.insert("keywords", self.prose.keywords(value).join(" ")),
            "Shrt" => _ = thing.texts.insert("name", self.their_prose.line(value)),
            "Desc" => _ = thing.texts.insert("in_room", self.their_prose.line(value)),
            "ADes" if model.map_or(&*thing.template, |it| it.kind) == "note" => {
                _ = thing.texts.insert("writing", self.writing(value))
            }
            "EDes" => {
                let (words, text) = value.split_once('\n')?;
                thing
                    .details
                    .push((self.prose.keywords(words).join(" "), self.their_prose.text(text)));
            }
            "Wght" => _ = thing.numbers.insert("weight", *numbers.first()?),
            "Cost" => _ = thing.numbers.insert("cost", *numbers.first()?),
            "Rent" => _ = thing.numbers.insert("cost_per_day", *numbers.first()?),
            "Vals" => {
                let is_new = |(at, new): &(usize, i64)| {
                    model.is_none_or(|it| i64::from(it.values[*at]) != *new)
                };
                let values = numbers.iter().copied().take(4).enumerate().filter(is_new);
                thing.numbers.extend(values.map(|(at, new)| (VALUES[at], new)));
                return (numbers.len() == 4).then_some(());
            }
            "Flag" => {
                let known = changed(|it| it.flags)
                    .filter_map(|(bit, is_set)| Some((names::object_flag(bit)?, is_set)));
                thing.flags.extend(known);
                return (thing.flags.len() == changed(|it| it.flags).count()).then_some(());
            }
            "Perm" => {
                for (bit, is_set) in changed(|it| it.affects) {
                    thing.applies.insert(names::affect(bit).filter(|_| is_set)?, 1);
                }
            }
            // An object of no prototype can be taken, and not worn.
            "Wear" if model.is_none() => return (flag_words(value) <= 1).then_some(()),
            "Wear" => return changed(|it| it.wear).next().is_none().then_some(()),
            "Aff" => {
                let &[slot, what, by] = numbers.first_chunk()?;
                let old = model.and_then(|it| it.applies.get(usize::try_from(slot).ok()?));
                let old = old.map_or((0, 0), |&[what, by]| (what.into(), -i64::from(by)));
                for (what, by) in [old, (what, by)].into_iter().filter(|it| it.0 != 0) {
                    *thing.applies.entry(names::apply(what)?).or_default() += by;
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn first_number(tags: &Tags, tag: &str) -> Option<i64> {
    numbers(&tags.iter().find(|it| it.1 == tag)?.2).first().copied()
}
