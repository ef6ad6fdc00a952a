use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use mudhost_config::Folder;
use mudhost_content::Unexported;
use mudhost_deploy::Scanner;
use mudhost_engine::Engine;
use mudhost_model::JobResult;
use mudhost_pack_api::{Component, Entity, EventType, Outcome, Role, World};
use mudhost_wire::{
    self as wire, AccountId, Input, InputId, Output, PackStatus, SessionId, ViewCache, Wanted,
};

use crate::{Build, Setup, cargo, signals};

/// Unix time at the start of every test: the first second of 2030.
const EPOCH: Duration = Duration::from_secs(1_893_456_000);
/// Only a job that hangs takes this long.
const JOB_PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Client {
    pub name: String,
    account: AccountId,
    session: Option<SessionId>,
    unread: Vec<String>,
    prompt: Option<mudhost_pack_api::Text>,
    pub wanted: Wanted,
    pub mirror: ViewCache,
    pub messages: Vec<serde_json::Value>,
}

/// A running game in a folder of its own. Players are known by their characters.
pub struct Game {
    // Declared first, so that it closes before its folder goes.
    engine: Option<Engine>,
    pub(crate) setup: Setup,
    folder: tempfile::TempDir,
    scanner: Scanner,
    jobs: Option<mpsc::Receiver<JobResult>>,
    pub(crate) clients: BTreeMap<Entity, Client>,
    console: Vec<String>,
    answers: HashMap<InputId, bool>,
    notices: Vec<String>,
    last_id: u64,
    /// Since the engine last opened.
    running: Duration,
    unix_time: Duration,
}

impl Game {
    /// Starts a game with these packs of the game folder that the test is in, and those that
    /// they depend on.
    #[track_caller]
    pub fn new(packs: &[&str]) -> Self {
        packs.iter().fold(Self::setup(), |setup, name| setup.pack(name)).start()
    }

    /// The longer way to start a game.
    pub fn setup() -> Setup {
        Setup::default()
    }

    #[track_caller]
    pub(crate) fn start(setup: Setup) -> Self {
        let scratch = setup.scratch.clone().unwrap_or_else(cargo::scratch);
        let folder = tempfile::tempdir_in(scratch).expect("the scratch folder is writable");
        let places = Folder::new(folder.path());
        fs::create_dir(places.state()).expect("the new folder is writable");
        setup.builds.iter().for_each(|build| build.install(folder.path()));
        let mut game = Self {
            engine: None,
            setup,
            folder,
            scanner: Scanner::new(places.clone(), places.builds(), None),
            jobs: None,
            clients: BTreeMap::new(),
            console: Vec::new(),
            answers: HashMap::new(),
            notices: Vec::new(),
            last_id: 0,
            running: Duration::ZERO,
            unix_time: EPOCH,
        };
        game.open(None);
        for status in game.packs() {
            assert!(
                status.error.is_none(),
                "{} did not load: {}",
                status.name,
                status.error.unwrap_or_default()
            );
        }
        game
    }

    #[track_caller]
    fn open(&mut self, last_row: Option<u64>) {
        self.engine = None;
        let (results, jobs) = mpsc::channel();
        let opened = Engine::open(mudhost_engine::Setup {
            folder: Folder::new(self.folder.path()),
            config: self.setup.config.clone(),
            seed: Some(*blake3::hash(&self.setup.seed.to_le_bytes()).as_bytes()),
            last_row,
            death: None,
            unix_time: self.unix_time,
            deliver_job: Arc::new(move |result| _ = results.send(result)),
        });
        self.engine
            .insert(opened.unwrap_or_else(|error| panic!("the game did not start: {error}")))
            .record();
        (self.jobs, self.running) = (Some(jobs), Duration::ZERO);
        self.rescan();
    }

    pub(crate) fn engine(&mut self) -> &mut Engine {
        self.engine.as_mut().expect("it is open between calls")
    }

    /// For `mudhost test`.
    #[doc(hidden)]
    #[track_caller]
    pub fn with_engine<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let result = work(self.engine());
        self.deliver();
        result
    }

    /// Logs in a player, whose account is new unless the name has been used.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> Entity {
        self.join_as(name, Role::Player)
    }

    /// As [`Game::join`], with a role.
    #[track_caller]
    pub fn join_as(&mut self, name: &str, role: Role) -> Entity {
        self.arrive(name, role, false)
    }

    /// As [`Game::join`], through the login dialogue, after which packs may ask questions.
    #[track_caller]
    pub fn join_guided(&mut self, name: &str) -> Entity {
        self.arrive(name, Role::Player, true)
    }

    #[track_caller]
    fn arrive(&mut self, name: &str, role: Role, guided: bool) -> Entity {
        let known =
            self.clients.values().find(|client| client.name == name).map(|client| client.account);
        let account = known.unwrap_or(AccountId(self.clients.len() as u128));
        let role = [wire::Role::Player, wire::Role::Builder, wire::Role::Admin][role as usize];
        let id = self.next_id();
        self.engine().input(
            InputId(id),
            Input::Arrive { session: SessionId(id), account, name: name.into(), role, guided },
        );
        let player = self.engine().character(account).expect("an arrival makes a character");
        let client = Client {
            name: name.into(),
            account,
            session: Some(SessionId(id)),
            unread: vec![],
            prompt: None,
            wanted: Wanted::default(),
            mirror: ViewCache::default(),
            messages: vec![],
        };
        self.clients.insert(player, client);
        self.deliver();
        player
    }

    /// Drops a player's connection without a `quit`.
    #[track_caller]
    pub fn drop_link(&mut self, player: Entity) {
        let (session, account) = self.connection(player);
        self.client(player).session = None;
        self.send(Input::LinkLost { session, account });
    }

    /// Does what `@rename` does.
    #[track_caller]
    pub fn rename(&mut self, player: Entity, name: &str) {
        let role = self.get::<mudhost_pack_api::Account>(player).expect("it is a character").role;
        let role = [wire::Role::Player, wire::Role::Builder, wire::Role::Admin][role as usize];
        let client = self.client(player);
        client.name = name.into();
        let account = client.account;
        self.send(Input::Account { account, now: Some((name.into(), role)) });
    }

    /// Does what `@delete` does.
    #[track_caller]
    pub fn delete(&mut self, player: Entity) {
        let account = self.client(player).account;
        self.send(Input::Account { account, now: None });
    }

    /// Types a line, and returns the reply without its colours. Whatever the player had not
    /// read before is dropped.
    #[track_caller]
    pub fn run(&mut self, player: Entity, line: &str) -> String {
        let (session, account) = self.connection(player);
        self.read(player);
        self.send(Input::Line { session, account, line: line.into() });
        self.read(player)
    }

    /// What a player has been told since the last [`Game::run`] or `read`.
    #[track_caller]
    pub fn read(&mut self, player: Entity) -> String {
        std::mem::take(&mut self.client(player).unread).join("\n")
    }

    /// The prompt of a player's open question.
    #[track_caller]
    pub fn prompt(&mut self, player: Entity) -> Option<String> {
        self.client(player).prompt.as_ref().map(|it| it.to_string())
    }

    /// The label and the line of each answer that a player's open question offers.
    #[track_caller]
    pub fn choices(&mut self, player: Entity) -> Vec<(String, String)> {
        self.client(player).prompt.as_ref().map(|it| it.choices()).unwrap_or_default()
    }

    /// Runs a line as `mudhost ctl` does. The error is the reply to a line that failed.
    #[track_caller]
    pub fn admin(&mut self, line: &str) -> Result<String, String> {
        let ok = self.send(Input::Console { line: line.into() });
        let reply = std::mem::take(&mut self.console).join("\n");
        if ok { Ok(reply) } else { Err(reply) }
    }

    /// Runs ticks, each after the time that `game.tick_rate` gives.
    #[track_caller]
    pub fn ticks(&mut self, count: u32) {
        let period = Duration::from_secs_f64(1.0 / self.setup.config.game.tick_rate);
        (0..count).for_each(|_| self.tick_after(period));
    }

    /// Lets any time pass, and then runs one tick.
    #[track_caller]
    pub fn tick_after(&mut self, delta: Duration) {
        self.pass_time(delta);
        self.engine().tick();
        self.deliver();
    }

    /// Lets time pass without a tick, as between two ticks.
    pub fn pass_time(&mut self, delta: Duration) {
        self.running += delta;
        self.set_unix_time(self.unix_time + delta);
    }

    /// Sets the wall clock, forwards or back. No game time passes. A test starts on the first
    /// second of 2030.
    pub fn set_unix_time(&mut self, unix_time: Duration) {
        let running = self.running;
        self.unix_time = unix_time;
        self.engine().set_time(running, unix_time);
    }

    /// Waits for every job to end, and hands over the results. None arrives at any other time.
    #[track_caller]
    pub fn finish_jobs(&mut self) {
        while self.engine().jobs_running() > 0 {
            let result = self.jobs.as_ref().and_then(|jobs| jobs.recv_timeout(JOB_PATIENCE).ok());
            self.engine().finish_job(result.expect("a job ends"));
            self.deliver();
        }
    }

    /// Reads or changes the world as a pack would, in one transaction. It knows the types that
    /// are linked into the test. Panics on a refusal or fault.
    ///
    /// ```
    /// # let mut game = mudhost_testkit::Game::new(&["stdlib"]);
    /// let ann = game.join("Ann");
    /// game.world(|world| world.tag(ann, "invulnerable"));
    /// assert!(game.world(|world| Ok(world.has_tag(ann, "invulnerable"))));
    /// ```
    #[track_caller]
    pub fn world<T>(&mut self, work: impl FnOnce(&mut World) -> Outcome<T>) -> T {
        self.try_world(work).unwrap_or_else(|stop| panic!("{stop}"))
    }

    /// As [`Game::world`], returning a refusal or fault.
    #[track_caller]
    pub fn try_world<T>(&mut self, work: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        let outcome = self.engine().with_world(work);
        self.deliver();
        outcome
    }

    /// A copy of an entity's component.
    #[track_caller]
    pub fn get<C: Component>(&mut self, entity: Entity) -> Option<C> {
        self.world(|world| Ok(world.get(entity)))
    }

    /// The entity that a data file defines, by its full key. Panics if there is none.
    #[track_caller]
    pub fn find(&mut self, key: &str) -> Entity {
        self.world(|world| Ok(world.find(key)))
            .unwrap_or_else(|| panic!("there is no entity `{key}`"))
    }

    /// The events of one type since the last call, each as it was emitted. Those whose
    /// transaction was undone are left out.
    #[track_caller]
    pub fn events<E: EventType>(&mut self) -> Vec<E> {
        self.engine().take_events().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Forgets the events so far, of every type.
    pub fn forget_events(&mut self) {
        self.engine().forget_events();
    }

    /// What admins have been warned of since the last call: faults, refusals and pauses.
    pub fn notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Drops in a build. The error is why the game refuses it, or what it waits for.
    #[track_caller]
    pub fn swap(&mut self, build: &Build) -> Result<(), String> {
        build.install(self.folder.path());
        self.rescan();
        self.packs()
            .into_iter()
            .find(|it| it.name == build.name)
            .and_then(|it| it.error)
            .map_or(Ok(()), Err)
    }

    /// Replaces the config while the game runs, as saving `mudhost.toml` would. The error is why
    /// the game refuses it.
    #[track_caller]
    pub fn configure(&mut self, toml: &str) -> Result<(), String> {
        let config = Setup::default().config(toml).config;
        let verdict = self.engine().configure(config.clone());
        self.deliver();
        let old = verdict.map(|()| std::mem::replace(&mut self.setup.config, config))?;
        if old.game.language != self.setup.config.game.language {
            self.rescan();
        }
        Ok(())
    }

    /// Writes the owner's `locales/LANGUAGE/PACK.ftl`, and lets the game read it.
    #[track_caller]
    pub fn reword(&mut self, language: &str, pack: &str, ftl: &str) {
        let folder = Folder::new(self.folder()).locales().join(language);
        let written = fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(format!("{pack}.ftl")), ftl));
        written.expect("the game's folder is writable");
        self.rescan();
    }

    /// The game's folder, for tests that change its files and then call [`Game::rescan`].
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Does what `mudhost export` does, and lets the game read the files.
    #[track_caller]
    pub fn export(&mut self) -> Result<Vec<String>, String> {
        let edits = self.admin("@json @edits").and_then(|it| Unexported::from_reply(&it))?;
        let export = mudhost_content::export(&Folder::new(self.folder.path()), &edits)?;
        for (path, bytes) in export.files {
            let written =
                fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, bytes));
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        for path in export.removed {
            fs::remove_file(&path)
                .map_err(|error| format!("cannot delete {}: {error}", path.display()))?;
        }
        self.rescan();
        Ok(export.changes)
    }

    /// Does what the watcher does when files have changed.
    #[track_caller]
    pub fn rescan(&mut self) {
        let survey = self.scanner.scan(&self.setup.config.game.language);
        self.engine().take_scan(survey);
        if let Some(prepared) = self.engine().preparation(None).and_then(|it| it.run()) {
            self.engine().adopt_prepared(prepared);
        }
        self.engine().swap(true);
        self.deliver();
    }

    /// The packs, as `mudhost status` lists them.
    pub fn packs(&mut self) -> Vec<PackStatus> {
        self.engine().status().packs
    }

    /// Restarts the world from what is saved, as after a crash. Players stay connected.
    #[track_caller]
    pub fn restart_world(&mut self) {
        let last_row = self.engine().last_row();
        self.open(Some(last_row));
        let connected = self.clients.iter().filter(|(_, client)| client.session.is_some());
        let watches: Vec<_> = connected.map(|(&player, it)| (player, it.wanted.clone())).collect();
        watches.into_iter().for_each(|(player, wanted)| self.watch_only(player, wanted));
    }

    /// Stops the whole game without warning, and starts it again. Players have to join again.
    #[track_caller]
    pub fn restart(&mut self) {
        self.restart_after(Duration::ZERO);
    }

    /// As [`Game::restart`], with the game down for a time. Only the wall clock goes on meanwhile.
    #[track_caller]
    pub fn restart_after(&mut self, downtime: Duration) {
        self.unix_time += downtime;
        self.clients.values_mut().for_each(|client| client.session = None);
        self.open(None);
    }

    #[track_caller]
    pub(crate) fn client(&mut self, player: Entity) -> &mut Client {
        self.clients.get_mut(&player).expect("the entity must be one that `join` returned")
    }

    #[track_caller]
    pub(crate) fn connection(&mut self, player: Entity) -> (SessionId, AccountId) {
        let client = self.client(player);
        (
            client.session.unwrap_or_else(|| panic!("{} is not connected", client.name)),
            client.account,
        )
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    #[track_caller]
    pub(crate) fn send(&mut self, input: Input) -> bool {
        let id = InputId(self.next_id());
        self.engine().input(id, input);
        if self.engine().take_rescan_request() {
            self.scanner.forget();
            self.rescan();
        }
        if let Some(request) = self.engine().take_past_request() {
            self.deliver();
            let reading = request.read(&Folder::new(self.folder.path()));
            self.engine().finish_past_request(reading);
        }
        self.deliver();
        self.answers.remove(&id).expect("only a gateway can carry out this line")
    }

    /// Does the gateway's part.
    #[track_caller]
    pub(crate) fn deliver(&mut self) {
        for output in self.engine().flush().into_iter().flat_map(|batch| batch.outputs) {
            let mut clients = self.clients.values_mut();
            let mut to = |session| clients.find(|client| client.session == Some(session));
            match output {
                Output::Text { session, text } => {
                    to(session).into_iter().for_each(|it| it.unread.push(text.to_string()))
                }
                Output::Prompt { session, prompt } => _ = to(session).map(|it| it.prompt = prompt),
                Output::Close { session } => _ = to(session).map(|client| client.session = None),
                Output::ConsoleText { text, .. } => self.console.push(text.to_string()),
                Output::Answer { input, ok } => _ = self.answers.insert(input, ok),
                Output::Update { session, update } => {
                    _ = to(session)
                        .map(|it| it.messages.push(signals::as_json(it.mirror.apply(&update))))
                }
                Output::Restart { .. }
                | Output::Preferences { .. }
                | Output::Order { .. }
                | Output::Missed { .. }
                | Output::Charge { .. }
                | Output::Forget { .. } => {}
            }
        }
        self.engine().maintain();
        for notice in self.engine().take_notices() {
            assert!(self.setup.allow_faults || !notice.starts_with("fault in "), "{notice}");
            self.notices.push(notice);
        }
    }
}
