//! What is specific to Linux and glibc.

#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_int, c_void},
    fs::File,
    io,
    mem::ManuallyDrop,
    ops::Range,
    os::unix::{ffi::OsStrExt, process::parent_id},
    path::Path,
    process::{self, Command},
    ptr::null_mut,
    sync::{OnceLock, atomic::AtomicU64},
};

use rustix::process::{Signal, set_parent_process_death_signal};

/// Runs this very binary, even after its file has been replaced. `--parent` is for [`die_with`].
pub fn own_child(subcommand: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.args([subcommand, "--parent", &process::id().to_string()]);
    command
}

/// Ends this process when the thread that started it ends, even if it is hung. It misses a parent
/// that has ended already, so the caller must next hear from the parent, or use [`die_with`].
pub fn die_with_parent() {
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
}

/// As [`die_with_parent`], and at once if `parent` ended while this process was starting.
pub fn die_with(parent: u32) {
    die_with_parent();
    if parent_id() != parent {
        process::exit(1);
    }
}

/// Makes a write past the file-size limit an error like a full disk, and not the end.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// SIGHUP asks the gateway to read its config, and `systemctl kill` sends it to every process.
pub fn ignore_hangup() {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
}

/// Has `callback` called on whichever thread crashes or exits, just before the process ends as it
/// would have. It may run in a signal handler, so it must not allocate or wait for a lock.
pub fn on_process_end(callback: fn()) {
    const SIGNALS: [c_int; 5] =
        [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT];
    static CALLBACK: OnceLock<fn()> = OnceLock::new();
    static EARLIER: OnceLock<[libc::sigaction; 5]> = OnceLock::new();

    extern "C" fn on_exit() {
        CALLBACK.get().into_iter().for_each(|callback| callback());
    }
    extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: all of these may be called in a handler, the actions are those that the kernel
        // gave, and with `SA_SIGINFO` it passes a valid `info`.
        unsafe {
            for (signal, earlier) in SIGNALS.into_iter().zip(EARLIER.get().into_iter().flatten()) {
                libc::sigaction(signal, earlier, null_mut());
            }
            on_exit();
            // A fault happens again on return, for Rust's own handler, which reports a stack
            // overflow. A signal that was sent has to be sent again.
            if (*info).si_code <= 0 {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }

    find_entry_offset();
    // SAFETY: all zeros is a valid action, and both handlers have the signatures asked of them.
    let install = |signal| unsafe {
        let [mut action, mut earlier] = std::mem::zeroed::<[libc::sigaction; 2]>();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    };
    CALLBACK.get_or_init(|| callback);
    EARLIER.get_or_init(|| SIGNALS.map(install));
    // SAFETY: `on_exit` is part of this program, and so outlives every library.
    unsafe { libc::atexit(on_exit) };
}

/// Makes this thread, and the processes that it starts, yield the processor to play. At 5 it gets a
/// third as much as a thread that it competes with, and at 10 a ninth.
pub fn lower_priority(niceness: i32) {
    let Ok(sched_nice) = rustix::process::nice(niceness) else { return };
    let attributes = libc::sched_attr {
        size: size_of::<libc::sched_attr>() as u32,
        // Waking, it then takes nobody's place.
        sched_policy: libc::SCHED_BATCH as u32,
        // A thread that wakes waits for the running one's slice to end, which is over a millisecond by
        // default. This is the shortest. Linux before 6.12 ignores it.
        sched_runtime: 100_000,
        sched_nice,
        sched_flags: 0,
        sched_priority: 0,
        sched_deadline: 0,
        sched_period: 0,
    };
    // SAFETY: the call only reads the attributes, whose size they state.
    unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
}

/// Gives back what a start has allocated and freed. It holds up every thread that allocates.
pub fn release_free_memory() {
    // SAFETY: it touches no memory that is in use.
    unsafe { libc::malloc_trim(0) };
}

/// How much of the processor's time this thread has had.
pub fn thread_time() -> std::time::Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

pub fn is_main_thread() -> bool {
    // SAFETY: neither call can fail or touches memory.
    unsafe { libc::gettid() == libc::getpid() }
}

/// Where glibc's record of a thread has the function that the thread was started with, in words.
static ENTRY_OFFSET: OnceLock<usize> = OnceLock::new();

/// The address of the function that this thread was started with. Each pack has its own copy of
/// Rust's, so it says whose thread this is. It only reads memory: `backtrace` and `dladdr` take
/// the loader's locks, for which a signal handler might wait for ever.
pub fn thread_entry() -> Option<usize> {
    let offset = *ENTRY_OFFSET.get()?;
    // SAFETY: every thread's record has the layout in which that offset was found.
    Some(unsafe { (libc::pthread_self() as *const usize).add(offset).read_volatile() })
}

/// glibc does not publish that offset, so a thread with a known function looks for it.
fn find_entry_offset() {
    extern "C" fn search(_: *mut c_void) -> *mut c_void {
        // SAFETY: the attributes are filled in before they are read. Only words between the start
        // of this thread's record and the end of its stack's block, which holds it, are read.
        unsafe {
            let (mut attributes, mut stack, mut size) = (std::mem::zeroed(), null_mut(), 0);
            if libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0 {
                libc::pthread_attr_getstack(&attributes, &mut stack, &mut size);
                libc::pthread_attr_destroy(&mut attributes);
            }
            let (record, block) =
                (libc::pthread_self() as usize, stack as usize..stack as usize + size);
            let words =
                if block.contains(&record) { (block.end - record) / size_of::<usize>() } else { 0 };
            let is_entry = |&offset: &usize| {
                (record as *const usize).add(offset).read_volatile() == search as *const () as usize
            };
            (0..words).find(is_entry).map(|offset| ENTRY_OFFSET.set(offset));
        }
        null_mut()
    }
    // SAFETY: `search` has the signature that is asked for, and only a thread that began is joined.
    unsafe {
        let mut thread = 0;
        if libc::pthread_create(&mut thread, std::ptr::null(), search, null_mut()) == 0 {
            libc::pthread_join(thread, null_mut());
        }
    }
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
    let map = ManuallyDrop::new(memmap2::MmapRaw::map_raw(file)?);
    // SAFETY: a mapping is page-aligned, this one is never unmapped, and any bytes are valid
    // atomics, whichever process writes them.
    Ok(unsafe { std::slice::from_raw_parts(map.as_mut_ptr().cast(), map.len() / 8) })
}

/// The addresses of a loaded library's code and constants, which are never writable.
pub fn read_only_segments(path: &Path) -> Vec<Range<usize>> {
    type Search<'p> = (&'p Path, Vec<Range<usize>>);

    unsafe extern "C" fn visit(
        info: *mut libc::dl_phdr_info,
        _: usize,
        search: *mut c_void,
    ) -> c_int {
        // SAFETY: glibc passes a valid entry, and `search` is the one given below.
        let (info, (path, segments)) = unsafe { (&*info, &mut *search.cast::<Search>()) };
        // SAFETY: an entry's name is a C string, and it has `dlpi_phnum` headers.
        let (name, headers) = unsafe {
            let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            (CStr::from_ptr(info.dlpi_name), headers)
        };
        if name.to_bytes() != path.as_os_str().as_bytes() {
            return 0;
        }
        for header in
            headers.iter().filter(|h| h.p_type == libc::PT_LOAD && h.p_flags & libc::PF_W == 0)
        {
            let start = info.dlpi_addr as usize + header.p_vaddr as usize;
            segments.push(start..start + header.p_memsz as usize);
        }
        1
    }
    let mut search: Search = (path, Vec::new());
    // SAFETY: `visit` reads its data as the `Search` that it is, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

/// Gives back the resident pages of a library that no longer runs. It stays mapped, because
/// closing a Rust library crashes later, and the kernel reads the pages again if they are used.
pub fn release_library(path: &Path) {
    let page = rustix::param::page_size();
    for segment in read_only_segments(path) {
        let (first, end) = (segment.start.next_multiple_of(page), segment.end / page * page);
        // SAFETY: these whole pages were never writable, so the file holds their contents.
        unsafe {
            libc::madvise(first as *mut c_void, end.saturating_sub(first), libc::MADV_DONTNEED)
        };
    }
}
