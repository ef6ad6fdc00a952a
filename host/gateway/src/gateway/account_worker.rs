//! The thread that hashes passwords and waits for the disk.
//!
//! There is one, so a rush of logins takes one core and one hash's memory.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use foldhash::HashMap;
use mudhost_accounts::{AccountError, AccountReply, AccountRequest, Accounts};
use mudhost_wire::SessionId;
use tokio::sync::{
    mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    oneshot,
};

const LULL: Duration = Duration::from_secs(2);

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
                    Ok(job) => job(&accounts),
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
        answer.await.unwrap_or_else(|_| Err(stopped()))
    }
}

fn stopped() -> AccountError {
    AccountError::Storage("the accounts thread has stopped; restart the game".into())
}

type SessionReply = (SessionId, Result<AccountReply, AccountError>);

/// What sessions have asked of the worker: at most one request each.
pub struct SessionRequests {
    /// A request is skipped if its entry has gone by the time that its turn comes.
    waiting: HashMap<SessionId, Arc<()>>,
    replies: UnboundedSender<SessionReply>,
}

impl SessionRequests {
    pub fn new() -> (Self, UnboundedReceiver<SessionReply>) {
        let (replies, receiver) = unbounded_channel();
        (Self { waiting: HashMap::default(), replies }, receiver)
    }

    pub fn submit(&mut self, worker: &AccountWorker, session: SessionId, request: AccountRequest) {
        let entry = Arc::downgrade(self.waiting.entry(session).or_default());
        let replies = self.replies.clone();
        let job = move |accounts: &Accounts| {
            if entry.strong_count() > 0 {
                let _ = replies.send((session, accounts.answer(request)));
            }
        };
        if worker.0.send(Box::new(job)).is_err() {
            let _ = self.replies.send((session, Err(stopped())));
        }
    }

    pub fn forget(&mut self, session: SessionId) {
        self.waiting.remove(&session);
    }
}
