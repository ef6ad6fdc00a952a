//! `/ws`, from the upgrade to the `hello` that starts or resumes a session.

use std::{net::IpAddr, rc::Rc, sync::Arc};

use axum::{
    Extension, Router,
    extract::{State, WebSocketUpgrade, ws::WebSocket},
    http::{HeaderMap, StatusCode, header::ORIGIN},
    response::{IntoResponse, Response},
    routing::get,
};
use mudhost_wire::client::{Closing, FromClient, VERSION};
use tokio::{task::spawn_local, time::timeout};

use super::{
    Site, Visitor, guard,
    link::{Link, MAX_FRAME_BYTES, Trouble},
    session,
};
use crate::{
    gateway::{Gateway, TOO_MANY_CONNECTIONS},
    limits::MAX_SURPLUS_BYTES,
    net::HANDSHAKE_LIMIT,
};

pub fn routes() -> Router<Arc<Site>> {
    Router::new().route("/ws", get(upgrade))
}

async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let peer = guard::client_address(&headers, visitor, &site.config().net);
    if !guard::is_own_origin(&headers, visitor, &site.config().net) {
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
        // Bounds the pongs of a client that pings and never reads. A frame of ours may be larger
        // than `output_bytes`, which counts only what waits behind one.
        .max_write_buffer_size(2 * most_waiting + (1 << 20))
        .on_upgrade(async move |socket| {
            site.on_gateway(move |gateway| _ = spawn_local(greet(gateway.clone(), socket, peer)));
        })
}

async fn greet(gateway: Rc<Gateway>, socket: WebSocket, peer: IpAddr) {
    let seat = gateway.seat(peer);
    let is_seated = seat.is_some();
    let mut link = Link::new(socket, seat, gateway.config().limits.output_bytes as usize);
    if !is_seated {
        return link.close(Closing::Busy, TOO_MANY_CONNECTIONS).await;
    }
    let why = match timeout(HANDSHAKE_LIMIT, link.next(true, 0)).await {
        Ok(Ok(FromClient::Hello { version: VERSION, token, seen, tool })) => {
            return session::join(gateway, link, peer, token, seen, tool);
        }
        Ok(Ok(FromClient::Hello { version, .. })) => {
            let why = format!("This game speaks version {VERSION} of the protocol, not {version}.");
            return link.close(Closing::Version, &why).await;
        }
        Ok(Ok(_)) | Err(_) => "The first message must be `hello`.".into(),
        Ok(Err(Trouble::Misspoke(why))) => why,
        Ok(Err(Trouble::Gone | Trouble::Stalled)) => return,
    };
    link.close(Closing::Protocol, &why).await;
}
