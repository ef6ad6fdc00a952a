//! The web port: the client's files, packs' assets, and the WebSocket. The metrics port is the
//! same server with other routes.
//!
//! Handlers must be `Send`, and the gateway is not, so they reach it by [`WebState::on_gateway`].
//! Each feature has a module with a `routes` function, which [`routes`] merges.

mod assets;
mod client;
mod guard;
mod metrics;
mod socket;

use std::{cell::RefCell, net::IpAddr, rc::Rc, sync::Arc};

use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use mudhost_config::{Config, Folder, Limits};
use mudhost_session::AddressLimits;
use tokio::{
    sync::{mpsc, watch},
    task::spawn_local,
};

use crate::{
    gateway::Gateway,
    net::{HANDSHAKE_LIMIT, Port},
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

pub async fn serve(gateway: Rc<Gateway>, port: Port, folder: Folder) {
    serve_routes(gateway, port, folder, routes()).await;
}

pub async fn serve_metrics(gateway: Rc<Gateway>, port: Port, folder: Folder) {
    serve_routes(gateway, port, folder, metrics::routes()).await;
}

async fn serve_routes(
    gateway: Rc<Gateway>,
    port: Port,
    folder: Folder,
    routes: Router<Arc<WebState>>,
) {
    let (configs, port) = (gateway.watch_config(), Rc::new(port));
    let (jobs, mut waiting) = mpsc::unbounded_channel::<Job>();
    let site = WebState { configs, assets: assets::AssetReader::new(folder.packs()), jobs };
    let routes = routes.with_state(Arc::new(site));
    let addresses = Rc::new(RefCell::new(AddressLimits::new(&Limits::default())));
    loop {
        let (stream, peer) = tokio::select! {
            accepted = port.accept(&gateway) => accepted,
            Some(job) = waiting.recv() => {
                job(&gateway);
                continue;
            }
        };
        let config = gateway.config();
        let connections_per_address =
            config.limits.connections_per_address.saturating_mul(REQUESTS_PER_CONNECTION);
        addresses.borrow_mut().set_limits(&Limits { connections_per_address, ..Limits::default() });
        if !config.net.web_proxies.contains(peer) && !addresses.borrow_mut().connect(peer) {
            tracing::debug!("refused {peer}: too many connections to {}", port.address);
            continue;
        }
        let (port, routes, addresses) = (port.clone(), routes.clone(), addresses.clone());
        spawn_local(async move {
            if let Some(stream) = port.open(stream, peer).await {
                let is_encrypted = port.certificate.is_some();
                let is_local = port.address.ip().is_loopback();
                let source = Extension(RequestSource { peer, is_encrypted, is_local });
                let service = Router::new().fallback_service(routes).layer(source);
                let connection = http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(HANDSHAKE_LIMIT)
                    .max_buf_size(MAX_HEAD_BYTES)
                    .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
                let _ = connection.with_upgrades().await;
            }
            addresses.borrow_mut().disconnect(peer);
        });
    }
}
