//! The web client's files, from the binary.

use std::sync::Arc;

use axum::{Extension, Router, body::Bytes, http::HeaderMap, response::Redirect, routing::get};
use mudhost_language::Catalogue;
use rust_embed::Embed;

use super::{
    WebState,
    assets::{fingerprint, respond},
    page,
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
        if let Some(folder) = path.strip_suffix("index.html") {
            let template: Arc<str> = String::from_utf8_lossy(&file.data).into();
            let fill = if folder.is_empty() { page::for_players } else { page::for_staff };
            // Tagged by what it says, so a reload shows a rewording.
            let page = move |game: Extension<Arc<Catalogue>>, request: HeaderMap| async move {
                let page = Bytes::from(fill(&template, &game));
                respond(&request, "text/html; charset=utf-8", fingerprint(&page), page)
            };
            return router.route(&format!("/{folder}"), get(page));
        }
        let media_type = match file.metadata.mimetype() {
            text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
            other => other.into(),
        };
        let (tag, bytes) = (fingerprint(&file.data), Bytes::from_owner(file.data));
        let file = async move |request: HeaderMap| respond(&request, &media_type, tag, bytes);
        router.route(&format!("/{path}"), get(file))
    })
}
