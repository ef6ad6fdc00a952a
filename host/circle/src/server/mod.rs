//! The old server's C files, which alone say what its flags mean and who has a special procedure.

mod specials;

use std::path::{Path, PathBuf};

pub use self::specials::assign;
use crate::{
    Error,
    read::{Result, bytes_of, inside, number},
};

const FILES: [&str; 5] = ["structs.h", "spells.h", "spec_assign.c", "class.c", "boards.c"];

pub struct Server {
    folder: PathBuf,
    /// Of [`FILES`], without comments. One that is missing is empty.
    texts: Vec<String>,
}

impl Server {
    /// In the folder that was `told`, or else beside the `lib` that has the `world`.
    pub fn find(world: &Path, told: Option<&Path>) -> Result<Option<Self>> {
        let has_source = |folder: &PathBuf| FILES.iter().any(|it| inside(folder, it).is_file());
        let folder = match told.map(PathBuf::from) {
            Some(told) if has_source(&told) => told,
            Some(told) => return Err(Error::about(&told, "has no structs.h and no spec_assign.c")),
            None => {
                let world = world.canonicalize().unwrap_or_else(|_| world.into());
                let is_lib =
                    |it: &&Path| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("lib"));
                let game = world.ancestors().take(2).find(is_lib).and_then(Path::parent);
                let mut places = game.into_iter().flat_map(|it| [inside(it, "src"), it.into()]);
                let Some(folder) = places.find(has_source) else { return Ok(None) };
                folder
            }
        };
        let text = |file| match inside(&folder, file) {
            path if path.is_file() => {
                Ok(without_comments(&String::from_utf8_lossy(&bytes_of(&path)?)))
            }
            _ => Ok(String::new()),
        };
        let texts = FILES.into_iter().map(text).collect::<Result<_>>()?;
        Ok(Some(Self { folder, texts }))
    }

    /// With its folder's name, and no more of the owner's disk.
    pub fn shown(&self, file: &str) -> String {
        format!("{}/{file}", crate::read::file_name(&self.folder))
    }

    fn text(&self, file: &str) -> &str {
        FILES.iter().position(|&it| it == file).map_or("", |at| &self.texts[at])
    }

    /// Each `#define` of a number. For a flag written as `(1 << 3)` it is the 3.
    pub fn defined(&self, file: &str, are_flags: bool) -> impl Iterator<Item = (&str, i32)> {
        self.text(file).lines().filter_map(move |line| {
            let rest = line.trim().strip_prefix('#')?.trim_start().strip_prefix("define")?;
            let (name, value) = rest.trim_start().split_once([' ', '\t'])?;
            let value = match value.split_once("<<") {
                Some((_, shift)) if are_flags => shift,
                Some(_) => return None,
                None => value,
            };
            let value = value.trim_matches([' ', '\t', '(', ')']);
            let number = match value.strip_prefix("0x") {
                Some(digits) => i32::from_str_radix(digits, 16).ok(),
                None => number(value),
            };
            Some((name, number?))
        })
    }

    /// The numbered names that begin with `prefix`, in the run of them that has the `known` one.
    pub fn series(
        &self,
        file: &str,
        prefix: &str,
        known: &str,
        are_flags: bool,
    ) -> Option<Vec<(i32, String)>> {
        let own =
            self.defined(file, are_flags).filter_map(|it| Some((it.1, it.0.strip_prefix(prefix)?)));
        let all: Vec<_> = own.collect();
        let mut runs = all.chunk_by(|one, next| next.0 > one.0.min(1));
        let run = runs.find(|run| run.iter().any(|it| it.1 == known))?;
        let are_masks = are_flags && run.len() > 3 && run.iter().all(|it| it.0.count_ones() == 1);
        let place = |number: i32| if are_masks { number.trailing_zeros() as i32 } else { number };
        // Of two names for one number, the first counts.
        Some(run.iter().rev().map(|it| (place(it.0), it.1.chars().take(40).collect())).collect())
    }
}

/// Nor what `#if 0` hides. Lines keep their numbers.
fn without_comments(source: &str) -> String {
    let (mut text, mut rest) = (String::new(), source);
    while let Some(letter) = rest.chars().next() {
        let hidden = [("/*", "*/"), ("//", "\n"), ("#if 0", "#e")]
            .into_iter()
            .find(|it| rest.starts_with(it.0));
        let length = match hidden {
            Some((start, end)) => {
                let length = rest[start.len()..]
                    .find(end)
                    .map_or(rest.len(), |at| start.len() + at + end.len());
                text.extend(rest[..length].matches('\n'));
                length
            }
            None => {
                text.extend((letter != '\r').then_some(letter));
                letter.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    text
}
