//! The gateway's end of the control socket.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::{self, Permissions},
    io,
    os::{
        fd::{AsRawFd, OwnedFd, RawFd},
        unix::fs::PermissionsExt,
    },
    path::PathBuf,
    rc::Rc,
    time::Duration,
};

use mudhost_config::Folder;
use mudhost_session::bytes;
use mudhost_text::is_printable;
use mudhost_wire::{Input, InputId};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{UnixListener, UnixStream},
    sync::oneshot,
    task::{spawn_local, yield_now},
    time::{sleep, timeout},
};

use super::{Answer, ListenAddresses, Request, SOCKET, Status, socket_path};
use crate::gateway::Gateway;

const MAX_REQUEST: usize = 1 << 20;
/// Long enough to ride out an ordinary restart of the world host.
const STATUS_PATIENCE: Duration = Duration::from_secs(2);

/// How far a connection has got. It is kept outside its task, so that it can be handed over.
#[derive(Clone, Serialize, Deserialize)]
enum Step {
    /// The request so far. One for the status stays here, and is simply asked again.
    Reading(#[serde(with = "bytes")] Vec<u8>),
    Awaiting(InputId),
    /// What is left of the reply.
    Writing(#[serde(with = "bytes")] Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub struct SavedCall {
    pub descriptor: RawFd,
    step: Step,
}

#[derive(Serialize, Deserialize)]
pub struct SavedControl {
    pub listener: RawFd,
    pub calls: Vec<SavedCall>,
}

impl SavedCall {
    /// Call it before the world host can answer.
    pub fn expect_answer(&self, gateway: &Gateway) -> Option<oneshot::Receiver<Answer>> {
        let Step::Awaiting(input) = self.step else { return None };
        Some(gateway.answer_to(input))
    }
}

pub struct Server {
    gateway: Rc<Gateway>,
    addresses: ListenAddresses,
    listener: UnixListener,
    path: PathBuf,
    calls: RefCell<BTreeMap<RawFd, Step>>,
}

impl Server {
    /// Call it with the folder locked: a socket that is there already is taken for a dead one.
    pub fn bind(folder: &Folder) -> Result<UnixListener, String> {
        let bind = || -> io::Result<_> {
            let (_state, path) = socket_path(folder)?;
            let _ = fs::remove_file(&path);
            let listener = UnixListener::bind(&path)?;
            fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            Ok(listener)
        };
        bind().map_err(|error| format!("cannot create state/{SOCKET}: {error}"))
    }

    /// The socket's file is removed when the last of its tasks is dropped.
    pub fn start(
        gateway: Rc<Gateway>,
        folder: &Folder,
        listener: UnixListener,
        addresses: ListenAddresses,
    ) -> Rc<Self> {
        let path = folder.state().join(SOCKET);
        let server = Rc::new(Self { gateway, addresses, listener, path, calls: <_>::default() });
        spawn_local(server.clone().accept_calls());
        server
    }

    /// Waits until every answer that has come is where [`Server::save`] finds it.
    pub async fn settle(&self) {
        let is_due =
            |step: &Step| matches!(*step, Step::Awaiting(it) if !self.gateway.awaits_answer(it));
        while self.calls.borrow().values().any(is_due) {
            yield_now().await;
        }
    }

    pub fn save(&self) -> SavedControl {
        let calls = self.calls.borrow().clone().into_iter();
        let calls = calls.map(|(descriptor, step)| SavedCall { descriptor, step }).collect();
        SavedControl { listener: self.listener.as_raw_fd(), calls }
    }

    /// `answer` is from [`SavedCall::expect_answer`].
    pub fn resume(
        self: &Rc<Self>,
        saved: SavedCall,
        descriptor: OwnedFd,
        answer: Option<oneshot::Receiver<Answer>>,
    ) -> io::Result<()> {
        self.start_call(UnixStream::from_std(descriptor.into())?, saved.step, answer);
        Ok(())
    }

    async fn accept_calls(self: Rc<Self>) {
        let owner = rustix::process::geteuid().as_raw();
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) if stream.peer_cred().is_ok_and(|peer| peer.uid() == owner) => {
                    self.start_call(stream, Step::Reading(Vec::new()), None);
                }
                Ok(_) => tracing::warn!("refused a control connection from another user"),
                Err(error) => {
                    tracing::warn!("cannot accept a control connection: {error}");
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }

    fn start_call(
        self: &Rc<Self>,
        stream: UnixStream,
        step: Step,
        answer: Option<oneshot::Receiver<Answer>>,
    ) {
        self.calls.borrow_mut().insert(stream.as_raw_fd(), step.clone());
        spawn_local(Call { server: self.clone(), stream, answer }.run(step));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// One connection.
struct Call {
    server: Rc<Server>,
    stream: UnixStream,
    answer: Option<oneshot::Receiver<Answer>>,
}

impl Drop for Call {
    fn drop(&mut self) {
        self.server.calls.borrow_mut().remove(&self.stream.as_raw_fd());
    }
}

impl Call {
    /// Each step waits at most once, and is noted before the next begins.
    async fn run(mut self, mut step: Step) -> io::Result<()> {
        loop {
            step = match step {
                Step::Reading(mut request) => {
                    let is_whole = request.ends_with(b"\n") || request.len() >= MAX_REQUEST;
                    request.reserve(1024);
                    if is_whole || self.stream.read_buf(&mut request).await? == 0 {
                        self.take_request(&request).await?
                    } else {
                        Step::Reading(request)
                    }
                }
                Step::Awaiting(_) => reply(self.wait_for_answer().await)?,
                Step::Writing(rest) if rest.is_empty() => return Ok(()),
                Step::Writing(mut rest) => {
                    rest.drain(..self.stream.write(&rest).await?);
                    Step::Writing(rest)
                }
            };
            self.server.calls.borrow_mut().insert(self.stream.as_raw_fd(), step.clone());
        }
    }

    async fn take_request(&mut self, request: &[u8]) -> io::Result<Step> {
        let Server { gateway, addresses, .. } = &*self.server;
        let line = match serde_json::from_slice(request) {
            Ok(Request::Status) => return reply(status(gateway, *addresses).await),
            Ok(Request::Line(line)) => check_line(&line),
            Err(error) => Err(format!(
                "the running game cannot read this request ({error}); use the mudhost that started it"
            )),
        };
        match line {
            Ok(line) => {
                let input = gateway.sessions().next_input_id();
                self.answer = Some(gateway.ask_world(Input::Console { line }));
                Ok(Step::Awaiting(input))
            }
            Err(why) => reply(Err::<(), _>(why)),
        }
    }

    async fn wait_for_answer(&mut self) -> Result<Answer, String> {
        const STOPPED: &str = "the game stopped before it answered";
        let mut answer = self.answer.take().ok_or(STOPPED)?.await.map_err(|_| STOPPED)?;
        answer.text.retain(|letter| letter == '\n' || is_printable(letter));
        Ok(answer)
    }
}

fn reply(result: Result<impl Serialize, String>) -> io::Result<Step> {
    Ok(Step::Writing((serde_json::to_string(&result)? + "\n").into()))
}

async fn status(gateway: &Gateway, addresses: ListenAddresses) -> Result<Status, String> {
    let asked = gateway.ask_status();
    let Ok(Ok((world_pid, world))) = timeout(STATUS_PATIENCE, asked).await else {
        return Err("the world host is starting or busy; try again, or see the game's log".into());
    };
    let players = gateway.sessions().players();
    let version = env!("CARGO_PKG_VERSION").parse().ok();
    Ok(Status { addresses, version, tick: world.tick, world_pid, players, packs: world.packs })
}

fn check_line(line: &str) -> Result<String, String> {
    let line = line.trim().replace('\t', " ");
    if line.is_empty() {
        return Err("give a line to run, such as '@packs'".into());
    }
    if !line.chars().all(is_printable) {
        return Err("give one line at a time, without control characters".into());
    }
    Ok(line)
}
