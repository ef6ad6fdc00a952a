//! Accepts telnet clients and moves their bytes.

use std::{
    future::poll_fn,
    mem::MaybeUninit,
    net::{IpAddr, SocketAddr},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, ready},
};

use mudhost_session::{Event, Socket, TOO_MANY_CONNECTIONS};
use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::TcpStream,
    task::{spawn_local, yield_now},
    time::timeout,
};

use crate::{
    gateway::{Gateway, SocketHandle},
    net::{HANDSHAKE_LIMIT, LINGER, Port, Stream, proxy},
};

/// `web` is where packs' assets are, unless the config gives a public address.
pub async fn serve(gateway: Rc<Gateway>, port: Port, web: SocketAddr) {
    let port = Rc::new(port);
    loop {
        let (stream, peer) = port.accept(&gateway).await;
        let origin = gateway.config().net.web_origins.first().cloned();
        let origin = origin.or((!web.ip().is_unspecified()).then(|| format!("http://{web}")));
        let assets = origin.map(|it| format!("{}/assets/", it.trim_end_matches('/')));
        let (gateway, port) = (gateway.clone(), port.clone());
        spawn_local(async move {
            // Boxed, so that its memory is given back once the client is in.
            if let Some(mut client) = Box::pin(admit(gateway, &port, stream, peer)).await {
                let SocketHandle { gateway, id, .. } = &client.socket;
                gateway.handle(Event::TelnetReady { socket: *id, assets });
                client.run().await;
            }
        });
    }
}

/// Finds out who the client is, counts it, and starts TLS.
async fn admit(
    gateway: Rc<Gateway>,
    port: &Port,
    mut stream: TcpStream,
    mut peer: IpAddr,
) -> Option<TelnetSocket> {
    if gateway.config().net.telnet_proxies.contains(peer) {
        let header = timeout(HANDSHAKE_LIMIT, proxy::read_header(&mut stream)).await;
        let header = header.unwrap_or_else(|_| Err("none came".into()));
        let complain = |why: &String| {
            tracing::info!("refused {peer}, of net.telnet_proxies, for its PROXY header: {why}");
        };
        peer = header.inspect_err(complain).ok()?.unwrap_or(peer);
    }
    let socket = SocketHandle::open(gateway, Event::TelnetAccepted { peer });
    if socket.is_closing().is_none() {
        if port.certificate.is_none() {
            refuse(stream);
        }
        return None;
    }
    Some(TelnetSocket { stream: port.open(stream, peer).await?, socket })
}

/// Does not wait for the client, so that a flood of refusals holds no descriptors.
fn refuse(stream: TcpStream) {
    if let Ok(mut stream) = stream.into_std() {
        let words = format!("{TOO_MANY_CONNECTIONS}\r\n");
        let _ = std::io::Write::write_all(&mut stream, words.as_bytes());
        let _ = stream.shutdown(std::net::Shutdown::Write);
    }
}

struct TelnetSocket {
    socket: SocketHandle,
    stream: Box<dyn Stream>,
}

impl TelnetSocket {
    async fn run(&mut self) {
        let Self { socket, stream } = self;
        while socket.is_closing() == Some(false) {
            socket.gateway.handle(Event::Render(socket.id));
            let exchange = poll_fn(|context| {
                if poll_write(socket, stream, context).is_pending() {
                    socket.gateway.handle(Event::WriteBlocked(socket.id));
                }
                poll_read(socket, stream, context)
            });
            tokio::select! {
                biased;
                // A flood gets one read to a turn.
                () = exchange => yield_now().await,
                () = socket.woken() => {}
            }
        }
        if socket.is_closing() == Some(true) {
            let _ = Box::pin(timeout(LINGER, self.hang_up())).await;
        }
    }

    async fn hang_up(&mut self) -> io::Result<u64> {
        poll_fn(|context| poll_write(&self.socket, &mut self.stream, context)).await;
        self.stream.shutdown().await?;
        // Closing with unread input sends a reset, which can destroy the output before it.
        io::copy(&mut self.stream, &mut io::sink()).await
    }
}

/// Ready once everything is written.
fn poll_write(handle: &SocketHandle, stream: &mut Box<dyn Stream>, cx: &mut Context) -> Poll<()> {
    let (gateway, socket) = (&handle.gateway, handle.id);
    loop {
        let written = match gateway.sessions().socket(socket).map(Socket::unsent) {
            // TLS has a buffer of its own.
            None | Some([]) => return Pin::new(stream).poll_flush(cx).map(drop),
            Some(unsent) => ready!(Pin::new(&mut *stream).poll_write(cx, unsent)),
        };
        gateway.handle(match written {
            Ok(bytes @ 1..) => Event::Sent { socket, bytes },
            _ => Event::WriteFailed(socket),
        });
    }
}

fn poll_read(handle: &SocketHandle, stream: &mut Box<dyn Stream>, cx: &mut Context) -> Poll<()> {
    if !handle.wants_input() {
        return Poll::Pending;
    }
    // On the stack, so that no connection owns a read buffer.
    let mut space = [MaybeUninit::uninit(); 2048];
    let mut buffer = ReadBuf::uninit(&mut space);
    let read = ready!(Pin::new(stream).poll_read(cx, &mut buffer));
    // Many clients close TLS without saying so.
    let was_reset = read.is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof);
    handle.gateway.handle(match buffer.filled() {
        [] => Event::ReadEnded { socket: handle.id, was_reset },
        bytes => Event::Received { socket: handle.id, bytes },
    });
    Poll::Ready(())
}
