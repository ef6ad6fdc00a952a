//! What keeps other sites out: the origin check and the response headers. Also who a client is.

use std::net::{IpAddr, SocketAddr};

use axum::{
    http::{HeaderMap, HeaderValue, header::*, uri::Authority},
    response::Response,
};
use mudhost_config::Net;

use super::RequestSource;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    media-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

pub async fn add_policies(mut response: Response) -> Response {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Whether a request is from one of the game's own pages, or from no page at all.
pub(super) fn is_own_origin(headers: &HeaderMap, source: RequestSource, net: &Net) -> bool {
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let origin = origin.to_str().unwrap_or_default();
    if net.web_origins.iter().any(|it| it.trim_end_matches('/').eq_ignore_ascii_case(origin)) {
        return true;
    }
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let (Some(host), Some((scheme, site))) = (host, origin.split_once("://")) else { return false };
    // Any site can point a name of its own at 127.0.0.1, to reach a game that is not public.
    let name = host.host().trim_matches(['[', ']']);
    let is_unowned =
        name == "localhost" || name.ends_with(".localhost") || name.parse::<IpAddr>().is_ok();
    let is_public = !source.is_local || net.web_proxies.contains(source.peer);
    let is_rebound = !(is_unowned || is_public || source.is_encrypted);
    let is_as_safe = scheme == "https" || (scheme == "http" && !source.is_encrypted);
    host == site && is_as_safe && !is_rebound
}

/// The nearest address in `X-Forwarded-For` that is not a known proxy's. Those before it are
/// whatever the client chose to send.
pub(super) fn client_address(headers: &HeaderMap, source: RequestSource, net: &Net) -> IpAddr {
    let lists = headers.get_all("x-forwarded-for").iter();
    let mut hops = lists.flat_map(|list| list.to_str().unwrap_or_default().split(',')).rev();
    let parse = |hop: &str| hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()));
    let mut address = source.peer;
    while net.web_proxies.contains(address)
        && let Some(next) = hops.next().and_then(|hop| parse(hop.trim()))
    {
        address = next;
    }
    address
}

#[cfg(test)]
mod tests {
    use mudhost_config::Networks;

    use super::*;

    fn source(peer: &str, is_local: bool, is_encrypted: bool) -> RequestSource {
        RequestSource { peer: peer.parse().unwrap(), is_local, is_encrypted }
    }

    fn net() -> Net {
        let (web_origins, web_proxies) =
            (vec!["https://Listed.example/".into()], Networks(vec!["10.0.0.0/8".into()]));
        Net { web_origins, web_proxies, ..Net::default() }
    }

    #[test]
    fn only_the_games_own_pages_pass() {
        let (local, public) = (source("::1", true, false), source("192.0.2.1", false, false));
        let (secure, proxy) = (source("192.0.2.1", false, true), source("10.0.0.1", true, false));
        for (source, host, origin, passes) in [
            (local, "localhost:8080", "http://localhost:8080", true),
            (local, "[::1]:8080", "http://[::1]:8080", true),
            (local, "localhost:8080", "http://localhost:8081", false),
            (local, "localhost:8080", "null", false),
            (local, "localhost:8080", "https://listed.example", true),
            (local, "other.example:8080", "http://other.example:8080", false),
            (proxy, "mud.example", "https://mud.example", true),
            (public, "mud.example", "http://mud.example", true),
            (public, "mud.example", "http://mud.example.other.example", false),
            (secure, "mud.example", "https://mud.example", true),
            (secure, "mud.example", "http://mud.example", false),
        ] {
            let pairs = [(HOST, host.parse().unwrap()), (ORIGIN, origin.parse().unwrap())];
            let headers = HeaderMap::from_iter(pairs);
            assert_eq!(is_own_origin(&headers, source, &net()), passes, "{origin} at {host}");
        }
    }

    #[test]
    fn only_a_known_proxy_is_believed() {
        for (peer, forwarded, client) in [
            ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
            ("10.0.0.1", "192.0.2.9, 192.0.2.2:77, 10.0.0.2", "192.0.2.2"),
            ("10.0.0.1", "192.0.2.9, unknown", "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            let found = client_address(&headers, source(peer, false, false), &net());
            assert_eq!(found.to_string(), client);
        }
    }
}
