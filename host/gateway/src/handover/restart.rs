//! The old binary's side of a handover.

use std::{
    fs::File,
    io::{self, Write},
    os::fd::{AsRawFd, RawFd},
    path::Path,
    time::Duration,
};

use mudhost_accounts::Accounts;
use mudhost_session::Event;
use mudhost_wire::RECENT_LOG;
use rustix::fs::{MemfdFlags, memfd_create};
use tokio::time::timeout;

use super::{
    launch::execute,
    snapshot::{Envelope, Snapshot, VERSION},
    trial::try_out,
};
use crate::{
    binary::Binary,
    control,
    gateway::{Closure, Gateway},
    operations::Operations,
    service::Service,
    supervisor::Progress,
    web,
};

const BACKUP_LIMIT: Duration = Duration::from_secs(600);
/// For a staff command, or a request to the accounts.
const WORK_LIMIT: Duration = Duration::from_secs(60);
/// Without its checkpoint a restart only pauses for longer.
const CHECKPOINT_LIMIT: Duration = Duration::from_secs(60);
/// Newcomers wait meanwhile, so a download that takes longer is cut off.
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(2);

pub struct Restarter<'a> {
    pub service: &'a Service,
    pub control: &'a control::Server,
    pub operations: &'a Operations,
    pub lock: RawFd,
}

/// A binary that has passed its trial. While this lasts, no work starts that cannot be handed over.
pub struct Successor {
    binary: Binary,
    /// Of the file that was tried.
    version: Option<(u64, i64, i64)>,
    _closures: [Closure; 3],
}

impl Restarter<'_> {
    /// Waits for a `@restart` that can go ahead, and answers those that cannot. Play goes on.
    pub async fn next_successor(&self) -> Successor {
        let Service { gateway, binary, .. } = self.service;
        loop {
            gateway.restart_wanted().await;
            gateway.handle(Event::RestartBegun);
            tracing::info!("trying {} for a restart", binary.path.display());
            match self.prepare().await {
                Ok(successor) => return successor,
                Err(why) => refuse(gateway, &binary.path, &why),
            }
        }
    }

    async fn prepare(&self) -> Result<Successor, String> {
        let Service { gateway, folder, binary, .. } = self.service;
        wait("a backup", BACKUP_LIMIT, self.operations.until_backed_up()).await?;
        self.operations.vet_config().await?;
        // This binary would have to open them again too, if it got the game back.
        let folder = folder.clone();
        let reopen = gateway.accounts.ask(move |_| Accounts::open(&folder).map(drop));
        reopen.await.map_err(|error| error.to_string())?;
        let binary = Binary::open(binary.path.clone()).map_err(|error| error.to_string())?;
        let version = binary.version();
        let (snapshot, _) =
            self.snapshot(Progress::default()).map_err(|error| error.to_string())?;
        try_out(&binary, &snapshot).await?;
        let _ = timeout(CHECKPOINT_LIMIT, gateway.checkpoint_world()).await;

        let gates = &gateway.gates;
        let operations = gates.operations.close();
        wait("a staff command or a backup", WORK_LIMIT, gates.operations.until_idle()).await?;
        let handshakes = gates.handshakes.close();
        let _ = timeout(DOWNLOAD_LIMIT, gates.handshakes.until_idle()).await;
        let account_requests = gates.account_requests.close();
        wait("a request to the accounts", WORK_LIMIT, gates.account_requests.until_idle()).await?;
        Ok(Successor { binary, version, _closures: [operations, handshakes, account_requests] })
    }

    /// Call it once the world host has stopped. It returns only if nothing has changed.
    pub fn hand_over(&self, successor: Successor, progress: Progress) {
        let hand_over = || -> io::Result<()> {
            if successor.binary.version() != successor.version {
                return Err(io::Error::other("it has been written over since it was tried"));
            }
            let (snapshot, descriptors) = self.snapshot(progress)?;
            let mut file = File::from(memfd_create("mudhost-handover", MemfdFlags::CLOEXEC)?);
            file.write_all(&snapshot)?;
            Err(execute(&successor.binary, file.as_raw_fd(), &descriptors, None))
        };
        if let Err(error) = hand_over() {
            refuse(&self.service.gateway, &successor.binary.path, &error.to_string());
        }
    }

    /// Also returns the descriptors that it names.
    fn snapshot(&self, world: Progress) -> io::Result<(Vec<u8>, Vec<RawFd>)> {
        let Service { gateway, folder, binary, relay, ports, .. } = self.service;
        let old_config = toml::to_string(&*gateway.config()).map_err(io::Error::other)?;
        gateway.save(|gateway, connections| {
            let snapshot = Snapshot {
                folder: folder.root().into(),
                gateway,
                connections,
                ports: ports.iter().map(|port| port.save()).collect(),
                control: self.control.save(),
                world,
                log: RECENT_LOG.lines(),
                web_client: web::client_version(),
                old_config,
                old_certificate: relay.as_ref().map(|relay| relay.certificate.current()),
            };
            let envelope = Envelope {
                version: VERSION,
                descriptors: snapshot
                    .descriptors()
                    .chain([self.lock, binary.descriptor()])
                    .collect(),
                lock: self.lock,
                binary: binary.descriptor(),
                path: binary.path.clone().into(),
            };
            Ok((snapshot.write(&envelope)?, envelope.descriptors))
        })
    }
}

async fn wait(what: &str, limit: Duration, done: impl Future<Output = ()>) -> Result<(), String> {
    let waited = timeout(limit, done).await;
    waited.map_err(|_| format!("{what} is still running after {limit:?}; try again later"))
}

/// Tells the admins who asked.
pub fn refuse(gateway: &Gateway, path: &Path, why: &str) {
    let (path, why) = (path.display(), why.trim_end_matches('.'));
    let words = format!("Cannot restart from {path}: {why}. The old binary goes on.");
    tracing::error!("{words}");
    gateway.handle(Event::RestartDone { ok: false, words: &words });
}
