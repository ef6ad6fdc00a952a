//! The stock game in a folder of its own, with the journal on.

use std::{
    fmt::Write,
    fs,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    net::SocketAddr,
    ops::Range,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use argon2::{Argon2, PasswordHasher};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::client::{PASSWORD, letters};

const CONFIG: &str = r#"
net = { telnet = "127.0.0.1:0", web = "127.0.0.1:0" }
limits = { commands_per_second = 0, connections_per_address = 0, logins_per_minute = 0, hang_seconds = 60 }
"#;

pub struct Game {
    built: PathBuf,
    folder: TempDir,
    gateway: Option<Child>,
    pub address: SocketAddr,
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        fs::create_dir_all(to).expect("the folder can be written");
        match entry.path() {
            path if path.is_dir() => copy_folder(&path, &to.join(entry.file_name())),
            path => _ = fs::copy(path, to.join(entry.file_name())).expect("the file can be copied"),
        }
    }
}

fn hash_by(hasher: &Argon2) -> String {
    hasher.hash_password(PASSWORD.as_bytes()).expect("any password has a hash").to_string()
}

impl Game {
    pub fn new(built: &Path) -> Self {
        let (checkout, built) = (
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."),
            built.canonicalize().expect("it is built"),
        );
        let folder = TempDir::new_in(&built).expect("the folder can be written");
        let game = Self { built, folder, gateway: None, address: ([127, 0, 0, 1], 0).into() };
        game.write("mudhost.toml", CONFIG);
        copy_folder(&checkout.join("manifests"), &game.folder.path().join("manifests"));
        for pack in fs::read_dir(checkout.join("packs")).expect("the checkout has packs").flatten()
        {
            let name = pack.file_name().to_string_lossy().into_owned();
            for part in ["data", "assets", "locales", "scripts"] {
                copy_folder(
                    &pack.path().join(part),
                    &game.folder.path().join("packs").join(&name).join(part),
                );
            }
            if pack.path().join("Cargo.toml").exists() {
                let file = format!("lib{}.so", name.replace('-', "_"));
                game.write(&format!("packs/{file}"), game.library(&file));
            }
        }
        game
    }

    /// Adds a line to the config.
    pub fn configure(&self, line: &str) {
        self.write("mudhost.toml", [CONFIG, line].concat());
    }

    pub fn library(&self, file: &str) -> Vec<u8> {
        fs::read(self.built.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    /// A library with every `from` in it changed, which makes another build without a compiler.
    pub fn altered_library(&self, file: &str, from: &str, to: &str) -> Vec<u8> {
        let mut library = self.library(file);
        let places: Vec<_> = memchr::memmem::find_iter(&library, from).collect();
        assert!(!places.is_empty(), "{file} lacks {from:?}");
        for at in places {
            library[at..][..from.len()].copy_from_slice(to.as_bytes());
        }
        library
    }

    /// Replaces a file in one step.
    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        self.prepare(bytes);
        self.put_in_place(file);
    }

    /// Replaces each `from` in a file.
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(file)).expect("the file can be read");
        assert!(text.contains(from), "{file} lacks {from:?}");
        self.write(file, text.replace(from, to));
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(file)).expect("the file can be removed");
    }

    pub fn log_from_now(&self) -> fs::File {
        let mut log = fs::File::open(self.path("log")).expect("it has a log");
        log.seek(SeekFrom::End(0)).expect("it is a file");
        log
    }

    /// Does some work, and waits until the log says `news`.
    pub fn until_logged(&self, news: &str, work: impl FnOnce()) {
        let mut log = self.log_from_now();
        work();
        let (start, mut said) = (Instant::now(), Vec::new());
        while memchr::memmem::find(&said, news.as_bytes()).is_none() {
            let waited = start.elapsed() < Duration::from_secs(60);
            assert!(waited, "{news:?} never came, but:\n{}", String::from_utf8_lossy(&said));
            std::thread::sleep(Duration::from_millis(5));
            log.read_to_end(&mut said).expect("the log can be read");
        }
    }

    pub fn prepare(&self, bytes: impl AsRef<[u8]>) {
        fs::write(self.path("unfinished"), bytes).expect("the folder can be written");
    }

    pub fn put_in_place(&self, file: &str) {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().expect("it is in the folder"))
            .expect("the folder can be written");
        fs::rename(self.folder.path().join("unfinished"), path).expect("the folder can be written");
    }

    /// Adds a pack `ring` of rooms in a circle, with a creature in every third and a stone in each.
    pub fn add_rooms(&self, count: usize) {
        self.write(
            "manifests/ring.toml",
            "name = 'ring'\nversion = '1.0.0'\ndependencies.starter = '1'",
        );
        self.write(
            "packs/ring/data/things.toml",
            "[template.stone]\nItem = {}\nDescription.name = 'a stone'",
        );
        let prose = "The road goes on between hedges, much as it did before. ".repeat(5);
        for first in (0..count).step_by(100) {
            let mut data = String::new();
            for room in first..count.min(first + 100) {
                let (east, west) = ((room + 1) % count, (room + count - 1) % count);
                let creature = if room % 3 == 0 { ", { template = 'starter:rat' }" } else { "" };
                let _ = writeln!(
                    data,
                    "[entity.room-{room}]\nRoom.exits = {{ east = 'room-{east}', west = 'room-{west}' }}\n\
                     Description = {{ name = 'Milestone {room}', long = '{prose}' }}\n\
                     Stocked.with = [{{ template = 'stone' }}{creature}]"
                );
            }
            self.write(&format!("packs/ring/data/rooms-{first}.toml"), data);
        }
    }

    /// Accounts whose passwords take no time to check, so that a crowd is soon in.
    pub fn add_accounts(&self, numbers: Range<usize>) {
        let least_work = argon2::Params::new(8, 1, 1, None).expect("they are allowed");
        let hash = hash_by(&least_work.into());
        let add = || {
            let mut accounts = rusqlite::Connection::open(self.path("state/accounts.db"))?;
            let all = accounts.transaction()?;
            for number in numbers {
                all.execute(
                    "INSERT INTO accounts (id, name, role, password_hash)
                     VALUES (randomblob(16), ?, 'player', ?)",
                    [&format!("Player{}", letters(number)), &hash],
                )?;
            }
            all.commit()
        };
        add().expect("the accounts can be written");
    }

    /// Gives every account a password that takes the usual time to check.
    pub fn use_real_hashes(&self) {
        let (accounts, hash) = (self.path("state/accounts.db"), hash_by(&Argon2::default()));
        rusqlite::Connection::open(accounts)
            .and_then(|it| it.execute("UPDATE accounts SET password_hash = ?", [hash]))
            .expect("the accounts can be written");
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.built.join("mudhost"));
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }

    /// Gives the time until it says that it is open.
    pub fn start(&mut self) -> Duration {
        let (log, start) =
            (fs::File::create(self.folder.path().join("log")).expect("a log"), Instant::now());
        let gateway = self
            .command(&["run"])
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .expect("mudhost starts");
        let mut lines =
            BufReader::new(self.gateway.insert(gateway).stdout.take().expect("it is piped"))
                .lines();
        lines.next().expect("mudhost says that it is running").expect("in UTF-8");
        let took = start.elapsed();
        std::thread::spawn(move || lines.count());
        self.address =
            self.status()["telnet"].as_str().and_then(|it| it.parse().ok()).expect("an address");
        took
    }

    pub fn stop(&mut self) {
        if let Some(mut gateway) = self.gateway.take() {
            let _ = kill_process(Pid::from_child(&gateway), Signal::TERM);
            let _ = gateway.wait();
        }
    }

    pub fn output(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().expect("mudhost runs");
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
        String::from_utf8_lossy(&output.stdout).into()
    }

    pub fn ctl(&self, line: &str) -> String {
        self.output(&["ctl", line])
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.output(&["status", "--json"])).expect("it is JSON")
    }

    pub fn process_ids(&self) -> [u64; 2] {
        let gateway = self.gateway.as_ref().expect("it is running").id();
        [gateway.into(), self.status()["world_pid"].as_u64().expect("a process id")]
    }

    /// Waits until the world host has had no checkpoint or expiry under way for half a second.
    pub fn wait_for_upkeep(&self) {
        let (threads, mut quiet) =
            (format!("/proc/{}/task", self.process_ids()[1]), Instant::now());
        while quiet.elapsed() < Duration::from_millis(500) {
            let mut all = fs::read_dir(&threads).expect("it is running").flatten();
            if all.any(|it| fs::read(it.path().join("comm")).is_ok_and(|name| name == b"upkeep\n"))
            {
                quiet = Instant::now();
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Over both processes, with what they share counted once.
    pub fn kibibytes(&self) -> u64 {
        self.process_ids().into_iter().map(|id| kibibytes(id, "smaps_rollup", "Pss:")).sum()
    }

    /// The most that the world host has had resident.
    pub fn peak_kibibytes(&self) -> u64 {
        kibibytes(self.process_ids()[1], "status", "VmHWM:")
    }

    /// The time that the world's thread has spent running.
    pub fn world_time(&self) -> Duration {
        thread_time(self.process_ids()[1])
    }
}

fn kibibytes(process: u64, file: &str, label: &str) -> u64 {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let size = text.lines().find_map(|line| line.strip_prefix(label)?.trim().strip_suffix(" kB"));
    size.and_then(|it| it.parse().ok()).expect("Linux says how large it is")
}

/// The time that all of a process's threads have spent running, in the kernel too.
pub fn processor_time(process: u64) -> Duration {
    let line = fs::read_to_string(format!("/proc/{process}/stat")).expect("the process is running");
    let (_, after_name) = line.rsplit_once(") ").expect("it has a name");
    let ticks = after_name.split(' ').skip(11).take(2).filter_map(|it| it.parse::<u32>().ok());
    // Linux counts these in hundredths of a second.
    Duration::from_millis(10) * ticks.sum::<u32>()
}

/// The time that a thread has spent running.
pub fn thread_time(id: u64) -> Duration {
    let line = fs::read_to_string(format!("/proc/{id}/schedstat")).unwrap_or_default();
    let nanoseconds = line.split(' ').next().and_then(|it| it.parse().ok());
    Duration::from_nanos(nanoseconds.expect("Linux says how long it has run"))
}

impl Drop for Game {
    fn drop(&mut self) {
        self.stop();
    }
}
