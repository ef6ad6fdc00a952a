//! One character's file, of lines such as `Levl: 12`.

use std::{collections::BTreeMap, path::Path};

use super::{
    Character, Reader,
    cursor::{Cursor, numbers, tagged, vnum},
    names,
};
use crate::read::flags;

const HIGHEST_MORTAL: i64 = 30;
/// Each tag with its attribute. Experience counts from the level, which is set before them.
const ATTRIBUTES: [(&str, &str); 22] = [
    ("Exp", "exp"),
    ("Str", "str"),
    ("Int", "int"),
    ("Wis", "wis"),
    ("Dex", "dex"),
    ("Con", "con"),
    ("Cha", "cha"),
    ("Alin", "align"),
    ("Hrol", "hitroll"),
    ("Drol", "damroll"),
    ("Lern", "prac"),
    ("Qstp", "questpoints"),
    ("Qpnt", "questpoints"),
    ("Wate", "weight"),
    ("Hung", "hunger"),
    ("Thir", "thirst"),
    ("Drnk", "drunk"),
    ("Thr1", "saving_para"),
    ("Thr2", "saving_rod"),
    ("Thr3", "saving_petri"),
    ("Thr4", "saving_breath"),
    ("Thr5", "saving_spell"),
];
const NUMBERS: [&str; 9] = ["Id", "Levl", "Clas", "Sex", "Gold", "Bank", "Room", "Qcur", "Qcnt"];
/// The report has one line for all of these.
const LEFT_BEHIND: [&str; 21] = [
    "Hit", "Mana", "Move", "Ac", "Aff", "Brth", "Plyd", "Last", "Lmot", "Lnew", "Host", "Hite",
    "Badp", "Page", "ScrW", "Olc", "Invs", "Frez", "PfIn", "PfOt", "Wimp",
];
/// By their bits in `Pref`.
const PREFERENCES: [(u32, &str); 10] = [
    (0, "brief"),
    (2, "noshout"),
    (3, "notell"),
    (7, "autoexits"),
    (26, "autoloot"),
    (27, "autogold"),
    (28, "autosplit"),
    (30, "autoassist"),
    (31, "automap"),
    (33, "autodoor"),
];
/// `stdlib`'s limits.
const MOST_ALIASES: usize = 100;
const LONGEST_ALIAS: (usize, usize) = (30, 4096);

#[derive(Default)]
pub struct PlayerFile {
    pub character: Character,
    pub number: Option<i64>,
    pub password: String,
    /// Of `Act`.
    pub flags: u64,
}

impl Reader<'_> {
    pub(super) fn player_file(&mut self, path: &Path, text: &str) -> PlayerFile {
        let (mut file, mut cursor) = (PlayerFile::default(), Cursor::new(text));
        let (character, mut values) = (&mut file.character, BTreeMap::new());
        while let Some(line) = cursor.next() {
            let (at, (tag, value)) = (cursor.line, tagged(line).unwrap_or_default());
            let count = numbers(value).first().map_or(0, |&it| it);
            let is_number = NUMBERS.contains(&tag) || ATTRIBUTES.iter().any(|it| it.0 == tag);
            match tag {
                "Name" => character.name = self.prose.line(value),
                "Pass" => file.password = value.into(),
                "Titl" => character.title = self.writing(value),
                "Desc" => character.description = self.their_prose.text(&cursor.string()),
                "Act" => file.flags = flag_words(value),
                "Pref" => {
                    let is_on = |bit: u32| flag_words(value) >> bit & 1 == 1;
                    character.preferences =
                        PREFERENCES.map(|(bit, name)| (name, is_on(bit))).into();
                }
                "Skil" => self.skills(path, &mut cursor, character),
                "Qest" => {
                    let done = rows(&mut cursor, |row| vnum(row[0]).is_none());
                    character.quests_done = done.iter().filter_map(|it| vnum(it.1[0])).collect();
                }
                "Affs" if rows(&mut cursor, |row| row[0] == 0).is_empty() => {}
                "Affs" => self.note_line("spells that were at work on a character", path, at),
                "Trig" => self.note_line("triggers that were attached to a character", path, at),
                "Alis" => {
                    for _ in 0..count {
                        let name = cursor.next_unless(|line| tagged(line).is_some());
                        let (Some(name), at) = (name, cursor.line) else { break };
                        let (line, _sort) = (cursor.next().unwrap_or_default(), cursor.next());
                        self.alias(path, at, (name, line), character);
                    }
                }
                "Vars" => {
                    let lines =
                        (0..count).map_while(|_| cursor.next_unless(|it| tagged(it).is_some()));
                    character.variables.extend(lines.map(variable));
                }
                _ if LEFT_BEHIND.contains(&tag) => {}
                _ if is_number && !numbers(value).is_empty() => {
                    _ = values.insert(tag, numbers(value))
                }
                _ => self.step_over(path, &mut cursor, tag, |line| tagged(line).is_some()),
            }
        }
        file.number = values.get("Id").map(|it| it[0]);
        self.fill(path, &values, &mut file);
        file
    }

    /// Notes the line just read, and passes the untagged lines that belong to it.
    pub(super) fn step_over(
        &mut self,
        path: &Path,
        cursor: &mut Cursor,
        tag: &str,
        ends: fn(&str) -> bool,
    ) {
        let place = format!("{}:{} {tag}", self.shown(path), cursor.line);
        self.report.note("unknown tags and lines in players' files", place.trim_end());
        while cursor.next_unless(ends).is_some() {}
    }

    fn fill(&mut self, path: &Path, values: &BTreeMap<&str, Vec<i64>>, file: &mut PlayerFile) {
        let (character, shown) = (&mut file.character, self.shown(path));
        let given = |tag| values.get(tag).map(|it| it[0]);
        let value = |tag| given(tag).unwrap_or(0);
        character.class = names::class(value("Clas"))
            .unwrap_or_else(|| {
                self.report.note("characters of an unknown class, who become warriors", &shown);
                "warrior"
            })
            .into();
        character.sex = value("Sex");
        character.is_immortal = value("Levl") > HIGHEST_MORTAL;
        character.is_muted = file.flags >> 8 & 1 == 1;
        (character.gold, character.bank) =
            (value("Gold").max(0) as u64, value("Bank").max(0) as u64);
        character.room =
            given("Room").and_then(vnum).filter(|it| self.world.rooms.contains_key(it));
        let left = value("Qcnt").clamp(1, u32::MAX.into()) as u32;
        character.quest = given("Qcur").and_then(vnum).map(|quest| (quest, left));

        let all = &mut character.attributes;
        all.push(("level", value("Levl").clamp(1, HIGHEST_MORTAL)));
        // An immortal's would be worth levels that mortals do not have.
        let attributes = ATTRIBUTES.iter().skip(character.is_immortal.into());
        all.extend(attributes.filter_map(|&(tag, name)| Some((name, given(tag)?))));
        all.extend(values.get("Str").and_then(|it| Some(("stradd", *it.get(1)?))));
        let crimes = [(0, "is_killer"), (1, "is_thief")].into_iter();
        all.extend(crimes.filter(|it| file.flags >> it.0 & 1 == 1).map(|it| (it.1, 1)));
        if character.is_immortal {
            let all = (1..200).filter_map(names::skill);
            character.skills = all.map(|name| (name, 100)).collect();
        }
    }

    fn skills(&mut self, path: &Path, cursor: &mut Cursor, character: &mut Character) {
        for (line, row) in rows(cursor, |row| row[0] == 0) {
            match names::skill(row[0]).zip(row.get(1)) {
                Some((name, &percent)) => {
                    _ = character.skills.insert(name, percent.clamp(0, 100) as u32)
                }
                None => self.note_line("skills that tbaMUD does not have", path, line),
            }
        }
    }

    pub(super) fn alias(
        &mut self,
        path: &Path,
        at: usize,
        (name, line): (&str, &str),
        character: &mut Character,
    ) {
        let (name, line) = (name.trim().to_lowercase(), line.trim());
        let fits = (1..=LONGEST_ALIAS.0).contains(&name.chars().count())
            && name.chars().all(char::is_alphanumeric)
            && (1..=LONGEST_ALIAS.1).contains(&line.len())
            && character.aliases.len() < MOST_ALIASES;
        match fits {
            true => _ = character.aliases.insert(name, crate::prose::printable(line)),
            false => {
                self.note_line("aliases that are not letters and digits, or are too many", path, at)
            }
        }
    }
}

/// From such as `berth 0 number nine`.
pub fn variable(line: &str) -> (String, i64, String) {
    let mut parts = line.trim_start().splitn(3, ' ');
    let mut next = || parts.next().unwrap_or_default();
    (next().to_lowercase(), next().parse().unwrap_or(0), next().trim().into())
}

/// Lines of numbers with their places, up to the last, which is left out.
fn rows(cursor: &mut Cursor, is_last: fn(&[i64]) -> bool) -> Vec<(usize, Vec<i64>)> {
    let next = || {
        let row = numbers(cursor.next_unless(|line| numbers(line).is_empty())?);
        (!is_last(&row)).then_some((cursor.line, row))
    };
    std::iter::from_fn(next).collect()
}

/// The first two of tbaMUD's four words of 32 flags.
pub fn flag_words(value: &str) -> u64 {
    let words = value.split_whitespace().take(2).map(|it| flags(it) & 0xffff_ffff);
    words.zip([0, 32]).fold(0, |all, (word, shift)| all | word << shift)
}
