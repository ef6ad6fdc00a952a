//! Gzipped tar files, held in memory. Nothing here puts an entry on the disk.

use std::io::{self, Read};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use tar::{Archive, Builder, EntryType, Header};

use crate::files::Files;

const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 10_000;
/// Room for the headers and padding of every entry.
const MAX_OVERHEAD: u64 = 4096 * MAX_ENTRIES as u64;

/// The same files always give the same bytes. The error reads on from the archive's name.
pub fn pack(files: &Files) -> Result<Vec<u8>, String> {
    check_limits(files.len(), files.values().map(|bytes| bytes.len() as u64).sum())?;
    let write = || -> io::Result<_> {
        let mut builder = Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (path, bytes) in files {
            let mut header = Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            builder.append_data(&mut header, path, &bytes[..])?;
        }
        builder.into_inner()?.finish()
    };
    write().map_err(|error| format!("cannot be made: {error}"))
}

/// Takes only plain files with distinct paths that lead downwards. The error reads on from the
/// archive's name.
pub fn unpack(source: impl Read) -> Result<Files, String> {
    let damaged = |error: io::Error| {
        format!("is damaged, or is another kind of file ({})", error.to_string().escape_debug())
    };
    // A long name is read whole before its entry is seen, so the stream has a limit too.
    let mut archive = Archive::new(GzDecoder::new(source).take(MAX_BYTES + MAX_OVERHEAD));
    let (mut files, mut total) = (Files::new(), 0u64);
    for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        total = total.saturating_add(entry.size());
        check_limits(count + 1, total)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        match entry.header().entry_type() {
            // As `tar` adds them. Folders are made for the files in them, never from an entry.
            EntryType::Directory => continue,
            EntryType::Regular => {}
            _ => return Err(format!("holds {path:.200?}, which is a link or a special file")),
        }
        if !mudhost_config::is_plain(&path) {
            return Err(format!("holds {path:.200?}, which is not a plain relative path"));
        }
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).map_err(damaged)?;
        if files.insert(path.clone(), bytes).is_some() {
            return Err(format!("holds {path} twice"));
        }
    }
    // The checksum of the whole comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
    Ok(files)
}

fn check_limits(entries: usize, bytes: u64) -> Result<(), String> {
    if entries > MAX_ENTRIES {
        return Err(format!("holds more than the limit of {MAX_ENTRIES} files"));
    }
    if bytes > MAX_BYTES {
        return Err(format!("unpacks to more than the limit of {} MiB", MAX_BYTES >> 20));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Headers alone, written past the checks of the `tar` crate.
    fn refusal(entries: &[(&str, EntryType, u64)]) -> String {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        for &(path, kind, size) in entries {
            let mut header = Header::new_gnu();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(kind);
            header.set_size(size);
            header.set_cksum();
            gzip.write_all(header.as_bytes()).unwrap();
        }
        unpack(&gzip.finish().unwrap()[..]).unwrap_err()
    }

    #[test]
    fn paths_that_could_lead_elsewhere_are_refused() {
        for path in ["../a", "a/../../b", "/a", "a//b", "./a", "a\\b", "a\nb"] {
            assert!(refusal(&[(path, EntryType::Regular, 0)]).contains("not a plain"), "{path}");
        }
        for kind in [EntryType::Symlink, EntryType::Link, EntryType::Fifo, EntryType::Char] {
            assert!(refusal(&[("a", kind, 0)]).contains("a link or a special file"));
        }
        assert_eq!(refusal(&[("a", EntryType::Regular, 0); 2]), "holds a twice");
    }

    #[test]
    fn size_and_count_are_limited() {
        assert!(refusal(&[("a", EntryType::Regular, MAX_BYTES + 1)]).contains("256 MiB"));
        let folders = vec![("a", EntryType::Directory, 0); MAX_ENTRIES + 1];
        assert!(refusal(&folders).contains("10000 files"));
    }

    #[test]
    fn only_a_whole_archive_unpacks() {
        let files = Files::from([("long/".repeat(40) + "name", b"text".into())]);
        let bytes = pack(&files).unwrap();
        assert_eq!(unpack(&bytes[..]), Ok(files));
        assert!((0..bytes.len()).all(|length| unpack(&bytes[..length]).is_err()));
    }
}
