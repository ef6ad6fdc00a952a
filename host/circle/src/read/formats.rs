//! Names the format of what was given, where it is not the one that was asked for.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use super::{file_name, record_number};
use crate::Error;

const DEEPEST: usize = 3;
const MOST_FILES: usize = 2000;
const SUPPORTED: &str =
    "`import circle` reads CircleMUD, tbaMUD and DikuMUD, and `import rom` reads ROM and Merc";

/// Lines by which a file gives its server away.
const SIGNS: [(&str, &[&str]); 6] = [
    ("SMAUG", &["#FUSSAREA", "#AFKAREA", "#RANGES", "#ECONOMY", "#REPAIRS"]),
    ("LPC", &["inherit "]),
    ("a MOO database", &["** LambdaMOO Database"]),
    ("a MUSH or MUX database", &["+V-", "+X", "+T", "+FLAGS LIST"]),
    ("a MUCK database", &["***Foxen", "***TinyMUCK"]),
    ("CoffeeMud", &["<AREA><ACLAS>", "<AREAS>"]),
];

/// The error for a file that is another server's.
fn foreign(path: &Path, text: &str, formats: usize) -> Option<Error> {
    let has = |signs: &[&str]| text.lines().any(|line| signs.iter().any(|it| line.starts_with(it)));
    let (format, _) = SIGNS.iter().take(formats).find(|it| has(it.1))?;
    Some(Error::about(path, format!("looks like {format}, which is unsupported; {SUPPORTED}")))
}

pub fn smaug(path: &Path, text: &str) -> Option<Error> {
    foreign(path, text, 1)
}

/// The error for a source that `lacks` what the asked format has.
pub fn unrecognised(source: &Path, lacks: &str) -> Error {
    if let Err(error) = source.metadata() {
        return Error::about(source, error);
    }
    let (mut files, mut hint) = (Vec::new(), None);
    gather(source, DEEPEST, &mut files);
    for path in files {
        let (name, mut start) = (file_name(&path).to_lowercase(), Vec::new());
        let _ = File::open(&path).and_then(|it| it.take(4096).read_to_end(&mut start));
        let text = String::from_utf8_lossy(&start);
        let sort = name.rsplit_once('.').map_or("", |it| it.1);
        if ["are", "c", "db", "flat", "cmare", ""].contains(&sort)
            && let Some(error) = foreign(&path, &text, SIGNS.len())
        {
            return error;
        }
        hint = hint.or(match sort {
            "are" if text.contains("#AREA") => {
                Some("it looks like ROM or Merc, for `mudhost import rom`")
            }
            "wld" if text.lines().next().and_then(record_number).is_some() => Some(
                "it has CircleMUD's files, and `mudhost import circle` takes their `lib` folder",
            ),
            _ => None,
        });
    }
    Error::about(
        source,
        match hint {
            Some(hint) => format!("{lacks}; {hint}"),
            None => format!("{lacks}. Any other format is unsupported: {SUPPORTED}"),
        },
    )
}

fn gather(path: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    if path.is_file() {
        return files.push(path.into());
    }
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let mut inside: Vec<_> = entries.map(|it| it.path()).take(MOST_FILES).collect();
    inside.sort();
    for path in inside.iter().filter(|it| !file_name(it).starts_with('.')) {
        if depth > 0 && files.len() < MOST_FILES {
            gather(path, depth - 1, files);
        }
    }
}
