//! A server that does no work, and so shows what the machine and the client allow.

use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    process::{Child, Command, Stdio},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use crate::client::GO_AHEAD;

pub struct Floor {
    child: Child,
    pub address: SocketAddr,
}

impl Floor {
    /// It answers each line with `bytes` bytes.
    pub fn start(bytes: usize) -> Self {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        let mut child = command
            .args(["floor", &bytes.to_string()])
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts");
        let line = BufReader::new(child.stdout.take().expect("it is piped")).lines().next();
        Self {
            child,
            address: line.and_then(|line| line.ok()?.parse().ok()).expect("it says its address"),
        }
    }

    pub fn process_id(&self) -> u64 {
        self.child.id().into()
    }
}

impl Drop for Floor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub async fn serve(bytes: usize) {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
    println!("{}", listener.local_addr().expect("it is bound"));
    let answer: &[u8] =
        [&vec![b'x'; bytes.saturating_sub(GO_AHEAD.len())], GO_AHEAD].concat().leak();
    while let Ok((mut stream, _)) = listener.accept().await {
        tokio::spawn(async move {
            let mut line = [0; 256];
            let _ = stream.set_nodelay(true);
            while stream.read(&mut line).await.is_ok_and(|bytes| bytes > 0)
                && stream.write_all(answer).await.is_ok()
            {}
        });
    }
}
