//! A game folder, and `mudhost run` in it.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread,
};

use mudhost_testkit::Build;
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

use super::{Player, Process, Ran, binary, fixtures::Library, wait_for, wait_until};

/// No limit that a busy machine or a fast test could reach by accident.
const CONFIG: &str = r#"
net = { telnet = "127.0.0.1:0", web = "127.0.0.1:0", color = false }

[limits]
commands_per_second = 0
connections_per_address = 0
logins_per_minute = 0
hang_seconds = 30

[packs]
probation_seconds = 3600
"#;

pub struct Server {
    pub binary: PathBuf,
    pub address: String,
    folder: TempDir,
    environment: Vec<(String, String)>,
    gateway: Option<Child>,
    log: Arc<Mutex<String>>,
}

impl Server {
    /// An empty folder, with nothing running.
    pub fn new() -> Self {
        let server = Self {
            binary: binary().into(),
            address: String::new(),
            folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            environment: Vec::new(),
            gateway: None,
            log: Arc::default(),
        };
        server.write("mudhost.toml", CONFIG);
        server
    }

    pub fn with(self, library: &Library) -> Self {
        self.deliver(library);
        self
    }

    pub fn with_stock(self, name: &str) -> Self {
        Build::of(name).install(self.folder.path());
        self
    }

    /// Sets a config key through the environment, from the next start on.
    pub fn set(self, key: &str, value: &str) -> Self {
        self.with_variable(&format!("MUDHOST_{}", key.to_uppercase().replace('.', "__")), value)
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    #[track_caller]
    pub fn started(mut self) -> Self {
        self.start();
        self
    }

    #[track_caller]
    pub fn start(&mut self) {
        self.launch();
        let status = wait_for("the game to open", || {
            assert!(self.gateway().is_alive(), "`mudhost run` has ended");
            // Each question costs a process.
            self.log().contains("is running.").then(|| self.try_status())?
        });
        self.address = status["telnet"].as_str().unwrap().into();
    }

    /// What `mudhost run` says as it fails.
    #[track_caller]
    pub fn refusal_to_start(&self) -> String {
        let mut command = self.command(&["run"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let start = std::time::Instant::now();
        wait_until("`mudhost run` to give up", || {
            if start.elapsed() > super::PATIENCE / 2 {
                child.kill().unwrap();
            }
            child.try_wait().unwrap().is_some()
        });
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr).trim().to_string();
        assert_eq!(output.status.code(), Some(1), "{said}");
        said
    }

    fn launch(&mut self) {
        assert!(self.gateway.is_none(), "it is running already");
        let (reader, writer) = io::pipe().unwrap();
        let mut command = self.command(&["run"]);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        self.gateway = Some(command.spawn().unwrap());
        self.log = Arc::default();
        let log = self.log.clone();
        thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                *log.lock().unwrap() += &(line + "\n");
            }
        });
    }

    pub fn stop_with(&mut self, signal: Signal) -> ExitStatus {
        self.gateway().signal(signal);
        wait_until("the gateway to end", || !self.gateway().is_alive());
        self.gateway.take().unwrap().wait().unwrap()
    }

    /// Kills both processes, so that neither can tidy up when it sees the other go.
    pub fn kill(&mut self) {
        self.gateway().signal(Signal::STOP);
        for child in self.gateway().children() {
            child.signal(Signal::KILL);
            wait_until("the world host to end", || !child.is_alive());
        }
        self.stop_with(Signal::KILL);
    }

    pub fn stop(&mut self) {
        assert!(self.stop_with(Signal::TERM).success());
    }

    pub fn gateway(&self) -> Process {
        Process(self.gateway.as_ref().expect("it is running").id())
    }

    pub fn world_host(&self) -> Process {
        Process(self.status()["world_pid"].as_u64().unwrap() as u32)
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// Replaces a file in one step.
    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let (path, unfinished) = (self.path(file), self.path("unfinished"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&unfinished, bytes).unwrap();
        fs::rename(unfinished, path).unwrap();
    }

    pub fn deliver(&self, library: &Library) {
        self.write(&library.file(), &library.bytes);
    }

    #[track_caller]
    pub fn swap(&self, library: &Library) {
        self.deliver(library);
        self.wait_for_build(library);
    }

    #[track_caller]
    pub fn wait_for_build(&self, library: &Library) {
        let hash = library.hash();
        wait_until(&format!("build {hash:.8}"), || self.pack(library.name)["build"] == hash);
    }

    #[track_caller]
    pub fn wait_for_state(&self, pack: &str, state: &str) {
        wait_until(&format!("{pack} to be {state}"), || self.pack(pack)["state"] == state);
    }

    /// Returns the whole reason.
    #[track_caller]
    pub fn wait_for_error(&self, pack: &str, part: &str) -> String {
        wait_for(&format!("{pack} to be refused with {part:?}"), || {
            self.pack(pack)["error"].as_str().filter(|it| it.contains(part)).map(Into::into)
        })
    }

    #[track_caller]
    pub fn wait_for_log(&self, part: &str) {
        wait_until(&format!("{part:?} in the log"), || self.log().contains(part));
    }

    /// What the last `mudhost run` has printed.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        let inherited = env::vars_os().map(|(name, _)| name);
        for name in inherited.filter(|name| name.to_string_lossy().starts_with("MUDHOST_")) {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ctl(&self, line: &str) -> String {
        self.run(&["ctl", line]).succeeds()
    }

    #[track_caller]
    pub fn status(&self) -> Value {
        wait_for("a status", || self.try_status())
    }

    /// A pack's entry in the status; null if it has none.
    pub fn pack(&self, name: &str) -> Value {
        let status = self.status();
        let pack = status["packs"].as_array().unwrap().iter().find(|pack| pack["name"] == name);
        pack.cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn create(&self, name: &str) -> Player {
        self.log_in("create", name)
    }

    #[track_caller]
    pub fn connect(&self, name: &str) -> Player {
        self.log_in("connect", name)
    }

    #[track_caller]
    pub fn admin(&self, name: &str) -> Player {
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(b"swordfish\n").unwrap();
        drop(writer);
        let arguments = ["account", "create", name, "--role", "admin", "--password-stdin"];
        Ran::of(self.command(&arguments).stdin(reader)).succeeds();
        self.connect(name)
    }

    #[track_caller]
    fn log_in(&self, verb: &str, name: &str) -> Player {
        let mut player = Player::connect(&self.address);
        let said = player.ask(&format!("{verb} {name} swordfish"));
        assert_eq!(player.prompt, "> ", "{said}");
        player
    }

    fn try_status(&self) -> Option<Value> {
        let ran = self.run(&["status", "--json"]);
        ran.ok.then(|| serde_json::from_str(&ran.text).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut gateway) = self.gateway.take() {
            let _ = gateway.kill();
            let _ = gateway.wait();
        }
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("The log ends:\n{}", lines[lines.len().saturating_sub(40)..].join("\n"));
        }
    }
}
