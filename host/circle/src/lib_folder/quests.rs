//! tbaMUD's autoquests: five strings, three lines of numbers, and `S`.

use std::{collections::BTreeMap, path::Path};

use super::{
    Reader,
    cursor::{Cursor, numbers, vnum},
};
use crate::{read::flags, write::entry::Entry};

/// By their number in the files: the variant of `diku`'s `Goal`, and the sort of its target.
const GOALS: [(&str, &str); 7] = [
    ("find_object", "obj"),
    ("find_room", "room"),
    ("find_creature", "mob"),
    ("kill", "mob"),
    ("save", "mob"),
    ("return_object", "obj"),
    ("clear_room", "room"),
];
const LONGEST_TEXT: usize = 16 << 10;

struct Quest {
    /// Its name, its task, and what is told at its start, at its end and on giving it up.
    texts: [String; 5],
    goal: (&'static str, &'static str),
    is_repeatable: bool,
    /// Its master, its target, the quests before and after it, and an object that it needs.
    keys: [i64; 5],
    /// Points won and lost, the least and most level, hours, who takes the object, and a count.
    values: [i64; 7],
    /// Gold, experience and an object.
    rewards: [i64; 3],
}

impl Reader<'_> {
    pub(super) fn quests(&mut self, folder: &Path) -> Vec<String> {
        let mut quests = BTreeMap::new();
        for path in self.indexed(folder, "qst") {
            let text = self.text(&path).unwrap_or_default();
            let mut cursor = Cursor::new(&text);
            while let Some(line) = cursor.next().filter(|it| !it.starts_with('$')) {
                let at = cursor.line;
                let mut record = String::new();
                while let Some(line) = cursor.raw() {
                    if record_number(line).is_some() || matches!(line.trim_end(), "$" | "$~") {
                        cursor.line -= 1;
                        break;
                    }
                    record.extend([line, "\n"]);
                }
                match record_number(line)
                    .zip(quest(&record))
                    .filter(|it| !quests.contains_key(&it.0))
                {
                    Some((number, (quest, has_more))) => {
                        if has_more {
                            self.note_line(
                                "quests with added fields, which are passed over",
                                &path,
                                at,
                            );
                        }
                        quests.insert(number, quest);
                    }
                    None => self.note_line(
                        "quests of an unknown form or goal, or whose number is taken",
                        &path,
                        at,
                    ),
                }
            }
        }
        quests.iter().map(|(&number, quest)| self.quest_entry(number, quest, &quests)).collect()
    }

    fn quest_entry(&mut self, number: u32, quest: &Quest, all: &BTreeMap<u32, Quest>) -> String {
        let key = format!("quest-{number}");
        let [master, target, before, next, needs] = quest.keys;
        let [points, penalty, least, most, hours, receiver, count] = quest.values;
        let [gold, experience, reward] = quest.rewards;
        let [name, task] = [0, 1].map(|at| self.prose.line(&quest.texts[at]));
        let mut entry = Entry::new("entity", &key);
        entry.text("Description.name", if name.is_empty() { &key } else { &name });
        let (task, count) = (crate::write::entry::quoted(&task), count.clamp(1, 1_000_000));
        entry.set(
            "Quest.stages",
            format_args!("[{{ name = \"goal\", task = {task}, count = {count} }}]"),
        );
        entry.text("AutoQuest.goal", quest.goal.0);
        let receiver = if quest.goal.0 == "return_object" { receiver } else { -1 };
        for (field, sort, number) in [
            ("master", "mob", master),
            ("target", quest.goal.1, target),
            ("receiver", "mob", receiver),
            ("needs", "obj", needs),
            ("reward", "obj", if reward == 0 { -1 } else { reward }),
            ("after", "quest", before),
            ("next", "quest", next),
        ] {
            let Some(number) = vnum(number) else { continue };
            let exists = match sort {
                "mob" => self.world.mobs.contains_key(&number),
                "obj" => self.world.objects.contains_key(&number),
                "room" => self.world.rooms.contains_key(&number),
                _ => all.contains_key(&number),
            };
            match exists {
                true => entry.text(&format!("AutoQuest.{field}"), &format!("{sort}-{number}")),
                false => self.report.note(
                    "what quests name and the world lacks",
                    format!("{key}: {sort}-{number}"),
                ),
            }
        }
        let numbers = [points, penalty, least, most, hours, gold, experience];
        let fields =
            ["points", "penalty", "least_level", "most_level", "hours", "gold", "experience"];
        for (field, value) in fields.iter().zip(numbers).filter(|it| it.1 > 0) {
            entry.set(&format!("AutoQuest.{field}"), value.min(i32::MAX.into()));
        }
        if quest.is_repeatable {
            entry.set("AutoQuest.is_repeatable", true);
        }
        for (field, text) in ["briefing", "thanks", "farewell"].iter().zip(&quest.texts[2..]) {
            if !text.trim().eq_ignore_ascii_case("undefined") {
                entry.text(&format!("AutoQuest.{field}"), self.colored(text).trim());
            }
        }
        entry.0
    }
}

fn record_number(line: &str) -> Option<u32> {
    vnum(line.strip_prefix('#')?.trim_end().parse().ok()?)
}

/// With whether it has more than tbaMUD's fields.
fn quest(record: &str) -> Option<(Quest, bool)> {
    let mut cursor = Cursor::new(record);
    let texts = [(); 5].map(|()| cursor.string());
    let mut words: Vec<_> = cursor.next()?.split_whitespace().collect();
    let is_repeatable = flags(words.get(2)?) & 1 == 1;
    words.remove(2);
    let rows = [&words.join(" "), cursor.next()?, cursor.next()?].map(numbers);
    let (goal, keys) = rows[0].split_first()?;
    let quest = Quest {
        goal: *GOALS.get(usize::try_from(*goal).ok()?)?,
        is_repeatable,
        keys: *keys.first_chunk()?,
        values: *rows[1].first_chunk()?,
        rewards: *rows[2].first_chunk()?,
        texts,
    };
    let has_more = rows.iter().map(Vec::len).sum::<usize>() > 16
        || cursor.next().is_some_and(|it| it.trim() != "S");
    quest.texts.iter().all(|it| it.len() <= LONGEST_TEXT).then_some((quest, has_more))
}
