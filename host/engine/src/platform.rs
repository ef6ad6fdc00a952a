//! What is specific to Linux and glibc.

#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_int, c_void},
    fs::File,
    io,
    os::unix::ffi::OsStrExt,
    path::Path,
    sync::atomic::AtomicU64,
};

use rustix::process::{Signal, set_parent_process_death_signal};

/// Runs this very binary, even after its file has been replaced.
pub const OWN_BINARY: &str = "/proc/self/exe";

/// Ends this process when the thread that started it ends, even if it is hung.
pub fn die_with_parent() {
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
}

/// Makes a write past the file-size limit an error like a full disk, and not the end.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

pub fn random_seed() -> io::Result<[u8; 32]> {
    let mut seed = [0; 32];
    rustix::rand::getrandom(&mut seed, rustix::rand::GetRandomFlags::empty())?;
    Ok(seed)
}

/// What a signal's number means to a pack's author.
pub fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "crashed with a segmentation fault".into(),
        libc::SIGABRT => "aborted or overflowed its stack".into(),
        libc::SIGBUS | libc::SIGILL | libc::SIGFPE => format!("crashed with signal {signal}"),
        _ => format!("was killed by signal {signal}"),
    }
}

/// Whether a signal comes from an admin or the kernel, and not from the code that was running.
pub fn is_sent_from_outside(signal: i32) -> bool {
    [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
}

/// Maps a file for the rest of the process's life. Writes reach it even through a crash.
pub fn map_words(file: &File) -> io::Result<&'static [AtomicU64]> {
    let map = Box::leak(Box::new(memmap2::MmapRaw::map_raw(file)?));
    // SAFETY: a mapping is page-aligned, this one is never unmapped, and any bytes are valid
    // atomics, whichever process writes them.
    Ok(unsafe { std::slice::from_raw_parts(map.as_mut_ptr().cast(), map.len() / 8) })
}

/// Gives back the resident pages of a library that no longer runs. It stays mapped, because
/// closing a Rust library crashes later, and the kernel reads the pages again if they are used.
pub fn release_library(path: &Path) {
    unsafe extern "C" fn visit(
        info: *mut libc::dl_phdr_info,
        _: usize,
        path: *mut c_void,
    ) -> c_int {
        // SAFETY: glibc passes a valid entry, and `path` is the one given below.
        let (info, path) = unsafe { (&*info, *path.cast::<&Path>()) };
        // SAFETY: an entry's name is a C string, and it has `dlpi_phnum` headers.
        let (name, headers) = unsafe {
            let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            (CStr::from_ptr(info.dlpi_name), headers)
        };
        if name.to_bytes() != path.as_os_str().as_bytes() {
            return 0;
        }
        let page = rustix::param::page_size();
        for header in
            headers.iter().filter(|h| h.p_type == libc::PT_LOAD && h.p_flags & libc::PF_W == 0)
        {
            let start = info.dlpi_addr as usize + header.p_vaddr as usize;
            let (first, end) =
                (start.next_multiple_of(page), (start + header.p_memsz as usize) / page * page);
            // SAFETY: these whole pages were never writable, so the file holds their contents.
            unsafe {
                libc::madvise(first as *mut c_void, end.saturating_sub(first), libc::MADV_DONTNEED)
            };
        }
        1
    }
    let mut path = path;
    // SAFETY: `visit` reads its data as the `&Path` that it is, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut path).cast()) };
}
