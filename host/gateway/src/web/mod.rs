//! The web port: the client's files, packs' assets, and the WebSocket. The metrics port is the
//! same server with other routes.
//!
//! Handlers must be `Send`, and the gateway is not, so they reach it by [`WebState::on_gateway`].
//! Each feature has a module with a `routes` function, which [`routes`] merges.

mod assets;
mod client;
mod guard;
mod metrics;
mod page;
mod socket;

use std::{
    cell::{Cell, RefCell},
    convert::Infallible,
    net::IpAddr,
    pin::pin,
    rc::Rc,
    sync::Arc,
};

use axum::{Router, middleware};
pub use client::client_version;
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use mudhost_config::{Config, Folder, Limits};
use mudhost_session::AddressLimits;
pub use socket::resume;
use tokio::{
    sync::{Notify, mpsc, watch},
    task::spawn_local,
};

use crate::{
    gateway::{Gateway, Waiting},
    net::{Arrival, HANDSHAKE_LIMIT, Port, Stream},
};

/// A browser fetches a page's files over several connections at once.
const REQUESTS_PER_CONNECTION: u32 = 6;
/// A request's line and headers, which cookies of other programs on the same host can swell.
const MAX_HEAD_BYTES: usize = 32 << 10;

type Job = Box<dyn FnOnce(&Rc<Gateway>) + Send>;

/// What every handler can ask for, as axum's `State`.
pub struct WebState {
    configs: watch::Receiver<Arc<Config>>,
    assets: assets::AssetReader,
    jobs: mpsc::UnboundedSender<Job>,
}

impl WebState {
    fn config(&self) -> Arc<Config> {
        self.configs.borrow().clone()
    }

    fn on_gateway(&self, job: impl FnOnce(&Rc<Gateway>) + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }
}

/// The connection that a request came by, as an `Extension`.
#[derive(Clone, Copy)]
struct RequestSource {
    peer: IpAddr,
    is_encrypted: bool,
    /// The port can be reached from this machine alone.
    is_local: bool,
}

fn routes() -> Router<Arc<WebState>> {
    Router::new()
        .merge(client::routes())
        .merge(assets::routes())
        .merge(socket::routes())
        .layer(middleware::map_response(guard::add_policies))
}

pub async fn serve(gateway: Rc<Gateway>, port: Rc<Port>, folder: Folder) {
    serve_routes(gateway, port, folder, routes()).await;
}

pub async fn serve_metrics(gateway: Rc<Gateway>, port: Rc<Port>, folder: Folder) {
    serve_routes(gateway, port, folder, metrics::routes()).await;
}

async fn serve_routes(
    gateway: Rc<Gateway>,
    port: Rc<Port>,
    folder: Folder,
    routes: Router<Arc<WebState>>,
) {
    let configs = gateway.watch_config();
    let (jobs, mut waiting) = mpsc::unbounded_channel::<Job>();
    let site = WebState { configs, assets: assets::AssetReader::new(folder.clone()), jobs };
    let routes = routes.with_state(Arc::new(site));
    let addresses = Rc::new(RefCell::new(AddressLimits::new(&Limits::default())));
    loop {
        let arrival = tokio::select! {
            accepted = port.accept(|| gateway.config()) => accepted,
            Some(job) = waiting.recv() => {
                job(&gateway);
                continue;
            }
        };
        let (config, peer) = (gateway.config(), arrival.peer);
        let connections_per_address =
            config.limits.connections_per_address.saturating_mul(REQUESTS_PER_CONNECTION);
        addresses.borrow_mut().set_limits(&Limits { connections_per_address, ..Limits::default() });
        if !config.net.web_proxies.contains(peer) && !addresses.borrow_mut().connect(peer) {
            tracing::debug!("refused {peer}: too many connections to {}", port.address);
            continue;
        }
        let count = Counted(addresses.clone(), peer);
        let waiting = Waiting::new(gateway.clone(), port.kind, arrival);
        let served = serve_connection(gateway.clone(), port.clone(), routes.clone(), waiting);
        spawn_local(async move {
            let _count = count;
            served.await
        });
    }
}

/// One of an address's connections, until it is dropped.
struct Counted(Rc<RefCell<AddressLimits>>, IpAddr);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.borrow_mut().disconnect(self.1);
    }
}

/// Answers requests until the connection closes or becomes a WebSocket.
async fn serve_connection(
    gateway: Rc<Gateway>,
    port: Rc<Port>,
    routes: Router,
    mut waiting: Waiting,
) -> Option<()> {
    let is_encrypted = port.kind.has_tls();
    if is_encrypted {
        let (arrival, _pass) = waiting.proceed().await;
        waiting = Waiting::new(gateway.clone(), port.kind, port.decrypt(arrival).await?);
    }
    let (Arrival { stream, peer }, _pass) = waiting.proceed_when_heard().await?;
    let source = RequestSource { peer, is_encrypted, is_local: port.address.ip().is_loopback() };
    let (routes, answered, upgrade) =
        (TowerToHyperService::new(routes), Notify::new(), Cell::new(None));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(source);
        // Not by `on_gateway`, which stops with the listener, while a connection may outlive that.
        request.extensions_mut().insert(gateway.catalogue());
        let (response, answered, upgrade) = (routes.call(request), &answered, &upgrade);
        async move {
            let mut response = response.await?;
            upgrade.set(response.extensions_mut().remove::<socket::Upgrade>());
            answered.notify_one();
            Ok::<_, Infallible>(response)
        }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HANDSHAKE_LIMIT)
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
    );
    // A browser asks again on a new connection, unless it was the first request that failed.
    let should_close = async {
        answered.notified().await;
        gateway.gates.handshakes.until_closed().await;
    };
    tokio::select! {
        biased;
        served = &mut connection => served.ok()?,
        () = should_close => {
            connection.as_mut().graceful_shutdown();
            connection.await.ok()?;
        }
    }
    let socket::Upgrade { peer, connection } = upgrade.take()?;
    let parts = connection.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    socket::open(gateway, parts.io.into_inner(), peer, &parts.read_buf);
    Some(())
}
