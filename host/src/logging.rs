//! Logs go to standard error, from any target at the configured level.

use std::{
    env,
    io::{self, IsTerminal, Write},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use mudhost_config::Config;
use tracing::Level;
use tracing_subscriber::fmt::MakeWriter;

const QUEUED_LINES: usize = 4096;

/// For the world host, whose last line before a crash must already be written.
pub fn init(config: &Config) {
    install(config, io::stderr);
}

/// For the gateway: a log that nobody reads loses lines instead of stopping the game.
pub fn init_queued(config: &Config) -> io::Result<Flush> {
    let (queue, lines) = mpsc::sync_channel::<Vec<u8>>(QUEUED_LINES);
    let (done, flushed) = mpsc::channel::<()>();
    thread::Builder::new().name("log".into()).spawn(move || {
        for line in lines.iter().take_while(|line| !line.is_empty()) {
            let _ = io::stderr().write_all(&line);
        }
        drop(done);
    })?;
    let queue = Arc::new(Queue(queue));
    install(config, queue.clone());
    Ok(Flush { queue, flushed })
}

fn install(config: &Config, writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    let wants_color = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let _ = tracing_subscriber::fmt()
        .with_max_level(config.log.level.parse().unwrap_or(Level::INFO))
        .with_ansi(wants_color && io::stderr().is_terminal())
        // It would report a failed write with `eprintln!`, which panics when that fails too.
        .log_internal_errors(false)
        .with_writer(writer)
        .try_init();
}

/// An empty line ends the queue.
struct Queue(mpsc::SyncSender<Vec<u8>>);

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = self.0.try_send(line.into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// When dropped, gives the queued lines a moment to be written.
pub struct Flush {
    queue: Arc<Queue>,
    flushed: mpsc::Receiver<()>,
}

impl Drop for Flush {
    fn drop(&mut self) {
        let _ = self.queue.0.try_send(Vec::new());
        let _ = self.flushed.recv_timeout(Duration::from_secs(1));
    }
}
