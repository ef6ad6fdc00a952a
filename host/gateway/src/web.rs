//! The web port: one page that says how to connect.

use std::net::SocketAddr;

use axum::{Router, routing::get};
use tokio::net::TcpListener;

pub async fn serve(listener: TcpListener, game: String, telnet: SocketAddr) {
    let host = match telnet.ip() {
        any if any.is_unspecified() => "<this server>".into(),
        address => address.to_string(),
    };
    let page = format!("{game}\n\nTo play: telnet {host} {}\n", telnet.port());
    let routes = Router::new().route("/", get(move || std::future::ready(page.clone())));
    if let Err(error) = axum::serve(listener, routes).await {
        tracing::error!("the web port has stopped: {error}");
    }
}
