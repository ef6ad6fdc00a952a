//! Accepts telnet clients and moves their bytes.

use std::{
    future::poll_fn,
    mem::MaybeUninit,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, ready},
};

use mudhost_session::{Event, Socket, TelnetPorts};
use tokio::{
    io::{self, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::TcpStream,
    task::{spawn_local, yield_now},
    time::timeout,
};

use crate::{
    gateway::{Gateway, Pass, SocketHandle, Waiting},
    net::{Arrival, HANDSHAKE_LIMIT, LINGER, ListenAddresses, Port, Stream, proxy},
};

pub async fn serve(gateway: Rc<Gateway>, port: Rc<Port>, addresses: ListenAddresses) {
    let [plain, tls] = [addresses.telnet, addresses.tls_telnet].map(|it| Some(it?.port()));
    gateway.handle(Event::Listening(TelnetPorts { plain, tls }));
    loop {
        let waiting =
            Waiting::new(gateway.clone(), port.kind, port.accept(|| gateway.config()).await);
        spawn_local(admit(gateway.clone(), port.clone(), waiting, addresses));
    }
}

/// Finds out who the client is, counts it, and starts TLS.
async fn admit(
    gateway: Rc<Gateway>,
    port: Rc<Port>,
    waiting: Waiting,
    addresses: ListenAddresses,
) -> Option<()> {
    let (arrival, _pass) = match gateway.config().net.telnet_proxies.contains(waiting.arrival.peer)
    {
        true => read_proxy_header(waiting).await?,
        false => waiting.proceed().await,
    };
    let socket = SocketHandle::open(gateway.clone(), Event::TelnetAccepted { peer: arrival.peer });
    if socket.is_closing().is_none() {
        if let (Stream::Direct(stream), false) = (arrival.stream, port.kind.has_tls()) {
            refuse(stream, &gateway.sessions().telnet_refusal());
        }
        return None;
    }
    let Arrival { stream, .. } = port.decrypt(arrival).await?;
    let assets = addresses.assets_url(&gateway.config());
    gateway.handle(Event::TelnetReady { socket: socket.id, assets });
    resume(socket, stream);
    Some(())
}

async fn read_proxy_header(waiting: Waiting) -> Option<(Arrival, Pass)> {
    let proxy = waiting.arrival.peer;
    let read = async {
        let (mut arrival, pass) = waiting.proceed_when_heard().await.ok_or("none came")?;
        arrival.peer = proxy::read_header(&mut arrival.stream).await?.unwrap_or(proxy);
        Ok((arrival, pass))
    };
    let complain = |why: &String| {
        tracing::info!("refused {proxy}, of net.telnet_proxies, for its PROXY header: {why}");
    };
    let read = timeout(HANDSHAKE_LIMIT, read).await.unwrap_or_else(|_| Err("none came".into()));
    read.inspect_err(complain).ok()
}

/// Starts the task of a socket that the sessions know.
pub fn resume(socket: SocketHandle, stream: Stream) {
    socket.attach(&stream, None);
    let mut client = TelnetSocket { socket, stream };
    spawn_local(async move { client.run().await });
}

/// Does not wait for the client, so that a flood of refusals holds no descriptors.
fn refuse(stream: TcpStream, words: &[u8]) {
    if let Ok(mut stream) = stream.into_std() {
        let _ = std::io::Write::write_all(&mut stream, words);
        let _ = stream.shutdown(std::net::Shutdown::Write);
    }
}

struct TelnetSocket {
    socket: SocketHandle,
    stream: Stream,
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
fn poll_write(handle: &SocketHandle, stream: &mut Stream, cx: &mut Context) -> Poll<()> {
    let (gateway, socket) = (&handle.gateway, handle.id);
    loop {
        let written = match gateway.sessions().socket(socket).map(Socket::unsent) {
            None | Some([]) => return Poll::Ready(()),
            Some(unsent) => ready!(Pin::new(&mut *stream).poll_write(cx, unsent)),
        };
        gateway.handle(match written {
            Ok(bytes @ 1..) => Event::Sent { socket, bytes },
            _ => Event::WriteFailed(socket),
        });
    }
}

fn poll_read(handle: &SocketHandle, stream: &mut Stream, cx: &mut Context) -> Poll<()> {
    if !handle.wants_input() {
        return Poll::Pending;
    }
    // On the stack, so that no connection owns a read buffer.
    let mut space = [MaybeUninit::uninit(); 2048];
    let mut buffer = ReadBuf::uninit(&mut space);
    let read = ready!(stream.poll_read_past_urgent(cx, &mut buffer));
    handle.gateway.handle(match buffer.filled() {
        [] => {
            let was_reset = read.is_err() || stream.was_cut_at_relay();
            Event::ReadEnded { socket: handle.id, was_reset }
        }
        bytes => Event::Received { socket: handle.id, bytes },
    });
    Poll::Ready(())
}
