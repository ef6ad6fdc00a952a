//! Accepts telnet clients and moves their bytes.

use std::{
    future::poll_fn,
    mem::MaybeUninit,
    net::{IpAddr, SocketAddr},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, ready},
    time::Duration,
};

use mudhost_terminal::{TelnetEvent, Terminal, telnet::mssp};
use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::TcpStream,
    task::{spawn_local, yield_now},
    time::{Instant, MissedTickBehavior, interval_at, timeout},
};

use crate::{
    connection::Connection,
    gateway::{Gateway, Seat, TOO_MANY_CONNECTIONS},
    net::{HANDSHAKE_LIMIT, LINGER, Port, Stream, period, proxy},
    play,
};

/// `web` is where packs' assets are, unless the config gives a public address.
pub async fn serve(gateway: Rc<Gateway>, port: Port, web: SocketAddr) {
    let port = Rc::new(port);
    loop {
        let (stream, peer) = port.accept(&gateway).await;
        let origin = gateway.config().net.web_origins.first().cloned();
        let origin = origin.or((!web.ip().is_unspecified()).then(|| format!("http://{web}")));
        let assets = origin.map(|it| format!("{}/assets/", it.trim_end_matches('/')).into());
        let (gateway, port) = (gateway.clone(), port.clone());
        spawn_local(async move {
            if let Some((stream, peer, seat)) = Box::pin(admit(&gateway, &port, stream, peer)).await
            {
                let terminal = Terminal::open(&gateway.config(), assets);
                attend(&gateway, stream, terminal, peer, seat).await;
            }
        });
    }
}

/// Finds out who the client is, counts it, and starts TLS.
async fn admit(
    gateway: &Rc<Gateway>,
    port: &Port,
    mut stream: TcpStream,
    mut peer: IpAddr,
) -> Option<(Box<dyn Stream>, IpAddr, Seat)> {
    if gateway.config().net.telnet_proxies.contains(peer) {
        let header = timeout(HANDSHAKE_LIMIT, proxy::read_header(&mut stream)).await;
        let header = header.unwrap_or_else(|_| Err("none came".into()));
        let complain = |why: &String| {
            tracing::info!("refused {peer}, of net.telnet_proxies, for its PROXY header: {why}");
        };
        peer = header.inspect_err(complain).ok()?.unwrap_or(peer);
    }
    let Some(seat) = gateway.seat(peer) else {
        if port.certificate.is_none() {
            refuse(stream);
        }
        return None;
    };
    Some((port.open(stream, peer).await?, peer, seat))
}

/// Does not wait for the client, so that a flood of refusals holds no descriptors.
fn refuse(stream: TcpStream) {
    if let Ok(mut stream) = stream.into_std() {
        let words = format!("{TOO_MANY_CONNECTIONS}\r\n");
        let _ = std::io::Write::write_all(&mut stream, words.as_bytes());
        let _ = stream.shutdown(std::net::Shutdown::Write);
    }
}

async fn attend(
    gateway: &Gateway,
    stream: Box<dyn Stream>,
    terminal: Terminal,
    peer: IpAddr,
    seat: Seat,
) {
    let (session, connection) = gateway.open_connection();
    connection.set_capabilities(terminal.capabilities());
    let (out, sent, broken) = (Vec::new(), 0, false);
    let mut socket =
        Socket { gateway, connection: &connection, stream, terminal, out, sent, broken };
    let stalled = tokio::select! {
        biased;
        () = play::converse(gateway, session, &connection, peer) => false,
        () = socket.pump_until_stalled() => true,
    };
    if stalled {
        tracing::info!("dropped {peer}: its unread output is over limits.output_bytes");
        connection.cut();
    }
    gateway.switchboard.borrow_mut().leave(session);
    drop(seat);
    connection.close();
    if !stalled {
        let _ = Box::pin(timeout(LINGER, socket.finish())).await;
    }
    gateway.forget_connection(session);
}

struct Socket<'a> {
    gateway: &'a Gateway,
    connection: &'a Connection,
    stream: Box<dyn Stream>,
    terminal: Terminal,
    out: Vec<u8>,
    /// How much of `out` has been written.
    sent: usize,
    /// A write failed. Output is thrown away while the lines already sent are run.
    broken: bool,
}

impl Socket<'_> {
    async fn pump_until_stalled(&mut self) {
        let (config, connection) = (self.gateway.config(), self.connection);
        let limit = config.limits.output_bytes as usize;
        let quiet = period(config.net.keepalive_seconds);
        let gap = quiet.unwrap_or_default().max(Duration::from_millis(10));
        let mut keep_alives = interval_at(Instant::now() + gap, gap);
        keep_alives.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.terminal.show(connection.take_output());
            self.collect();
            let pump = poll_fn(|context| {
                if self.poll_write(context).is_pending()
                    && self.out.len() - self.sent > limit + connection.surplus_bytes()
                {
                    return Poll::Ready(true);
                }
                self.poll_read(context).map(|()| false)
            });
            tokio::select! {
                biased;
                // A flood gets one read to a turn.
                stalled = pump => if stalled { return } else { yield_now().await },
                () = connection.changed() => {}
                _ = keep_alives.tick(), if quiet.is_some() => self.terminal.keep_alive(),
            }
        }
    }

    fn collect(&mut self) {
        let bytes = self.terminal.take_output();
        if self.out.is_empty() { self.out = bytes } else { self.out.extend(bytes) }
    }

    /// Ready once everything is written.
    fn poll_write(&mut self, context: &mut Context) -> Poll<()> {
        while self.sent < self.out.len() && !self.broken {
            match Pin::new(&mut self.stream).poll_write(context, &self.out[self.sent..]) {
                Poll::Ready(Ok(count @ 1..)) => self.sent += count,
                Poll::Ready(_) => {
                    self.broken = true;
                    self.connection.cut();
                }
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
        // TLS has a buffer of its own.
        Pin::new(&mut self.stream).poll_flush(context).map(drop)
    }

    fn poll_read(&mut self, context: &mut Context) -> Poll<()> {
        if !self.connection.wants_input() {
            return Poll::Pending;
        }
        // On the stack, so that no connection owns a read buffer.
        let mut space = [MaybeUninit::uninit(); 2048];
        let mut buffer = ReadBuf::uninit(&mut space);
        let read = ready!(Pin::new(&mut self.stream).poll_read(context, &mut buffer));
        // Many clients close TLS without saying so.
        if read.is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof) {
            self.connection.cut();
        }
        if buffer.filled().is_empty() {
            self.connection.end_input();
        }
        for heard in self.terminal.receive(buffer.filled()) {
            match heard {
                TelnetEvent::Input(typed) => self.connection.push_line(typed),
                TelnetEvent::Views(wanted) => self.connection.want(wanted),
                TelnetEvent::StatusRequest => {
                    let (config, started) = (self.gateway.config(), self.gateway.started);
                    let players = self.gateway.switchboard.borrow().players();
                    self.terminal
                        .send_raw(|out| mssp::report(&config.game.name, players, started, out))
                }
            }
        }
        self.connection.set_capabilities(self.terminal.capabilities());
        Poll::Ready(())
    }

    async fn finish(&mut self) -> io::Result<u64> {
        self.terminal.show(self.connection.take_output());
        self.terminal.stop_compressing();
        self.collect();
        poll_fn(|context| self.poll_write(context)).await;
        self.stream.shutdown().await?;
        // Closing with unread input sends a reset, which can destroy the output before it.
        io::copy(&mut self.stream, &mut io::sink()).await
    }
}
