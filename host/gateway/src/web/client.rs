//! The web client's files, from the binary.

use std::sync::Arc;

use axum::{Router, body::Bytes, http::HeaderMap, response::Redirect, routing::get};
use rust_embed::Embed;

use super::{
    WebState,
    assets::{fingerprint, respond},
};

#[derive(Embed)]
#[folder = "client"]
struct Client;

/// It differs between two binaries if any of the client's files does.
pub fn client_version() -> String {
    let hashes = Client::iter().filter_map(|path| Some(Client::get(&path)?.metadata.sha256_hash()));
    let start = |hash: [u8; 32]| hash[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    format!("{:016x}", hashes.map(start).fold(0, u64::wrapping_add))
}

pub fn routes() -> Router<Arc<WebState>> {
    // Relative, as a proxy may serve the game under a path.
    let folders = Router::new().route("/tools", get(async || Redirect::permanent("tools/")));
    // Editors leave hidden files and backups beside the source.
    let paths = Client::iter()
        .filter(|path| !path.split('/').any(|it| it.starts_with(['.', '#']) || it.ends_with('~')));
    let files = paths.filter_map(|path| Some((Client::get(&path)?, path)));
    files.fold(folders, |router, (file, path)| {
        let media_type = match file.metadata.mimetype() {
            text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
            other => other.into(),
        };
        let (tag, bytes) = (fingerprint(&file.data), Bytes::from_owner(file.data));
        let file = async move |request: HeaderMap| respond(&request, &media_type, tag, bytes);
        router.route(&format!("/{}", path.strip_suffix("index.html").unwrap_or(&path)), get(file))
    })
}
