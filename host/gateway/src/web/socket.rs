//! `/ws`: the upgrade, and then frames in and out, without ever waiting for the client.

use std::{
    cell::RefCell,
    future::poll_fn,
    mem::MaybeUninit,
    net::IpAddr,
    pin::Pin,
    rc::Rc,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::{
    Extension, Router,
    body::Body,
    extract::{Request, State},
    http::{StatusCode, header::ORIGIN},
    response::{IntoResponse, Response},
    routing::get,
};
use hyper::upgrade::OnUpgrade;
use mudhost_language::text;
use mudhost_session::{Event, MAX_FRAME_BYTES};
use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    task::{spawn_local, yield_now},
    time::timeout,
};
use tungstenite::handshake::server::create_response_with_body;
use uuid::Uuid;

use super::{RequestSource, WebState, guard};
use crate::{
    gateway::{Gateway, SocketHandle},
    net::{
        LINGER, Stream,
        websocket::{FrameError, Frames, Incoming},
    },
};

/// Rides on the response that accepts a WebSocket, to the task that has the connection.
#[derive(Clone)]
pub struct Upgrade {
    pub peer: IpAddr,
    pub connection: OnUpgrade,
}

pub fn routes() -> Router<Arc<WebState>> {
    Router::new().route("/ws", get(upgrade))
}

async fn upgrade(
    State(site): State<Arc<WebState>>,
    Extension(source): Extension<RequestSource>,
    mut request: Request,
) -> Response {
    let Ok(mut response) = create_response_with_body(&request, Body::empty) else {
        return (StatusCode::BAD_REQUEST, "This address is for WebSockets.\n").into_response();
    };
    let (headers, config) = (request.headers(), site.config());
    let peer = guard::client_address(headers, source, &config.net);
    if !guard::is_own_origin(headers, source, &config.net) {
        let origin = &headers[ORIGIN];
        tracing::debug!("refused {peer}: its page, {origin:?}, is not in net.web_origins");
        let why = "This page is not the game's own. Its owner can list it in `net.web_origins`.\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    response
        .extensions_mut()
        .insert(Upgrade { peer, connection: hyper::upgrade::on(&mut request) });
    response
}

/// `unread` is what came straight after the request.
pub fn open(gateway: Rc<Gateway>, stream: Stream, peer: IpAddr, unread: &[u8]) {
    let token = [Uuid::new_v4(), Uuid::new_v4()].map(|half| half.simple().to_string()).concat();
    let mut frames = Frames::default();
    frames.receive(unread);
    resume(SocketHandle::open(gateway, Event::WebSocketOpened { peer, token }), stream, frames);
}

/// Starts the task of a socket that the sessions know.
pub fn resume(socket: SocketHandle, stream: Stream, frames: Frames) {
    let frames = Rc::new(RefCell::new(frames));
    socket.attach(&stream, Some(frames.clone()));
    let mut client = WebSocket { socket, stream, frames };
    spawn_local(async move { client.run().await });
}

struct WebSocket {
    socket: SocketHandle,
    stream: Stream,
    frames: Rc<RefCell<Frames>>,
}

impl WebSocket {
    async fn run(&mut self) {
        let Self { socket, stream, frames } = self;
        while socket.is_closing() == Some(false) {
            socket.gateway.handle(Event::Render(socket.id));
            let exchange = poll_fn(|context| {
                let frames = &mut frames.borrow_mut();
                if poll_write(socket, stream, frames, context)?.is_pending() {
                    socket.gateway.handle(Event::WriteBlocked(socket.id));
                }
                poll_read(socket, stream, frames, context)
            });
            tokio::select! {
                biased;
                read = exchange => match read {
                    Ok(Incoming::Close) => {
                        socket.gateway.handle(Event::Closed(socket.id));
                        return self.hang_up().await;
                    }
                    // A flood gets one frame to a turn.
                    Ok(_) => yield_now().await,
                    Err(_) => return,
                },
                () = socket.woken() => {}
            }
        }
        if socket.is_closing() == Some(true) {
            self.hang_up().await;
        }
    }

    async fn hang_up(&mut self) {
        let close = async {
            self.flush().await?;
            let SocketHandle { gateway, id, .. } = &self.socket;
            let status = gateway.sessions().socket(*id).and_then(|it| it.close_status());
            self.frames.borrow_mut().queue_close(status);
            self.flush().await?;
            self.stream.shutdown().await?;
            // Closing with unread input sends a reset, which can destroy the output before it.
            io::copy(&mut self.stream, &mut io::sink()).await
        };
        let _ = Box::pin(timeout(LINGER, close)).await;
    }

    async fn flush(&mut self) -> io::Result<()> {
        let Self { socket, stream, frames } = self;
        poll_fn(|context| poll_write(socket, stream, &mut frames.borrow_mut(), context)).await
    }
}

/// Ready once everything is written. A frame is taken only when the one before it has gone.
fn poll_write(
    handle: &SocketHandle,
    stream: &mut Stream,
    frames: &mut Frames,
    context: &mut Context,
) -> Poll<io::Result<()>> {
    let (gateway, id) = (&handle.gateway, handle.id);
    loop {
        while let unsent @ [_, ..] = frames.unsent() {
            let written = ready!(Pin::new(&mut *stream).poll_write(context, unsent))?;
            frames.mark_sent(written);
        }
        let taken = match gateway.sessions().socket(id).map(|it| (it.unsent(), it)) {
            Some((text @ [_, ..], _)) => {
                frames.queue_text(text);
                Event::Sent { socket: id, bytes: text.len() }
            }
            Some((_, socket)) if socket.owes_ping() => {
                frames.queue_ping();
                Event::PingSent(id)
            }
            _ => return Poll::Ready(Ok(())),
        };
        gateway.handle(taken);
    }
}

/// Gives the sessions one frame, or reads once. An error is the end of the socket.
fn poll_read(
    handle: &SocketHandle,
    stream: &mut Stream,
    frames: &mut Frames,
    context: &mut Context,
) -> Poll<io::Result<Incoming>> {
    if !handle.wants_input() {
        return Poll::Pending;
    }
    let mut taken = frames.take_frame();
    if taken == Ok(None) {
        // On the stack, so that no idle connection owns a read buffer.
        let mut space = [MaybeUninit::uninit(); 4096];
        let mut buffer = ReadBuf::uninit(&mut space);
        ready!(Pin::new(stream).poll_read(context, &mut buffer))?;
        if buffer.filled().is_empty() {
            return Poll::Ready(Err(io::ErrorKind::UnexpectedEof.into()));
        }
        frames.receive(buffer.filled());
        taken = frames.take_frame();
    }
    let (gateway, socket) = (&handle.gateway, handle.id);
    match &taken {
        Ok(Some(Incoming::Text(json))) => gateway.handle(Event::Frame { socket, json }),
        Ok(_) => {}
        // The link may be at fault, so its session can be resumed.
        Err(FrameError::Malformed | FrameError::NotUtf8) => {
            return Poll::Ready(Ok(Incoming::Close));
        }
        Err(FrameError::NotText) => {
            gateway.handle(Event::BadFrame { socket, reason: "Frames must be text.".into() })
        }
        // A long paste can cause this one, so it is in the player's language.
        Err(FrameError::TooLarge) => {
            let reason =
                text!(gateway.catalogue(), "closed-frame-too-large", most = MAX_FRAME_BYTES);
            gateway.handle(Event::BadFrame { socket, reason: reason.into() });
        }
    }
    Poll::Ready(Ok(taken.ok().flatten().unwrap_or(Incoming::Nothing)))
}
