//! The input is two area files, with a form feed between them.

use std::fs;

use mudhost_circle::import_rom;
use tempfile::TempDir;

use crate::{
    circle::{check_error, check_pack},
    input::stretched,
    limits::within,
};

thread_local!(static FOLDER: TempDir = tempfile::tempdir().unwrap());

pub fn check(input: &[u8]) {
    let input = stretched(input, 20_000);
    FOLDER.with(|folder| {
        let (folder, mut contents) = (folder.path(), input.splitn(2, |&byte| byte == b'\x0c'));
        for file in ["1.are", "2.are"] {
            fs::write(folder.join(file), contents.next().unwrap_or_default()).unwrap();
        }
        match within((2 << 20) + 2048 * input.len(), || import_rom(folder, "old", &<_>::default()))
        {
            Ok(pack) => check_pack(&pack),
            Err(error) => check_error(&error, folder),
        }
    });
}
