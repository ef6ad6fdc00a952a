//! Logs go to standard error, from any target at the configured level.

use std::{
    env,
    io::{self, IsTerminal, Write},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use mudhost_config::{Config, LogFormat};
use mudhost_wire::RECENT_LOG;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    Registry,
    filter::LevelFilter,
    fmt::{self, MakeWriter},
    prelude::*,
    reload,
};

const QUEUED_LINES: usize = 4096;

static LEVEL: OnceLock<reload::Handle<LevelFilter, Registry>> = OnceLock::new();

/// For the world host, whose last line before a crash must already be written. A later call only
/// sets the level.
pub fn init(config: &Config) {
    if LEVEL.get().is_none() {
        install(config, io::stderr);
    }
    set_level(config);
}

pub fn set_level(config: &Config) {
    LEVEL.get().map(|handle| handle.reload(level(config)));
}

fn level(config: &Config) -> LevelFilter {
    config.log.level.parse().unwrap_or(LevelFilter::INFO)
}

/// For the gateway: a log that nobody reads loses lines instead of stopping the game.
pub fn init_queued(config: &Config) -> Flush {
    let builder = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(QUEUED_LINES);
    let (queue, guard) = builder.thread_name("log").finish(io::stderr());
    install(config, queue);
    Flush(Some(guard))
}

fn install(config: &Config, writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    let wants_color = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // It would report a failed write with `eprintln!`, which panics when that fails too.
    let lines = fmt::layer().log_internal_errors(false).with_writer(writer);
    let lines = match config.log.format {
        LogFormat::Text => lines.with_ansi(wants_color && io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    let (level, handle) = reload::Layer::new(level(config));
    let recent = fmt::layer().with_ansi(false).with_writer(|| Recent);
    let _ = tracing_subscriber::registry().with(level).with(lines).with(recent).try_init();
    let _ = LEVEL.set(handle);
}

/// Each write is one event.
struct Recent;

impl Write for Recent {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        RECENT_LOG.push(String::from_utf8_lossy(line).trim_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// When dropped, gives the queued lines a moment to be written.
pub struct Flush(Option<WorkerGuard>);

impl Drop for Flush {
    fn drop(&mut self) {
        // The guard reports a full queue on standard output, which may be the same unread pipe.
        let (guard, (done, flushed)) = (self.0.take(), mpsc::channel::<()>());
        let _ = thread::Builder::new().spawn(move || drop((guard, done)));
        let _ = flushed.recv_timeout(Duration::from_secs(1));
    }
}
