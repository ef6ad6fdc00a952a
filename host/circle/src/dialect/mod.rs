//! What a game's numbers mean. They are matched with tbaMUD's by name.

mod chances;
mod diagonals;
mod guesses;
mod tables;
mod translate;

use std::{collections::BTreeMap, str::FromStr};

use self::tables::Difference;
use crate::world::bit;

/// Past ROM's own flags for creatures stand those of tbaMUD that it says in other ways.
pub const FIRST_IMPLIED: i32 = 52;

/// A series of flags or of numbered things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Set {
    Room,
    Creature,
    Affect,
    Object,
    Wear,
    Zone,
    Type,
    Sector,
    Apply,
    Spell,
    Exit,
}

impl Set {
    const ALL: [Self; 11] = {
        use Set::*;
        [Room, Creature, Affect, Object, Wear, Zone, Type, Sector, Apply, Spell, Exit]
    };

    fn is_flags(self) -> bool {
        self <= Self::Zone
    }

    /// As `--meaning` has it.
    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// tbaMUD's number for a name.
    fn number_of(self, name: &str) -> Option<i32> {
        let found = tables::tba(self).split(' ').position(|it| is_among(name, it))?;
        i32::try_from(found).ok()
    }
}

/// Games differ in where they put an underscore.
fn is_among(name: &str, names: &str) -> bool {
    let letters = |it: &'_ str| it.replace('_', "");
    names.split('|').any(|it| letters(it) == letters(name))
}

/// An owner's word on one number, such as `creature:s=NOKILL`.
#[derive(Clone)]
pub struct Meaning {
    set: Set,
    number: i32,
    is_letter: bool,
    name: String,
}

impl FromStr for Meaning {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once(':').and_then(|(set, rest)| Some((set, rest.split_once('=')?)));
        let (set, (old, name)) =
            parts.ok_or("write it as in creature:s=NOKILL or exit:6=NORTHEAST")?;
        let set = Set::ALL.into_iter().find(|it| it.word() == set).ok_or_else(|| {
            format!("before the colon, give one of {}", Set::ALL.map(Set::word).join(", "))
        })?;
        let letter = old.parse().ok().map(bit).filter(|&it| it != 0 && set.is_flags());
        let number = letter.map(|it| it.ilog2() as i32).or(old.parse().ok());
        let number = number.ok_or("after the colon, give a number, or a flag's letter")?;
        let name = name.to_uppercase();
        match set.number_of(&name) {
            found if found.is_some() || name == "NOTHING" => {
                Ok(Self { set, number, is_letter: letter.is_some(), name })
            }
            _ => {
                let names = tables::tba(set).split(' ').filter_map(|it| it.split('|').next());
                Err(format!(
                    "after `=`, give NOTHING or one of {}",
                    Vec::from_iter(names).join(", ")
                ))
            }
        }
    }
}

/// The names of a game's numbers.
#[derive(Clone, Default)]
struct Names(BTreeMap<(Set, i32), String>);

impl Names {
    fn of(differences: &[Difference]) -> Self {
        let mut names = Self::default();
        Set::ALL.into_iter().for_each(|set| names.differ((set, usize::MAX, "")));
        differences.iter().for_each(|&it| names.differ(it));
        names
    }

    fn differ(&mut self, (set, shared, own): Difference) {
        let all = tables::tba(set).split(' ').take(shared).chain(own.split_whitespace());
        let first = all.filter_map(|it| it.split('|').next());
        self.replace(set, (0..).zip(first).filter(|it| it.1 != "-").map(|it| (it.0, it.1.into())));
    }

    fn replace(&mut self, set: Set, names: impl IntoIterator<Item = (i32, String)>) {
        self.0.retain(|key, _| key.0 != set);
        self.0.extend(names.into_iter().map(|(number, name)| ((set, number), name)));
    }
}

pub struct Dialect {
    /// For records whose flags are one word, and for those whose flags are four.
    names: [Names; 2],
    /// Names that files spell out, by the number that stands for each.
    spelled: BTreeMap<(Set, String), i32>,
    is_diku: bool,
    /// Its letters for flags begin with the capitals.
    is_rom: bool,
}

impl Dialect {
    fn new(names: [Names; 2]) -> Self {
        Self { names, spelled: BTreeMap::new(), is_diku: false, is_rom: false }
    }

    pub fn diku() -> Self {
        let names = Names::of(&[&tables::CIRCLE[..], &tables::DIKU].concat());
        Self { is_diku: true, ..Self::new([names.clone(), names]) }
    }

    pub fn rom() -> Self {
        let mut dialect = Self::new([Names::of(&tables::ROM), Names::default()]);
        for (number, name) in
            (FIRST_IMPLIED..).zip(["SPEC", "NOKILL", "NOSUMMON", "NOCHARM", "HELPER"])
        {
            dialect.name(Set::Creature, number, name);
        }
        Self { is_rom: true, ..dialect }
    }

    /// A number to stand for a word, until it is translated.
    pub fn number_for(&mut self, set: Set, word: &str) -> i32 {
        let name: String = word.to_uppercase().replace(' ', "_").chars().take(40).collect();
        let next = 1_000_000 + self.spelled.len() as i32;
        let number = *self.spelled.entry((set, name.clone())).or_insert(next);
        self.names[0].0.insert((set, number), name);
        number
    }

    fn name(&mut self, set: Set, number: i32, name: &str) {
        self.names.iter_mut().for_each(|it| _ = it.0.insert((set, number), name.into()));
    }
}

/// Circle's number for the way in which a weapon of DikuMUD strikes.
fn diku_attack(old: i32) -> i32 {
    match old {
        0..=2 => 2,
        3 => 3,
        4..=6 => 6,
        7 => 5,
        8..=11 => 11,
        _ => 0,
    }
}
