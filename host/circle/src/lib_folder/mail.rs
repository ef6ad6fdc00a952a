//! Letters that wait at the post office: `### TO FROM TIME`, and a string.

use std::collections::BTreeMap;

use super::{
    Character, Note, Reader,
    cursor::{Cursor, numbers},
};

impl Reader<'_> {
    pub(super) fn mail(&mut self, characters: &mut [Character]) {
        let path = self.path("etc/plrmail");
        let text = self.text(&path).unwrap_or_default();
        let mut boxes: BTreeMap<_, _> =
            characters.iter_mut().map(|it| (&*it.id, &mut it.letters)).collect();
        let mut cursor = Cursor::new(&text);
        while let Some(line) = cursor.next() {
            let (at, header) =
                (cursor.line, line.strip_prefix("###").map(numbers).unwrap_or_default());
            let [to, from, time, ..] = header[..] else {
                self.note_line("unknown tags and lines in players' files", &path, at);
                while cursor.next_unless(|it| it.starts_with("###")).is_some() {}
                continue;
            };
            let letter = Note {
                author: self.names.get(&from).cloned().unwrap_or_default(),
                text: self.writing(&cursor.string()),
                written: time.clamp(0, u32::MAX.into()) as u64,
                ..Note::default()
            };
            match self.names.get(&to).and_then(|name| boxes.get_mut(name.as_str())) {
                Some(letters) => letters.push(letter),
                None => self.note_line("letters to characters who are left out", &path, at),
            }
        }
    }
}
