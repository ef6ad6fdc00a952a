//! Accepts telnet clients and moves their bytes.

use std::{
    future::poll_fn,
    io::Write,
    mem::MaybeUninit,
    net::IpAddr,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll},
    time::Duration,
};

use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpListener, TcpStream},
    task::spawn_local,
    time::{sleep, timeout},
};

use super::terminal::Terminal;
use crate::{connection::Connection, gateway::Gateway, play};

/// How long a closing connection has to take its last output.
const LINGER: Duration = Duration::from_secs(2);

pub async fn serve(gateway: Rc<Gateway>, listener: TcpListener) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) if gateway.addresses.borrow_mut().connect(peer.ip()) => {
                let _ = stream.set_nodelay(true);
                spawn_local(attend(gateway.clone(), stream, peer.ip()));
            }
            Ok((stream, peer)) => {
                tracing::debug!("refused {peer}: over limits.connections_per_address");
                refuse(stream);
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                // Usually out of descriptors, which trying again at once would not mend.
                tracing::warn!("cannot accept a telnet connection: {error}");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

/// Does not wait for the client, so that a flood of refusals holds no descriptors.
fn refuse(stream: TcpStream) {
    if let Ok(mut stream) = stream.into_std() {
        let _ = stream.write_all(b"Too many connections from your address. Try again later.\r\n");
        let _ = stream.shutdown(std::net::Shutdown::Write);
    }
}

async fn attend(gateway: Rc<Gateway>, stream: impl AsyncRead + AsyncWrite + Unpin, peer: IpAddr) {
    let (session, connection) = gateway.open_connection();
    let mut out = Vec::new();
    let terminal = Terminal::open(&gateway.config, &mut out);
    let mut socket = Socket { stream, terminal, out, sent: 0, broken: false };
    let limit = gateway.config.limits.output_bytes as usize;
    let stalled = tokio::select! {
        biased;
        () = play::converse(&gateway, session, &connection, peer) => false,
        () = socket.pump_until_stalled(&connection, limit) => true,
    };
    gateway.switchboard.borrow_mut().leave(session);
    gateway.addresses.borrow_mut().disconnect(peer);
    if stalled {
        tracing::info!("dropped {peer}: its unread output is over limits.output_bytes");
    } else {
        connection.close();
        let _ = Box::pin(timeout(LINGER, socket.finish(&connection))).await;
    }
    gateway.forget_connection(session);
}

struct Socket<S> {
    stream: S,
    terminal: Terminal,
    out: Vec<u8>,
    /// How much of `out` has been written.
    sent: usize,
    /// A write failed. Output is thrown away while the lines already sent are run.
    broken: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket<S> {
    async fn pump_until_stalled(&mut self, connection: &Connection, limit: usize) {
        loop {
            self.render(connection);
            let pump = poll_fn(|context| {
                if self.poll_write(context).is_pending() && self.out.len() - self.sent > limit {
                    return Poll::Ready(true);
                }
                self.poll_read(context, connection).map(|()| false)
            });
            tokio::select! {
                biased;
                stalled = pump => if stalled { return },
                () = connection.changed() => {}
            }
        }
    }

    fn render(&mut self, connection: &Connection) {
        for shown in connection.take_output() {
            self.terminal.show(&shown, &mut self.out);
        }
    }

    /// Ready once everything is written.
    fn poll_write(&mut self, context: &mut Context) -> Poll<()> {
        while self.sent < self.out.len() && !self.broken {
            match Pin::new(&mut self.stream).poll_write(context, &self.out[self.sent..]) {
                Poll::Ready(Ok(count @ 1..)) => self.sent += count,
                Poll::Ready(_) => self.broken = true,
                Poll::Pending => {
                    if self.sent > self.out.len() / 2 {
                        self.out.drain(..std::mem::take(&mut self.sent));
                    }
                    return Poll::Pending;
                }
            }
        }
        // An idle connection keeps no buffer.
        (self.out, self.sent) = (Vec::new(), 0);
        Poll::Ready(())
    }

    fn poll_read(&mut self, context: &mut Context, connection: &Connection) -> Poll<()> {
        if !connection.wants_input() {
            return Poll::Pending;
        }
        // On the stack, so that no connection owns a read buffer.
        let mut space = [MaybeUninit::uninit(); 2048];
        let mut buffer = ReadBuf::uninit(&mut space);
        let read = Pin::new(&mut self.stream).poll_read(context, &mut buffer);
        read.map(|_| match buffer.filled() {
            [] => connection.end_input(),
            bytes => self.terminal.receive(bytes, &mut self.out, |it| connection.push_line(it)),
        })
    }

    async fn finish(&mut self, connection: &Connection) -> io::Result<u64> {
        self.render(connection);
        poll_fn(|context| self.poll_write(context)).await;
        self.stream.shutdown().await?;
        // Closing with unread input sends a reset, which can destroy the output before it.
        io::copy(&mut self.stream, &mut io::sink()).await
    }
}
