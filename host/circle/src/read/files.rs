//! Finds files, and turns them into text.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::lines::{Lines, Result, Tilde};
use crate::{Error, Report};

const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> std::result::Result<Self, String> {
        (encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self))
            .ok_or_else(|| "give a name such as utf-8, latin1, koi8-r, windows-1251 or gbk".into())
    }
}

/// Reads the files of one import.
pub struct Reader {
    pub report: Report,
    encoding: Option<Encoding>,
    /// The lines that were taken for Windows-1252, and those of them with words of no ASCII letter.
    guessed: [usize; 2],
}

impl Reader {
    pub fn new(encoding: Option<Encoding>) -> Self {
        Self { report: Report::default(), encoding, guessed: [0; 2] }
    }

    /// Fails with every mistake that was found.
    pub fn finish(mut self) -> Result<Report> {
        Error::unless_none(std::mem::take(&mut self.report.mistakes))?;
        match (self.encoding, self.guessed) {
            (Some(Encoding(it)), _) => self.report.assume(format!("Text is {}, as told.", it.name())),
            (None, [0, _]) => {}
            (None, [lines, foreign]) => self.report.assume(format!(
                "Text that is not UTF-8 is Windows-1252{}. --encoding overrules that.",
                match foreign * 2 > lines {
                    true => ", WHICH LOOKS WRONG: whole words are accented letters. Try koi8-r or windows-1251",
                    false => "",
                }
            )),
        }
        Ok(self.report)
    }

    pub fn text(&mut self, path: &Path) -> Result<String> {
        let bytes = bytes_of(path)?;
        if bytes.is_empty() {
            self.report.note("empty files", file_name(path));
        }
        let told = whole_encoding(&bytes, self.encoding);
        if let Some(encoding) = told.filter(|it| it.decode(&bytes).2) {
            self.report.note(
                format!("files with bytes that are not {}", encoding.name()),
                file_name(path),
            );
        }
        let lines = (1..).zip(bytes.split(|&byte| byte == b'\n')).filter(|_| told.is_none());
        for (count, (number, line)) in lines.filter(|it| str::from_utf8(it.1).is_err()).enumerate()
        {
            if count == 0 {
                let what = "files that were read as Windows-1252, from this line";
                self.report.note(what, format!("{}:{number}", file_name(path)));
            }
            self.guessed[0] += 1;
            self.guessed[1] +=
                usize::from(line.windows(3).any(|it| it.iter().all(|&it| it >= 0xa0)));
        }
        Ok(decode(&bytes, self.encoding))
    }

    /// The files that the folder's index names, as the old server would load; or else all of them.
    pub fn listed(&mut self, folder: &Path, index: &str, sort: &str) -> Result<Vec<PathBuf>> {
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let entries =
            fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
        let mut present: Vec<PathBuf> = entries.map_err(|error| Error::about(folder, error))?;
        let (ending, index) = (format!(".{sort}"), inside(folder, index));
        present.retain(|it| !file_name(it).starts_with('.'));
        present.retain(|it| file_name(it).to_lowercase().contains(&ending));
        present.sort();
        if !index.exists() {
            let is_other = |it: &mut PathBuf| !file_name(it).to_lowercase().ends_with(&ending);
            for path in present.extract_if(.., is_other) {
                self.report.note("files with a further extension", file_name(&path));
            }
            return Ok(present);
        }
        let (text, mut listed, mut seen) = (self.text(&index)?, Vec::new(), BTreeSet::new());
        let mut lines = Lines::new(&index, &text, Tilde::First);
        while lines.peek().is_some_and(|line| !line.starts_with('$')) {
            let name = lines.line("a file's name")?;
            let path = inside(folder, name);
            if !seen.insert(path.clone()) {
                continue;
            } else if path.parent() != Some(folder) {
                self.report.mistakes.push(lines.expected("the name of a file in this folder"));
            } else if path.is_file() {
                listed.push(path);
            } else {
                let place = format!("{}/{}:{}", file_name(folder), lines.file_name(), lines.read);
                let name = lines.excerpt(lines.read);
                self.report
                    .note("files that an index names, and are missing", format!("{place}: {name}"));
            }
        }
        for path in present.iter().filter(|it| !seen.contains(*it)) {
            self.report.note("files that no index lists", file_name(path));
        }
        Ok(listed)
    }
}

/// That of a UTF-16 byte-order mark, or else the one that was told.
fn whole_encoding(bytes: &[u8], told: Option<Encoding>) -> Option<&'static encoding_rs::Encoding> {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|it| it.0).filter(|&it| it != UTF_8);
    marked.or(told.map(|it| it.0))
}

/// If nothing is `told`, a line is UTF-8 or else Windows-1252, since builders' clients differed.
pub fn decode(bytes: &[u8], told: Option<Encoding>) -> String {
    let text: String = match whole_encoding(bytes, told) {
        Some(encoding) => encoding.decode(bytes).0.into(),
        None => (bytes
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(bytes)
            .split_inclusive(|&it| it == b'\n'))
        .map(|line| {
            str::from_utf8(line)
                .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
        })
        .collect(),
    };
    // Only a file with no other line ends means a line's end by a lone CR.
    text.replace('\r', if text.contains('\n') { "" } else { "\n" })
}

/// In any letter case, since the old server may have run on Windows.
pub fn inside(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| file_name(path).eq_ignore_ascii_case(name)).min().unwrap_or(exact)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(|error| Error::about(path, error))?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(Error::about(path, "is not a plain file of at most 64 MiB"));
    }
    fs::read(path).map_err(|error| Error::about(path, error))
}
