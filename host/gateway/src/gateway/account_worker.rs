//! The thread that has the accounts and waits for the disk, and those that hash passwords.

use std::{
    cell::RefCell,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use mudhost_accounts::{
    AccountError, AccountReply, AccountRequest, Accounts, Hashed, Hasher, Hashing,
};
use tokio::sync::oneshot;

/// A hash's memory is given back after this.
const LULL: Duration = Duration::from_secs(2);

const PANICKED: &str = "a request to the accounts ran into a bug in mudhost; see the log";

type Job<S> = Box<dyn FnOnce(&S) + Send>;

/// A thread that does jobs on an `S` of its own, one at a time.
struct Worker<S>(mpsc::Sender<Job<S>>);

impl<S: Send + 'static> Worker<S> {
    /// `free_memory` says whether there is more to free later.
    fn start(
        name: &str,
        niceness: i32,
        state: S,
        free_memory: fn(&S, Duration) -> bool,
    ) -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job<S>>();
        let work = move || {
            // On Linux this is for the one thread. Play goes before a rush of logins.
            let _ = rustix::process::nice(niceness);
            loop {
                match jobs.recv_timeout(if free_memory(&state, LULL) {
                    LULL
                } else {
                    Duration::MAX
                }) {
                    // A panic fails the one request, whose reply it drops.
                    Ok(job) => _ = catch_unwind(AssertUnwindSafe(|| job(&state))),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        };
        thread::Builder::new().name(name.into()).spawn(work)?;
        Ok(Self(sender))
    }

    /// `None` after a panic.
    async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&S) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(Box::new(move |state| {
            if !reply.is_closed() {
                let _ = reply.send(job(state));
            }
        }));
        answer.await.ok()
    }
}

pub struct AccountWorker {
    accounts: Worker<Accounts>,
    /// The last to finish is the next to be used, so that only a rush takes the memory of several.
    idle_hashers: RefCell<Vec<Worker<Hasher>>>,
}

impl AccountWorker {
    pub fn start(accounts: Accounts) -> io::Result<Self> {
        let accounts = Worker::start("accounts", 5, accounts, Accounts::free_memory_unused_for)?;
        Ok(Self { accounts, idle_hashers: RefCell::default() })
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Accounts) -> Result<T, AccountError> + Send + 'static,
    ) -> Result<T, AccountError> {
        self.accounts.ask(job).await.unwrap_or_else(|| Err(AccountError::Storage(PANICKED.into())))
    }

    /// Several of these can run at once, each with its hash on a core of its own.
    pub async fn answer(&self, request: AccountRequest) -> Result<AccountReply, AccountError> {
        let (hashing, request) =
            self.ask(|accounts| Ok((accounts.hashing_for(&request), request))).await?;
        let hashed = match hashing {
            Some(hashing) => self.hash(hashing).await,
            None => None,
        };
        self.ask(|accounts| accounts.answer_with(request, hashed)).await
    }

    /// With `None`, the accounts' own thread does it.
    async fn hash(&self, hashing: Hashing) -> Option<Hashed> {
        let start =
            || Worker::start("hasher", 10, Hasher::default(), Hasher::free_memory_unused_for).ok();
        let hasher = self.idle_hashers.borrow_mut().pop().or_else(start)?;
        let hashed = hasher.ask(|hasher| hasher.run(hashing)).await;
        self.idle_hashers.borrow_mut().push(hasher);
        hashed?
    }
}
