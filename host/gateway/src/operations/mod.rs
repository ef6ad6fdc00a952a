//! Running a public game: staff's orders, the live config and scheduled backups.

mod backups;
mod orders;
mod reload;

use std::{path::PathBuf, rc::Rc, time::Duration};

use mudhost_config::{Config, Flag, Folder};
use mudhost_text::is_printable;
use mudhost_wire::Input;
use tokio::{signal::unix::Signal, sync::Mutex, task::JoinSet, time::sleep};

use self::reload::LastRead;
use crate::gateway::Gateway;

/// How often the config's files, the accounts and the backups' schedule are looked at.
const POLL: Duration = Duration::from_millis(500);

/// What the gateway needs in order to read its config again.
#[derive(Clone)]
pub struct ReloadOptions {
    /// As the game was started with.
    pub flags: Vec<Flag>,
    /// Called with each config that comes into force.
    pub on_config: fn(&Config),
}

pub struct Operations {
    gateway: Rc<Gateway>,
    folder: Folder,
    reloading: ReloadOptions,
    /// Runs `mudhost backup`.
    binary: PathBuf,
    /// Each is held while one of its sort is under way.
    syncing_accounts: Mutex<()>,
    configuring: Mutex<LastRead>,
    backing_up: Mutex<()>,
}

impl Operations {
    /// The tasks go on until their set is dropped.
    pub fn start(
        gateway: Rc<Gateway>,
        folder: Folder,
        reloading: ReloadOptions,
        binary: PathBuf,
        hangup: Signal,
    ) -> (Rc<Self>, JoinSet<()>) {
        let [syncing_accounts, backing_up] = Default::default();
        let configuring = Mutex::new(LastRead::at_start(&folder));
        let operations = Rc::new(Self {
            gateway,
            folder,
            reloading,
            binary,
            syncing_accounts,
            configuring,
            backing_up,
        });
        let mut tasks = JoinSet::new();
        tasks.spawn_local(operations.clone().take_orders());
        tasks.spawn_local(operations.clone().watch_config());
        tasks.spawn_local(operations.clone().reload_on_hangup(hangup));
        tasks.spawn_local(operations.clone().keep_schedule());
        // For what `mudhost account` changes, and what a crash or a full disk left in the outbox.
        let this = operations.clone();
        tasks.spawn_local(async move {
            loop {
                let pass = this.gateway.gates.operations.enter().await;
                let _ = this.sync_accounts().await;
                drop(pass);
                sleep(POLL).await;
            }
        });
        (operations, tasks)
    }

    /// Waits until no backup is being written.
    pub async fn until_backed_up(&self) {
        drop(self.backing_up.lock().await);
    }

    fn tell_admins(&self, words: &str) {
        let words = words.replace(|letter| !is_printable(letter), " ");
        drop(self.gateway.ask_world(Input::Console { line: format!("@notice {words}") }));
    }
}
