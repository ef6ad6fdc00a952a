//! `/assets/PACK/PATH`, and how any file is answered: revalidation and ranges.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hasher},
    num::NonZero,
    sync::{Arc, Weak},
};

use axum::{
    Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header::*},
    response::{IntoResponse, Response},
    routing::get,
};
use headers::{ETag, HeaderMapExt, IfNoneMatch, IfRange};
use http_range_header::parse_range_header_with_max_ranges;
use mudhost_config::{Folder, state};
use tokio::{sync::Mutex, task::spawn_blocking};

use super::WebState;

pub fn routes() -> Router<Arc<WebState>> {
    Router::new().route("/assets/{pack}/{*path}", get(asset))
}

/// Reads one file at a time, afresh for each request. Responses with the same content share it, so
/// any number of slow readers cost one copy.
pub struct AssetReader {
    folder: Folder,
    in_flight: Arc<Mutex<HashMap<u64, Weak<Vec<u8>>>>>,
}

struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AssetReader {
    pub fn new(folder: Folder) -> Self {
        Self { folder, in_flight: Arc::default() }
    }

    async fn fetch(&self, pack: String, path: String) -> Option<(&'static str, u64, Bytes)> {
        let (folder, mut in_flight) =
            (self.folder.clone(), self.in_flight.clone().lock_owned().await);
        let read = move || {
            // Players hear of a release a moment before its files are written.
            let _whole_release = state::share_files(&folder);
            let asset = mudhost_assets::read(&folder.packs(), &pack, &path).ok()?;
            let tag = fingerprint(&asset.bytes);
            in_flight.retain(|_, bytes| bytes.strong_count() > 0);
            let known = in_flight.get(&tag).and_then(Weak::upgrade);
            let bytes = known.filter(|it| **it == asset.bytes).unwrap_or(Arc::new(asset.bytes));
            in_flight.insert(tag, Arc::downgrade(&bytes));
            Some((asset.media_type, tag, Bytes::from_owner(Shared(bytes))))
        };
        spawn_blocking(read).await.ok()?
    }
}

async fn asset(
    State(site): State<Arc<WebState>>,
    Path((pack, path)): Path<(String, String)>,
    request: HeaderMap,
) -> Response {
    match site.assets.fetch(pack, path).await {
        Some((media_type, tag, bytes)) => respond(&request, media_type, tag, bytes),
        None => (StatusCode::NOT_FOUND, "There is no such asset.\n").into_response(),
    }
}

pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// A browser must ask again each time, so a changed file shows at once.
pub fn respond(request: &HeaderMap, media_type: &str, tag: u64, bytes: Bytes) -> Response {
    let tag = format!("\"{tag:016x}\"");
    let etag: ETag = tag.parse().expect("hex digits in quotes are a tag");
    let headers = [
        (CONTENT_TYPE, media_type),
        (CACHE_CONTROL, "no-cache"),
        (ACCEPT_RANGES, "bytes"),
        (ETAG, &tag),
    ];
    if request.typed_get::<IfNoneMatch>().is_some_and(|it| !it.precondition_passes(&etag)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let has_changed =
        request.typed_get::<IfRange>().is_some_and(|it| it.is_modified(Some(&etag), None));
    match range(request, bytes.len()).filter(|_| !has_changed) {
        Some((first, last)) => {
            let place = [(CONTENT_RANGE, format!("bytes {first}-{last}/{}", bytes.len()))];
            (StatusCode::PARTIAL_CONTENT, headers, place, bytes.slice(first..=last)).into_response()
        }
        None => (headers, bytes).into_response(),
    }
}

/// The first and last byte that are asked for. Safari plays no sound without ranges. Any request but
/// for one range within the file gets the whole file.
fn range(request: &HeaderMap, length: usize) -> Option<(usize, usize)> {
    let header = request.get(RANGE)?.to_str().ok()?;
    let asked = parse_range_header_with_max_ranges(header, NonZero::<usize>::MIN).ok()?;
    let (first, last) = asked.validate(length as u64).ok()?.pop()?.into_inner();
    Some((first as usize, last as usize))
}
