//! `/ws`: the upgrade, and then frames in and out, without ever waiting for the client.

use std::{
    error::Error,
    future::poll_fn,
    net::IpAddr,
    rc::Rc,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::{
    Extension, Router,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode, header::ORIGIN},
    response::{IntoResponse, Response},
    routing::get,
};
use futures_util::{SinkExt, StreamExt};
use mudhost_session::{Event, MAX_FRAME_BYTES, MAX_SURPLUS_BYTES};
use tokio::{
    task::{spawn_local, yield_now},
    time::timeout,
};
use uuid::Uuid;

use super::{RequestSource, WebState, guard};
use crate::{
    gateway::{Gateway, SocketHandle},
    net::LINGER,
};

/// Each ping queues a pong. With this many unsent, the socket is not read until they have gone.
const MAX_UNSENT_PONGS: u32 = 1024;

pub fn routes() -> Router<Arc<WebState>> {
    Router::new().route("/ws", get(upgrade))
}

async fn upgrade(
    State(site): State<Arc<WebState>>,
    Extension(source): Extension<RequestSource>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let peer = guard::client_address(&headers, source, &site.config().net);
    if !guard::is_own_origin(&headers, source, &site.config().net) {
        let origin = &headers[ORIGIN];
        tracing::debug!("refused {peer}: its page, {origin:?}, is not in net.web_origins");
        let why = "This page is not the game's own. Its owner can list it in `net.web_origins`.\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    let most_waiting = site.config().limits.output_bytes as usize + MAX_SURPLUS_BYTES;
    upgrade
        .max_frame_size(MAX_FRAME_BYTES)
        .max_message_size(MAX_FRAME_BYTES)
        .read_buffer_size(1024)
        .write_buffer_size(0)
        // A frame of ours may be larger than `output_bytes`, which counts only what waits behind one.
        .max_write_buffer_size(2 * most_waiting + (1 << 20))
        .on_upgrade(async move |stream| {
            site.on_gateway(move |gateway| _ = spawn_local(run(gateway.clone(), stream, peer)));
        })
}

async fn run(gateway: Rc<Gateway>, mut stream: WebSocket, peer: IpAddr) {
    let token = [Uuid::new_v4(), Uuid::new_v4()].map(|half| half.simple().to_string()).concat();
    let socket = SocketHandle::open(gateway, Event::WebSocketOpened { peer, token });
    let mut unsent_pongs = 0;
    while socket.is_closing() == Some(false) {
        socket.gateway.handle(Event::Render(socket.id));
        let exchange = poll_fn(|context| {
            match poll_write(&socket, &mut stream, context)? {
                Poll::Ready(()) => unsent_pongs = 0,
                Poll::Pending => socket.gateway.handle(Event::WriteBlocked(socket.id)),
            }
            poll_read(&socket, &mut stream, &mut unsent_pongs, context)
        });
        tokio::select! {
            biased;
            read = exchange => match read {
                // A flood gets one message to a turn.
                Ok(()) => yield_now().await,
                Err(_) => return,
            },
            () = socket.woken() => {}
        }
    }
    if socket.is_closing() == Some(true) {
        let _ = Box::pin(timeout(LINGER, hang_up(&socket, &mut stream))).await;
    }
}

async fn hang_up(socket: &SocketHandle, stream: &mut WebSocket) -> Result<(), axum::Error> {
    poll_fn(|context| poll_write(socket, stream, context)).await?;
    stream.send(Message::Close(None)).await?;
    // Closing with unread input sends a reset, which can destroy the output before it.
    while stream.next().await.transpose()?.is_some() {}
    Ok(())
}

/// Ready once everything is written. A frame is taken only when the one before it has gone.
fn poll_write(
    handle: &SocketHandle,
    stream: &mut WebSocket,
    context: &mut Context,
) -> Poll<Result<(), axum::Error>> {
    let (gateway, id) = (&handle.gateway, handle.id);
    loop {
        ready!(stream.poll_flush_unpin(context))?;
        let (message, sent) = match gateway.sessions().socket(id).map(|it| (it.unsent(), it)) {
            Some((frame @ [_, ..], _)) => {
                let text = str::from_utf8(frame).map_err(axum::Error::new)?;
                (Message::text(text), Event::Sent { socket: id, bytes: frame.len() })
            }
            Some((_, socket)) if socket.owes_ping() => {
                (Message::Ping(Default::default()), Event::PingSent(id))
            }
            _ => return Poll::Ready(Ok(())),
        };
        stream.start_send_unpin(message)?;
        gateway.handle(sent);
    }
}

/// An error is the end of the socket.
fn poll_read(
    handle: &SocketHandle,
    stream: &mut WebSocket,
    unsent_pongs: &mut u32,
    context: &mut Context,
) -> Poll<Result<(), axum::Error>> {
    if !handle.wants_input() || *unsent_pongs >= MAX_UNSENT_PONGS {
        return Poll::Pending;
    }
    let (gateway, socket) = (&handle.gateway, handle.id);
    let refuse = |reason| gateway.handle(Event::BadFrame { socket, reason });
    match ready!(stream.poll_next_unpin(context)) {
        Some(Ok(Message::Text(json))) => gateway.handle(Event::Frame { socket, json: &json }),
        Some(Ok(Message::Binary(_))) => refuse("Frames must be text.".into()),
        Some(Ok(Message::Ping(_))) => *unsent_pongs += 1,
        // The next read sends any reply that is due.
        Some(Ok(Message::Pong(_) | Message::Close(_))) => {}
        Some(Err(error)) if is_too_large(&error) => {
            refuse(format!("A frame holds at most {MAX_FRAME_BYTES} bytes."));
        }
        Some(Err(error)) => return Poll::Ready(Err(error)),
        None => return Poll::Ready(Err(axum::Error::new(tungstenite::Error::ConnectionClosed))),
    }
    Poll::Ready(Ok(()))
}

fn is_too_large(error: &axum::Error) -> bool {
    matches!(error.source().and_then(|it| it.downcast_ref()), Some(tungstenite::Error::Capacity(_)))
}
