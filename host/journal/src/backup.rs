//! The backup's file. It is streamed, as a world may be larger than the memory to spare.

use std::{
    collections::BTreeSet,
    fs::{self, File, Permissions},
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use mudhost_config::{durable, is_plain};
use tar::{Archive, Builder, EntryType, Header};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, String>;

/// Its lines are as `b3sum` writes them. The number is the backup's format.
const LIST: &str = "mudhost-backup-1.b3sum";
const MAX_LIST_BYTES: u64 = 64 << 20;

/// How the names of a backup's temporary files begin. The schedule deletes those that a kill leaves.
pub fn unfinished_prefix(file: &Path) -> String {
    format!(".{}.", file.file_name().unwrap_or_default().display())
}

fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> String + use<> {
    let what = format!("cannot {verb} {}", path.display());
    move |error| format!("{what}: {error}")
}

/// Returns the number of files. Until it is whole and on the disk, the file has another name.
pub fn write(stage: &Path, file: &Path, replace: bool) -> Result<usize> {
    let mut files = Vec::new();
    for entry in WalkDir::new(stage).sort_by_file_name() {
        let entry = entry.map_err(|error| error.to_string())?;
        let name = entry.path().strip_prefix(stage).unwrap_or(entry.path());
        let name = name.to_string_lossy().into_owned();
        // Reading the copy of the journal may have left SQLite's own files beside it.
        if !entry.file_type().is_file() || (name.starts_with("state/") && !belongs(&name)) {
            continue;
        } else if !belongs(&name) {
            return Err(format!("{name:?} cannot be backed up under that name; rename it"));
        }
        files.push((hash(entry.path())?, name));
    }
    let list: String = files.iter().map(|(hash, name)| format!("{hash}  {name}\n")).collect();
    let write = || -> io::Result<()> {
        let file = std::path::absolute(file)?;
        let parent = file.parent().unwrap_or(&file);
        // Readable by its owner alone, as it holds the hashes of passwords.
        let mut unfinished =
            tempfile::NamedTempFile::with_prefix_in(unfinished_prefix(&file), parent)?;
        let mut builder = Builder::new(GzEncoder::new(&mut unfinished, Compression::fast()));
        let mut header = Header::new_gnu();
        header.set_size(list.len() as u64);
        header.set_mode(0o644);
        builder.append_data(&mut header, LIST, list.as_bytes())?;
        for (_, name) in &files {
            builder.append_file(name, &mut File::open(stage.join(name))?)?;
        }
        builder.into_inner()?.finish()?.as_file().sync_all()?;
        if replace { unfinished.persist(&file) } else { unfinished.persist_noclobber(&file) }?;
        durable::sync(parent)
    };
    write().map_err(cannot("write", file))?;
    Ok(files.len())
}

/// Unpacks and checks the files that are wanted, and returns their paths.
pub fn read(file: &Path, stage: &Path, is_wanted: fn(&str) -> bool) -> Result<Vec<String>> {
    let shown = file.display();
    let damaged = |what: String| format!("{shown} is damaged: {what}; nothing was restored");
    let mut archive = Archive::new(GzDecoder::new(File::open(file).map_err(cannot("read", file))?));
    let mut entries = archive.entries().map_err(cannot("read", file))?;
    let first = entries.next().and_then(io::Result::ok);
    let first = first.filter(|entry| *entry.path_bytes() == *LIST.as_bytes()).ok_or(format!(
        "{shown} is damaged, or is not a backup that this mudhost reads; nothing was restored"
    ))?;
    let mut list = String::new();
    let listed = first.take(MAX_LIST_BYTES).read_to_string(&mut list).ok().and_then(|_| {
        let lines = list.lines().map(|line| line.split_once("  ").filter(|it| belongs(it.1)));
        lines.collect::<Option<Vec<_>>>()
    });
    let listed = listed.ok_or_else(|| damaged(format!("its list of files, {LIST}, is wrong")))?;
    let mut unpacked = BTreeSet::new();
    for (expected, name) in listed {
        let entry = entries.next().and_then(io::Result::ok).filter(|entry| {
            *entry.path_bytes() == *name.as_bytes()
                && entry.header().entry_type() == EntryType::Regular
        });
        let mut entry = entry.ok_or_else(|| damaged(format!("{name} is missing from it")))?;
        if !is_wanted(name) {
            continue;
        }
        let path = stage.join(name);
        let parent = path.with_file_name("");
        fs::create_dir_all(&parent).map_err(cannot("make", &parent))?;
        let mut target = File::create(&path).map_err(cannot("write", &path))?;
        // A config may hold secrets, and be closed to other users.
        let mode = entry.header().mode().unwrap_or(0) | 0o600;
        let usual = target.metadata().map_err(cannot("read", &path))?.permissions().mode();
        target
            .set_permissions(Permissions::from_mode(usual & mode))
            .map_err(cannot("write", &path))?;
        let mut chunk = vec![0; 1 << 16];
        // Not `io::copy`, which would not tell a bad backup from a full disk.
        while let Ok(count @ 1..) = entry.read(&mut chunk) {
            io::Write::write_all(&mut target, &chunk[..count]).map_err(cannot("write", &path))?;
        }
        target.sync_all().map_err(cannot("write", &path))?;
        if hash(&path)? != expected || !unpacked.insert(name.to_string()) {
            return Err(damaged(format!("{name} in it fails its checksum")));
        }
    }
    // The checksum of the whole comes last, and covers the list.
    io::copy(&mut archive.into_inner(), &mut io::sink())
        .map_err(|error| damaged(format!("it fails the checksum at its end ({error})")))?;
    Ok(unpacked.into_iter().collect())
}

pub fn hash(path: &Path) -> Result<String> {
    let hash = || blake3::Hasher::new().update_reader(File::open(path)?).map(|it| it.finalize());
    Ok(hash().map_err(cannot("read", path))?.to_hex().to_string())
}

/// Whether a backup may hold this path, and so whether a restore may write it.
fn belongs(path: &str) -> bool {
    is_plain(path)
        && matches!(
            path.split('/').collect::<Vec<_>>()[..],
            ["mudhost.toml"]
                | ["manifests" | "packs", _, ..]
                | ["state", "accounts.db" | "journal.db" | "checkpoint"]
                | ["state", "builds" | "history", _]
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_or_flipped_byte_goes_unnoticed() {
        let dir = tempfile::tempdir().unwrap();
        let [from, to, file] = ["from", "to", "backup"].map(|name| dir.path().join(name));
        let names = ["mudhost.toml", "state/journal.db"];
        fs::create_dir_all(from.join("state")).unwrap();
        names.iter().for_each(|it| fs::write(from.join(it), it).unwrap());
        assert_eq!(write(&from, &file, false).unwrap(), 2);
        assert_eq!(read(&file, &to, |_| true).unwrap(), names);
        let whole = fs::read(&file).unwrap();
        for at in (0..whole.len()).step_by(7) {
            fs::write(&file, &whole[..at]).unwrap();
            assert!(read(&file, &to, |_| true).unwrap_err().contains("is damaged"), "{at}");
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            fs::write(&file, flipped).unwrap();
            // Some bits of gzip carry nothing.
            if let Ok(restored) = read(&file, &to, |_| true) {
                assert_eq!(restored, names);
                assert!(names.iter().all(|it| fs::read(to.join(it)).unwrap() == it.as_bytes()));
            }
        }
    }

    #[test]
    fn only_a_games_own_paths_belong() {
        for path in
            ["../a", "/etc/a", "packs/../../a", ".env", "state/lock", "packs", "state/builds/a/b"]
        {
            assert!(!belongs(path), "{path}");
        }
    }
}
