//! The gateway's end of the control socket.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    rc::Rc,
    time::Duration,
};

use mudhost_config::Folder;
use mudhost_text::is_printable;
use mudhost_wire::Input;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
    task::spawn_local,
    time::{sleep, timeout},
};

use super::{Answer, ListenAddresses, Request, SOCKET, Status, socket_path};
use crate::gateway::Gateway;

const MAX_REQUEST: u64 = 1 << 20;
/// Long enough to ride out an ordinary restart of the world host.
const STATUS_PATIENCE: Duration = Duration::from_secs(2);

pub struct Server {
    listener: UnixListener,
    path: PathBuf,
}

impl Server {
    /// Call it with the folder locked: a socket that is there already is taken for a dead one.
    pub fn bind(folder: &Folder) -> Result<Self, String> {
        let bind = || -> io::Result<Self> {
            let (_state, path) = socket_path(folder)?;
            let _ = fs::remove_file(&path);
            let listener = UnixListener::bind(&path)?;
            fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            Ok(Self { listener, path: folder.state().join(SOCKET) })
        };
        bind().map_err(|error| format!("cannot create state/{SOCKET}: {error}"))
    }

    pub async fn serve(self, gateway: Rc<Gateway>, addresses: ListenAddresses) {
        let owner = rustix::process::geteuid().as_raw();
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) if stream.peer_cred().is_ok_and(|peer| peer.uid() == owner) => {
                    spawn_local(answer_request(gateway.clone(), stream, addresses));
                }
                Ok(_) => tracing::warn!("refused a control connection from another user"),
                Err(error) => {
                    tracing::warn!("cannot accept a control connection: {error}");
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

async fn answer_request(
    gateway: Rc<Gateway>,
    mut stream: UnixStream,
    addresses: ListenAddresses,
) -> io::Result<()> {
    let mut request = String::new();
    BufReader::new((&mut stream).take(MAX_REQUEST)).read_line(&mut request).await?;
    let reply = match serde_json::from_str(&request) {
        Ok(Request::Status) => serde_json::to_string(&status(&gateway, addresses).await),
        Ok(Request::Line(line)) => serde_json::to_string(&run_line(&gateway, &line).await),
        Err(error) => serde_json::to_string(&Err::<(), _>(format!(
            "the running game cannot read this request ({error}); use the mudhost that started it"
        ))),
    };
    stream.write_all((reply? + "\n").as_bytes()).await
}

async fn status(gateway: &Gateway, addresses: ListenAddresses) -> Result<Status, String> {
    let asked = gateway.ask_status();
    let Ok(Ok((world_pid, world))) = timeout(STATUS_PATIENCE, asked).await else {
        return Err("the world host is starting or busy; try again, or see the game's log".into());
    };
    let players = gateway.sessions().players();
    Ok(Status { addresses, tick: world.tick, world_pid, players, packs: world.packs })
}

async fn run_line(gateway: &Gateway, line: &str) -> Result<Answer, String> {
    let line = line.trim().replace('\t', " ");
    if line.is_empty() {
        return Err("give a line to run, such as '@packs'".into());
    }
    if !line.chars().all(is_printable) {
        return Err("give one line at a time, without control characters".into());
    }
    let asked = gateway.ask_world(Input::Console { line });
    let mut answer = asked.await.map_err(|_| "the game stopped before it answered")?;
    answer.text.retain(|letter| letter == '\n' || is_printable(letter));
    Ok(answer)
}
