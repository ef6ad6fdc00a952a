//! Which characters come, and the files that each has.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use super::{
    Character, Password, Reader,
    cursor::Cursor,
    entries,
    player_file::{PlayerFile, variable},
};
use crate::read::flags;

const CUT_SHORT: &str = "characters' files that seem cut short; what they hold was read";
const FROZEN: u64 = 1 << 2;
const DELETED: u64 = 1 << 10;
const DELETED_IN_INDEX: u64 = 1;

impl Reader<'_> {
    pub(super) fn players(&mut self) -> Vec<Character> {
        if self.path("etc/players").metadata().is_ok_and(|it| it.len() > 0) {
            self.report.note(super::BINARY, "etc/players");
        }
        let (index, mut files) = (self.player_index(), Vec::new());
        let [mut objects, variables, aliases] =
            [("plrobjs", "objs"), ("plrvars", "mem"), ("plralias", "alias")]
                .map(|(folder, extension)| self.by_name(folder, extension));
        let found = self.by_name("plrfiles", "plr");
        for name in index.iter().flat_map(BTreeMap::keys).filter(|it| !found.contains_key(*it)) {
            self.report.note("characters in plrfiles/index who have no file", name);
        }
        for (id, path) in found {
            let text = self.text(&path).unwrap_or_default();
            let mut file = self.player_file(&path, &text);
            self.names.extend(file.number.map(|number| (number, id.clone())));
            let listed = index.as_ref().map_or(Some(false), |it| it.get(&id).copied());
            let left_out = match listed {
                _ if file.character.name.to_lowercase() != id => {
                    "characters whose file is empty, or has another name or none"
                }
                None => "characters that plrfiles/index does not list",
                Some(is_deleted) if is_deleted || file.flags & DELETED != 0 => "deleted characters",
                _ if file.flags & FROZEN != 0 => "frozen characters",
                _ => "",
            };
            let things = objects.remove(&id);
            if !left_out.is_empty() {
                self.report.note(left_out, self.shown(&path));
                continue;
            }
            // tbaMUD writes a character's experience after its money, and `$~` after its things.
            if !text.contains("Exp :") {
                self.report.note(CUT_SHORT, self.shown(&path));
            }
            if let Some(path) = &things
                && !self.text(path).is_some_and(|it| it.lines().any(|line| line.starts_with('$')))
            {
                self.report.note(CUT_SHORT, self.shown(path));
            }
            let character = &mut file.character;
            character.things = things.map(|it| self.things(&it)).unwrap_or_default();
            // Older servers keep these in files of their own.
            if let Some(text) = variables
                .get(&id)
                .and_then(|it| self.text(it))
                .filter(|_| character.variables.is_empty())
            {
                character.variables =
                    text.lines().filter(|it| !it.trim().is_empty()).map(variable).collect();
            }
            if let Some((path, text)) = aliases
                .get(&id)
                .and_then(|it| Some((it, self.text(it)?)))
                .filter(|_| character.aliases.is_empty())
            {
                // Each is its name's length, its name, its line's length, its line and its sort.
                for (at, lines) in
                    (2..).step_by(5).zip(text.lines().collect::<Vec<_>>().chunks_exact(5))
                {
                    self.alias(path, at, (lines[1], lines[3]), character);
                }
            }
            character.variables.reverse();
            character.id = id;
            files.push(file);
        }
        for path in objects.values() {
            self.report.note("belongings of characters who have no file", self.shown(path));
        }
        if !files.is_empty() {
            self.report.note(
                "characters' hit points, mana, movement and armor, which follow from level and gear here",
                "every character",
            );
            self.report.note(
                "characters' height, age, hours, last site, prompt, colours, channels, wimpy and staff settings",
                "every character",
            );
        }
        with_passwords(files)
    }

    /// Whether each name is deleted. `None` if there is no index.
    fn player_index(&mut self) -> Option<BTreeMap<String, bool>> {
        let path = self.path("plrfiles/index");
        let (text, mut index) = (self.text(&path)?, BTreeMap::new());
        let mut cursor = Cursor::new(&text);
        while let Some(line) = cursor.next().filter(|it| !it.starts_with('~')) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [number, name, _level, bits, ..] if let Ok(number) = number.parse() => {
                    self.names.insert(number, name.to_lowercase());
                    index.insert(name.to_lowercase(), flags(bits) & DELETED_IN_INDEX != 0);
                }
                _ => self.note_line("unknown tags and lines in players' files", &path, cursor.line),
            }
        }
        Some(index)
    }

    /// The files in such as `plrfiles/A-E`, by their characters' names in lower case.
    fn by_name(&mut self, folder: &str, extension: &str) -> BTreeMap<String, PathBuf> {
        let (mut files, mut seen) = (BTreeMap::new(), BTreeSet::new());
        for path in entries(&self.path(folder)).iter().flat_map(|it| entries(it)) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            // tbaMUD ships each folder with a file `00` in it.
            if path.extension().is_none_or(|it| it.eq_ignore_ascii_case(extension)) && name != "00"
            {
                match seen.insert(name.clone()) {
                    true => _ = files.insert(name, path),
                    false => self.report.note("second files of one character", self.shown(&path)),
                }
            }
        }
        files
    }
}

/// A server hashes all its passwords or none. If a hash were taken for plain text, anybody who had
/// seen it could log in, so one sure hash in two is enough.
fn with_passwords(files: Vec<PlayerFile>) -> Vec<Character> {
    // DES is salted with the start of the name.
    let is_hash = |PlayerFile { password, character, .. }: &PlayerFile| {
        password.starts_with('$') && password.matches('$').count() >= 3
            || matches!(password.len(), 10 | 13) && password.get(..2) == character.name.get(..2)
    };
    let has_crypt = 2 * files.iter().filter(|it| is_hash(it)).count() >= files.len();
    let with_password = |file: PlayerFile| {
        let is_sure = is_hash(&file) && file.password.len() > 10;
        let password = match file.password {
            // What crypt(3) gives when it fails.
            it if matches!(&*it, "" | "*0" | "*1") => None,
            it if has_crypt || is_sure => Some(Password::Crypt(it)),
            it => Some(Password::Plain(it)),
        };
        Character { password, ..file.character }
    };
    files.into_iter().map(with_password).collect()
}
