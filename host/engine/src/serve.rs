//! The world host's process: one thread that waits for the gateway, the watcher, a job or the
//! next tick.

use std::{
    io::{self, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    process::ExitCode,
    sync::{Arc, mpsc},
    time::{Duration, Instant, SystemTime},
};

use mudhost_config::{Config, Folder};
use mudhost_wire::{self as wire, Start, ToGateway, ToWorld, activity::Phase};
use rustix::event::{PollFd, PollFlags, poll};

use crate::{
    Engine, JobResult, Scanner, Setup, Survey, activity,
    files::{self, Request},
    platform,
};

/// Libraries are never unloaded, and glibc runs out of thread keys at about the thousandth.
const LOADS_BEFORE_REPLACEMENT: usize = 400;

enum News {
    Survey(Survey, bool),
    Job(JobResult),
}

/// Runs as the child of a gateway, whose socket is standard input.
pub fn serve(folder: Folder, init_logging: impl FnOnce(&Config)) -> ExitCode {
    platform::die_with_parent();
    platform::survive_file_size_limit();
    platform::before_the_end(activity::note_last_thread);
    let result = Gateway::greet().and_then(|mut gateway| {
        let start = gateway.wait_for_start()?;
        let opened = toml::from_str(&start.config)
            .map_err(|error| format!("cannot read the config: {}", error.message()));
        let opened =
            opened.inspect(init_logging).and_then(|config| Host::open(folder, config, &start));
        match opened {
            Ok(host) => host.run(gateway).map(|()| ExitCode::SUCCESS),
            Err(reason) => gateway.send([ToGateway::Failed(reason)]).map(|()| ExitCode::FAILURE),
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

struct Gateway {
    socket: UnixStream,
    received: Vec<u8>,
    read_buffer: Box<[u8]>,
    unsent: Vec<u8>,
}

impl Gateway {
    fn greet() -> io::Result<Self> {
        let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.peer_addr()?;
        // A pack that reads its standard input, or a program that it starts, must not get this.
        rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
        socket.write_all(&wire::greeting())?;
        Ok(Self {
            socket,
            received: Vec::new(),
            read_buffer: vec![0; 1 << 16].into(),
            unsent: Vec::new(),
        })
    }

    fn wait_for_start(&mut self) -> io::Result<Start> {
        loop {
            if let Some((message, length)) = wire::decode(&self.received)? {
                self.received.drain(..length);
                return if let ToWorld::Start(start) = message {
                    Ok(start)
                } else {
                    Err(io::Error::other("it sent no start"))
                };
            }
            self.read()?;
        }
    }

    fn read(&mut self) -> io::Result<()> {
        match self.socket.read(&mut self.read_buffer) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(length) => self.received.extend_from_slice(&self.read_buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn take_messages(&mut self) -> io::Result<Vec<ToWorld>> {
        let (mut messages, mut used) = (Vec::new(), 0);
        while let Some((message, length)) = wire::decode(&self.received[used..])? {
            messages.push(message);
            used += length;
        }
        self.received.drain(..used);
        Ok(messages)
    }

    /// Blocks until all is in the socket, from where it reaches the gateway even after a crash.
    fn send(&mut self, messages: impl IntoIterator<Item = ToGateway>) -> io::Result<()> {
        self.unsent.clear();
        self.unsent.shrink_to(1 << 20);
        messages.into_iter().for_each(|message| wire::encode(&message, &mut self.unsent));
        self.socket.write_all(&self.unsent)
    }
}

struct Host {
    engine: Engine,
    opened: Instant,
    tick_period: Duration,
    watcher: mpsc::Sender<Request>,
    surveys_seen: u64,
    news: mpsc::Receiver<News>,
    /// Readable when there is news.
    bell: UnixStream,
}

fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Host {
    fn open(folder: Folder, config: Config, start: &Start) -> Result<Self, String> {
        let cannot_start = |error: io::Error| format!("cannot start the world host: {error}");
        let ((bell, rope), (sender, news)) =
            (UnixStream::pair().map_err(cannot_start)?, mpsc::channel());
        [&bell, &rope]
            .into_iter()
            .try_for_each(|end| end.set_nonblocking(true))
            .map_err(cannot_start)?;
        let post = Arc::new(move |news| {
            let _ = sender.send(news);
            let _ = (&rope).write(&[0]);
        });
        let post_job = post.clone();
        let tick_period = Duration::from_secs_f64(1.0 / config.game.tick_rate);
        let scanner =
            Scanner::new(folder.clone(), folder.builds(), Some(files::probe_limit(&config)));
        let engine = Engine::open(Setup {
            folder,
            config,
            seed: None,
            last_row: start.last_row,
            death: start.death,
            unix_time: unix_time(),
            deliver_job: Arc::new(move |result| post_job(News::Job(result))),
        })?;
        let watcher = files::watch(scanner, move |survey, asked| post(News::Survey(survey, asked)))
            .map_err(cannot_start)?;
        let mut host = Self {
            engine,
            opened: Instant::now(),
            tick_period,
            watcher,
            surveys_seen: 0,
            news,
            bell,
        };
        // The first players should find the packs loaded. Players who are waiting already should
        // not wait for a scan as well.
        while start.last_row.is_none() && host.surveys_seen == 0 {
            host.engine.activity().enter(Phase::Idle);
            let news = host.news.recv().map_err(|_| "the watcher has stopped")?;
            host.take(news);
        }
        Ok(host)
    }

    fn take(&mut self, news: News) {
        self.engine.activity().enter(Phase::Host);
        match news {
            News::Job(result) => self.engine.finish_job(result),
            News::Survey(survey, asked) => {
                self.engine.survey(survey, asked);
                self.surveys_seen += 1;
            }
        }
    }

    fn run(mut self, mut gateway: Gateway) -> io::Result<()> {
        let missed = self.engine.flush().into_iter().map(ToGateway::Batch);
        gateway.send(missed.chain([ToGateway::Ready { row: self.engine.last_row() }]))?;
        let mut replace_at = Some(self.engine.libraries_opened() + LOADS_BEFORE_REPLACEMENT);
        let (mut next_tick, mut surveys_acted_on) = (Instant::now() + self.tick_period, 0);
        loop {
            self.engine.set_time(self.opened.elapsed(), unix_time());
            let mut statuses = 0;
            for message in gateway.take_messages()? {
                match message {
                    ToWorld::Input(id, input) => self.engine.input(id, input),
                    ToWorld::Status => statuses += 1,
                    ToWorld::Stop => {
                        let last = self.engine.close().into_iter().map(ToGateway::Batch);
                        return gateway.send(last.chain([ToGateway::Stopped]));
                    }
                    ToWorld::Start(_) => return Err(io::Error::other("it sent a second start")),
                }
            }
            // A tick or a swap may be slow, and the answers so far need not wait for it.
            self.send_output(&mut gateway)?;
            while let Ok(news) = self.news.try_recv() {
                self.take(news);
                self.send_output(&mut gateway)?;
            }
            if Instant::now() >= next_tick {
                self.engine.set_time(self.opened.elapsed(), unix_time());
                self.engine.tick();
                self.send_output(&mut gateway)?;
                next_tick = after(next_tick, Instant::now(), self.tick_period);
            }
            let replace = replace_at.take_if(|limit| self.engine.libraries_opened() >= *limit);
            let statuses = (0..statuses).map(|_| ToGateway::Status(self.engine.status()));
            gateway.send(statuses.chain(replace.map(|_| ToGateway::Replace)))?;
            if self.engine.take_rescan_request() {
                let _ = self.watcher.send(Request::Rescan);
            }
            if std::mem::replace(&mut surveys_acted_on, self.surveys_seen) != self.surveys_seen {
                let _ = self.watcher.send(Request::Keep {
                    surveys_seen: self.surveys_seen,
                    hashes: self.engine.builds_in_use(),
                });
            }
            self.engine.maintain();
            self.wait(&mut gateway, next_tick)?;
        }
    }

    fn send_output(&mut self, gateway: &mut Gateway) -> io::Result<()> {
        gateway.send(self.engine.flush().into_iter().map(ToGateway::Batch))
    }

    fn wait(&mut self, gateway: &mut Gateway, until: Instant) -> io::Result<()> {
        let timeout = until.saturating_duration_since(Instant::now()).try_into().ok();
        let mut sources =
            [&gateway.socket, &self.bell].map(|source| PollFd::new(source, PollFlags::IN));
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
            let _ = self.bell.read(&mut [0; 256]);
        }
        if has_input { gateway.read() } else { Ok(()) }
    }
}

/// When the tick after the one due at `due` is. Ticks keep their rhythm unless they fall well
/// behind; then the missed ones are dropped, and the next system run gets a larger delta.
fn after(due: Instant, now: Instant, period: Duration) -> Instant {
    if now < due + period / 2 { due + period } else { now + period }
}
