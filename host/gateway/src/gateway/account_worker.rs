//! The thread that hashes passwords and waits for the disk.
//!
//! There is one, so a rush of logins takes one core and one hash's memory.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use mudhost_accounts::{AccountError, Accounts};
use tokio::sync::oneshot;

const LULL: Duration = Duration::from_secs(2);

const PANICKED: &str = "a request to the accounts ran into a bug in mudhost; see the log";

type Job = Box<dyn FnOnce(&Accounts) + Send>;

pub struct AccountWorker(mpsc::Sender<Job>);

impl AccountWorker {
    pub fn start(accounts: Accounts) -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = move || {
            // On Linux this is for the one thread. Play goes before a rush of logins.
            let _ = rustix::process::nice(5);
            loop {
                match jobs.recv_timeout(LULL) {
                    // A panic fails the one request, whose reply it drops.
                    Ok(job) => _ = catch_unwind(AssertUnwindSafe(|| job(&accounts))),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                accounts.free_memory_unused_for(LULL);
            }
        };
        thread::Builder::new().name("accounts".into()).spawn(work)?;
        Ok(Self(sender))
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Accounts) -> Result<T, AccountError> + Send + 'static,
    ) -> Result<T, AccountError> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(Box::new(move |accounts| {
            if !reply.is_closed() {
                let _ = reply.send(job(accounts));
            }
        }));
        answer.await.unwrap_or_else(|_| Err(AccountError::Storage(PANICKED.into())))
    }
}
