//! The world host's process: one thread that waits for the gateway, the watcher, a job or the
//! next tick.

mod gateway;
mod outbox;

use std::{
    io::{self, Read, Write},
    os::unix::net::UnixStream,
    process::ExitCode,
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant, SystemTime},
};

use mudhost_config::{Config, Folder};
use mudhost_console::PastReading;
use mudhost_deploy::Opened;
use mudhost_deploy::{
    FolderScan, Preparation, Prepared, RehearsalGate, Rehearse, Request, Scanner,
    files::{self, DataStager},
};
use mudhost_language::{HOST, Locales, WEB};
use mudhost_model::JobResult;
use mudhost_platform::{self as platform, activity, containment};
use mudhost_wire::{Start, ToGateway, ToWorld, activity::Phase};
use rustix::event::{PollFd, PollFlags, poll};

use self::gateway::Gateway;
use crate::{Engine, Setup};

/// Libraries are never unloaded, and glibc runs out of thread keys at about the thousandth.
const LOADS_BEFORE_REPLACEMENT: usize = 400;

/// Between chores, such as the steps of a swap: time for a player who has just been answered to be heard again.
const CHORE_GAP: Duration = Duration::from_micros(200);
/// Answers that need no journal row go out this often, so that the gateway works on some while the
/// world makes the next.
const ANSWER_PERIOD: Duration = Duration::from_micros(100);
/// Files that never stop changing are swapped in after this many preparations all the same.
const MOST_PREPARATIONS: u32 = 4;
/// As much as the world's thread has, which does the same work in a replay.
const PREPARATION_STACK: usize = 8 << 20;
const CHECKPOINT_POLL: Duration = Duration::from_millis(5);
const READINGS_PERIOD: Duration = Duration::from_secs(1);

enum News {
    FolderScan(FolderScan, bool),
    Release(OfferedRelease),
    Opened(Vec<Opened>),
    Prepared(Option<Box<Prepared>>),
    Job(Box<JobResult>),
    Past(Result<PastReading, String>),
}

struct OfferedRelease {
    scan: Result<FolderScan, String>,
    /// For whether the world has taken it. The watcher does nothing until then.
    verdict: mpsc::Sender<bool>,
}

/// A swap is made in steps, and players are answered between them.
enum Step {
    Open,
    /// If the builds are not open by then, the world's thread waits for them, and is taken for hung.
    AwaitOpening(Instant),
    /// With the number of the scan that is being prepared.
    AwaitPreparing(u64),
    Swap,
}

/// Runs as the child of a gateway, whose socket is standard input. `set_up_logging` is given
/// each config that comes into force.
pub fn serve(folder: Folder, set_up_logging: fn(&Config), rehearse: Rehearse) -> ExitCode {
    platform::die_with_parent();
    platform::survive_file_size_limit();
    platform::ignore_hangup();
    platform::on_process_end(activity::note_last_thread);
    let result = Gateway::greet().and_then(|mut gateway| {
        let start = gateway.wait_for_start()?;
        let config = read_config(&start.config).inspect(set_up_logging);
        let opened =
            config.and_then(|config| Host::open(folder, config, &start, &gateway, rehearse));
        match opened {
            Ok(host) => host.run(gateway, set_up_logging).map(|()| ExitCode::SUCCESS),
            Err(reason) => {
                gateway.outbox.send(None, [ToGateway::Failed(reason)]).map(|()| ExitCode::FAILURE)
            }
        }
    });
    result.unwrap_or_else(|error| {
        let _ = writeln!(
            io::stderr(),
            "the world host lost its gateway ({error}); only `mudhost run` can start it"
        );
        ExitCode::FAILURE
    })
}

fn read_config(text: &str) -> Result<Config, String> {
    toml::from_str(text).map_err(|error| format!("cannot read the config: {}", error.message()))
}

struct Host {
    engine: Engine,
    folder: Folder,
    opened: Instant,
    watcher: mpsc::Sender<Request>,
    scans_seen: u64,
    next_step: Option<Step>,
    /// One of the scans since the last swap answers a rescan.
    was_asked: bool,
    release: Option<OfferedRelease>,
    /// Since the last swap.
    preparations: u32,
    stager: Arc<Mutex<DataStager>>,
    sent_locales: Option<Arc<Locales>>,
    hang_limit: Duration,
    news: mpsc::Receiver<News>,
    post: Arc<dyn Fn(News) + Send + Sync>,
    /// Readable when there is news.
    wakeups: UnixStream,
}

fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Host {
    fn open(
        folder: Folder,
        config: Config,
        start: &Start,
        gateway: &Gateway,
        rehearse: Rehearse,
    ) -> Result<Self, String> {
        let cannot_start = |error: io::Error| format!("cannot start the world host: {error}");
        let ((wakeups, waker), (sender, news)) =
            (UnixStream::pair().map_err(cannot_start)?, mpsc::channel());
        [&wakeups, &waker]
            .into_iter()
            .try_for_each(|end| end.set_nonblocking(true))
            .map_err(cannot_start)?;
        let post = Arc::new(move |news| {
            let _ = sender.send(news);
            let _ = (&waker).write(&[0]);
        });
        let (post_job, post_scan) = (post.clone(), post.clone());
        let mut scanner = Scanner::new(
            folder.clone(),
            folder.builds(),
            Some(mudhost_native::probe_limit(&config)),
        )
        .syncing();
        if start.last_row.is_none() {
            scanner.before_play();
        }
        let mut engine = Engine::open(Setup {
            folder: folder.clone(),
            config: config.clone(),
            seed: None,
            last_row: start.last_row,
            death: start.death,
            unix_time: unix_time(),
            deliver_job: Arc::new(move |result| post_job(News::Job(Box::new(result)))),
        })?;
        let outbox = gateway.outbox.clone();
        (engine.start_syncing(move |row| outbox.release(row))).map_err(cannot_start)?;
        let hang_limit = mudhost_native::probe_limit(&config);
        let release = engine.release();
        // Otherwise the first scan would never come, and nobody would be told why.
        if let Some(id) = release.as_ref().filter(|_| start.last_row.is_none()) {
            files::complete_release(&folder, id)
                .map_err(|error| format!("cannot finish the deploy of release {id}: {error}"))?;
        }
        let gate = RehearsalGate::new(folder.clone(), config, engine.builds_in_use(), rehearse);
        let stager = Arc::new(Mutex::new(engine.data_stager()));
        let watchers_stager = stager.clone();
        let report = move |scan, asked| {
            watchers_stager.lock().iter_mut().for_each(|stager| stager.stage(&scan));
            post_scan(News::FolderScan(scan, asked))
        };
        let mut host = Self {
            engine,
            folder,
            opened: Instant::now(),
            watcher: files::watch(scanner, gate, release, report).map_err(cannot_start)?,
            scans_seen: 0,
            next_step: None,
            was_asked: false,
            release: None,
            preparations: 0,
            stager,
            sent_locales: None,
            hang_limit,
            news,
            post,
            wakeups,
        };
        // The first players should find the packs loaded. Players who are waiting already should
        // not wait for a scan as well.
        while start.last_row.is_none() && host.scans_seen == 0 {
            host.engine.activity().enter(Phase::Idle);
            let news = host.news.recv().map_err(|_| "the watcher has stopped")?;
            host.take(news);
        }
        if host.next_step.take().is_some() {
            host.swap();
        }
        Ok(host)
    }

    fn take(&mut self, news: News) {
        self.engine.activity().enter(Phase::Host);
        match news {
            News::Job(result) => self.engine.finish_job(*result),
            News::Past(reading) => self.engine.finish_past_request(reading),
            News::FolderScan(scan, asked) => {
                self.engine.take_scan(scan);
                self.was_asked |= asked;
                self.begin_swap();
            }
            News::Release(release) => {
                self.release = Some(release);
                self.begin_swap();
            }
            News::Opened(builds) => {
                builds.into_iter().for_each(|build| self.engine.adopt(build));
                // A later scan may have brought more.
                if !matches!(self.next_step, Some(Step::AwaitPreparing(_))) {
                    self.next_step = Some(Step::Open);
                }
            }
            News::Prepared(prepared) => {
                prepared.into_iter().for_each(|it| self.engine.adopt_prepared(*it));
                let is_latest = matches!(self.next_step, Some(Step::AwaitPreparing(scan)) if scan == self.scans_seen);
                self.next_step = Some(if is_latest { Step::Swap } else { Step::Open });
            }
        }
    }

    fn begin_swap(&mut self) {
        self.scans_seen += 1;
        if !matches!(self.next_step, Some(Step::AwaitOpening(_) | Step::AwaitPreparing(_))) {
            self.next_step = Some(Step::Open);
        }
    }

    fn ask_for_release(&mut self) {
        let Some(id) = self.engine.take_release_request() else { return };
        let (post, stager) = (self.post.clone(), self.stager.clone());
        let offer = move |scan: Result<FolderScan, String>| {
            if let (Ok(scan), Ok(mut stager)) = (&scan, stager.lock()) {
                stager.stage(scan);
            }
            let (verdict, answer) = mpsc::channel();
            post(News::Release(OfferedRelease { scan, verdict }));
            answer.recv().ok()
        };
        let _ = self.watcher.send(Request::Deploy(id, Box::new(offer)));
    }

    fn read_past(&mut self) {
        let Some(request) = self.engine.take_past_request() else { return };
        let (post, folder) = (self.post.clone(), self.folder.clone());
        let work = move || {
            platform::lower_priority(5);
            let reading = containment::contain(|| request.read(&folder)).unwrap_or_else(Err);
            platform::release_free_memory();
            post(News::Past(reading))
        };
        if let Err(error) = thread::Builder::new().name("past".into()).spawn(work) {
            (self.post)(News::Past(Err(format!("it could not be given a thread: {error}"))));
        }
    }

    fn step(&mut self) {
        match self.next_step.take() {
            Some(Step::Open) => {
                let (mut builds, post) = (self.engine.unopened(), self.post.clone());
                if let Some(Ok(scan)) =
                    self.release.as_ref().map(|it| &it.scan).filter(|_| builds.is_empty())
                {
                    builds = self.engine.unopened_in_release(scan);
                }
                let deliver = move |opened| post(News::Opened(opened));
                let is_opening = !builds.is_empty()
                    && mudhost_deploy::open_in_thread(builds, self.engine.activity(), deliver)
                        .is_ok();
                let awaiting = Step::AwaitOpening(Instant::now() + self.hang_limit);
                self.next_step = Some(if is_opening { awaiting } else { self.prepare() });
            }
            Some(Step::AwaitOpening(limit)) if Instant::now() < limit => {
                self.next_step = Some(Step::AwaitOpening(limit));
            }
            Some(waiting @ Step::AwaitPreparing(_)) => self.next_step = Some(waiting),
            Some(_) => self.swap(),
            None => {}
        }
    }

    /// Hands the linking and planning, if there is any, to another thread.
    fn prepare(&mut self) -> Step {
        self.preparations += 1;
        if self.preparations > MOST_PREPARATIONS {
            return Step::Swap;
        }
        let release = self.release.as_ref().and_then(|it| it.scan.as_ref().ok());
        // The swap meets any panic again, and reports it.
        let preparation = containment::contain(|| self.engine.preparation(release)).ok().flatten();
        let start = |preparation: Preparation| {
            let post = self.post.clone();
            let work = move || {
                platform::lower_priority(5);
                let prepared = containment::contain(|| preparation.run()).ok().flatten();
                post(News::Prepared(prepared.map(Box::new)))
            };
            thread::Builder::new()
                .name("planner".into())
                .stack_size(PREPARATION_STACK)
                .spawn(work)
                .ok()
        };
        preparation.and_then(start).map_or(Step::Swap, |_| Step::AwaitPreparing(self.scans_seen))
    }

    fn swap(&mut self) {
        self.preparations = 0;
        let was_asked = std::mem::take(&mut self.was_asked);
        let Some(OfferedRelease { scan, verdict }) = self.release.take() else {
            return self.engine.swap(was_asked);
        };
        let _ = verdict.send(self.engine.deploy(scan));
        // Second, since this lets go of the builds that the latest scan does not have.
        self.engine.swap(was_asked);
    }

    fn run(mut self, mut gateway: Gateway, set_up_logging: fn(&Config)) -> io::Result<()> {
        self.send_output(&gateway)?;
        self.send(&gateway, [ToGateway::Ready { row: self.engine.last_row() }])?;
        if self.scans_seen > 0 {
            self.engine.maintain();
            platform::release_free_memory();
        }
        let mut replace_at = Some(self.engine.libraries_opened() + LOADS_BEFORE_REPLACEMENT);
        let (mut next_tick, mut scans_acted_on) = (Instant::now() + self.engine.tick_period(), 0);
        let (mut next_readings, mut owes_checkpoint) = (Instant::now(), false);
        loop {
            self.engine.set_time(self.opened.elapsed(), unix_time());
            let (mut statuses, mut answered) = (0, Instant::now());
            for message in gateway.take_messages()? {
                if answered.elapsed() >= ANSWER_PERIOD && !self.engine.has_changes() {
                    self.send_output(&gateway)?;
                    answered = Instant::now();
                }
                match message {
                    ToWorld::Input(id, input) => self.engine.input(id, input),
                    ToWorld::Status => statuses += 1,
                    ToWorld::Watch(watch) => self.engine.watch(watch),
                    ToWorld::Configure(text) => {
                        let verdict = read_config(&text).and_then(|config| {
                            self.engine.configure(config.clone())?;
                            set_up_logging(&config);
                            let _ = self.watcher.send(Request::Configure(config.into()));
                            Ok(())
                        });
                        self.send_output(&gateway)?;
                        self.send(&gateway, [ToGateway::Configured(verdict)])?;
                    }
                    ToWorld::Checkpoint => {
                        self.engine.shorten_tail();
                        owes_checkpoint = true;
                    }
                    ToWorld::Stop => {
                        // Closing syncs every change.
                        let last = self.engine.close().into_iter().map(ToGateway::Batch);
                        return gateway.outbox.send(None, last.chain([ToGateway::Stopped]));
                    }
                    ToWorld::Start(_) => return Err(io::Error::other("it sent a second start")),
                }
            }
            // A tick or a swap may be slow, and the answers so far need not wait for it.
            self.send_output(&gateway)?;
            // One chore at a time, so that no player waits for two.
            let is_stepping = matches!(self.next_step, Some(Step::Open | Step::Swap));
            let has_chores = is_stepping || self.engine.maintain();
            self.step();
            self.send_output(&gateway)?;
            while let Ok(news) = self.news.try_recv() {
                self.take(news);
                self.send_output(&gateway)?;
            }
            // `@tick` may have raised the rate.
            next_tick = next_tick.min(Instant::now() + self.engine.tick_period());
            if Instant::now() >= next_tick {
                self.engine.set_time(self.opened.elapsed(), unix_time());
                self.engine.tick();
                self.send_output(&gateway)?;
                next_tick = after(next_tick, Instant::now(), self.engine.tick_period());
            }
            let replace = replace_at.take_if(|limit| {
                self.next_step.is_none()
                    && (self.engine.libraries_opened() >= *limit
                        || self.engine.jobs_need_new_process())
            });
            let statuses = (0..statuses).map(|_| ToGateway::Status(self.engine.status()));
            self.send(&gateway, statuses.chain(replace.map(|_| ToGateway::Replace)))?;
            if owes_checkpoint && !self.engine.is_shortening_tail() {
                owes_checkpoint = false;
                self.send(&gateway, [ToGateway::Checkpointed])?;
            }
            if self.engine.take_rescan_request() {
                let _ = self.watcher.send(Request::Rescan);
            }
            self.ask_for_release();
            self.read_past();
            if self.next_step.is_none()
                && std::mem::replace(&mut scans_acted_on, self.scans_seen) != self.scans_seen
            {
                let _ = self.watcher.send(Request::Keep {
                    scans_seen: self.scans_seen,
                    hashes: self.engine.builds_in_use(),
                });
            }
            if Instant::now() >= next_readings {
                let readings = self.engine.take_readings();
                self.send(&gateway, [ToGateway::Readings(readings)])?;
                next_readings = Instant::now() + READINGS_PERIOD;
            }
            let until = match has_chores || matches!(self.next_step, Some(Step::Open | Step::Swap))
            {
                true => Instant::now() + CHORE_GAP,
                false if owes_checkpoint => next_tick.min(Instant::now() + CHECKPOINT_POLL),
                false => next_tick.min(next_readings),
            };
            self.wait(&mut gateway, until)?;
        }
    }

    fn send_output(&mut self, gateway: &Gateway) -> io::Result<()> {
        let batches = self.engine.flush();
        let locales = self.changed_locales().map(ToGateway::Locales);
        self.send(gateway, locales.into_iter().chain(batches.into_iter().map(ToGateway::Batch)))
    }

    /// The gateway's part of them, unless it has been sent.
    fn changed_locales(&mut self) -> Option<Locales> {
        let now = self.engine.locales();
        if self.sent_locales.replace(now.clone()).is_some_and(|sent| Arc::ptr_eq(&sent, now)) {
            return None;
        }
        let files = now.files.iter().filter(|file| [HOST, WEB].contains(&file.pack.as_str()));
        Some(Locales { files: files.cloned().collect(), ..Locales::of(&now.language) })
    }

    /// Any message may tell of a change, so each waits until the changes so far are on the disk.
    fn send(
        &self,
        gateway: &Gateway,
        messages: impl IntoIterator<Item = ToGateway>,
    ) -> io::Result<()> {
        gateway.outbox.send(self.engine.awaited_row(), messages)
    }

    fn wait(&mut self, gateway: &mut Gateway, until: Instant) -> io::Result<()> {
        let timeout = until.saturating_duration_since(Instant::now()).try_into().ok();
        let mut sources =
            [&gateway.socket, &self.wakeups].map(|source| PollFd::new(source, PollFlags::IN));
        self.engine.activity().enter(Phase::Idle);
        let result = poll(&mut sources, timeout.as_ref());
        self.engine.activity().enter(Phase::Host);
        if let Err(error) = result
            .or_else(|error| if error == rustix::io::Errno::INTR { Ok(0) } else { Err(error) })
        {
            return Err(error.into());
        }
        let [has_input, has_news] = sources.map(|source| !source.revents().is_empty());
        if has_news {
            let _ = self.wakeups.read(&mut [0; 256]);
        }
        if has_input { gateway.read() } else { Ok(()) }
    }
}

/// When the tick after the one due at `due` is. Ticks keep their rhythm unless they fall well
/// behind; then the missed ones are dropped, and the next system run gets a larger delta.
fn after(due: Instant, now: Instant, period: Duration) -> Instant {
    if now < due + period / 2 { due + period } else { now + period }
}
