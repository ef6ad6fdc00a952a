//! What only a whole game shows of the pack `minds`: https, its key in files, and rehearsals.

#[path = "../../packs/minds/tests/minds/endpoint.rs"]
mod endpoint;

use std::{fs, io::Read, sync::Arc};

use endpoint::{Call, Endpoint};
use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::rig::{Server, assert_has};

const KEY: &str = "sk-0pen-5esame";

#[test]
fn a_call_goes_over_https_and_its_key_is_kept_nowhere() {
    let endpoint = Endpoint::new();
    let packs = ["stdlib", "classic-rpg", "marvels", "starter", "minds"];
    let server = packs.into_iter().fold(Server::new(), Server::with_stock);
    ["model", "impostor"].iter().for_each(|name| server.make_certificate(name));
    let trusted = server.path("model.crt");
    let mut server = (server.set("packs.minds.endpoint", &endpoint.url("https")))
        .set("packs.minds.api_key", KEY)
        .set("packs.minds.ca_file", trusted.to_str().unwrap())
        .started();
    let accept_as = |name: &str| {
        let chain =
            vec![CertificateDer::from_pem_file(server.path(&format!("{name}.crt"))).unwrap()];
        let key = PrivateKeyDer::from_pem_file(server.path(&format!("{name}.key"))).unwrap();
        #[allow(deprecated, reason = "it takes the one provider that is built")]
        let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
        StreamOwned::new(
            ServerConnection::new(Arc::new(config.unwrap())).unwrap(),
            endpoint.accept(),
        )
    };

    let mut ann = server.create("Ann");
    assert_has(&ann.ask("ask wat about water"), "If you agree");
    assert_has(&ann.ask("yes"), "Old Wat thinks.");
    let mut call = Call::read(accept_as("model"));
    assert_has(&call.head, KEY);
    assert_eq!(call.body["messages"][1]["content"], "about water");
    call.say("It is wet.");
    ann.until("It is wet.");

    ann.ask("ask wat about water");
    assert!(accept_as("impostor").read(&mut [0]).is_err());
    ann.until("It went grey");
    server.wait_for_log("invalid peer certificate");

    for status in ["401 Unauthorized", "200 OK"] {
        ann.ask("ask wat about water");
        Call::read(accept_as("model")).respond(status, &endpoint::completion(KEY, "stop"));
        ann.until("It went grey");
    }
    let mut shown = ["@config", "@minds", "@packs minds"].map(|line| server.ctl(line)).concat();
    server.stop();

    server.run(&["replay", "--verify"]).succeeds();
    server.run(&["rehearse", server.path("packs/libminds.so").to_str().unwrap()]).succeeds();
    shown += &server.run(&["replay", "--player", "Ann", "--private"]).succeeds();
    assert_has(&shown, "It is wet.");
    assert!(endpoint.is_uncalled());
    assert!(!(shown + &server.log()).contains(KEY));
    let files = walkdir::WalkDir::new(server.path("state")).into_iter().flatten();
    for file in
        files.filter(|it| it.file_type().is_file() && it.path().extension() != Some("so".as_ref()))
    {
        let bytes = fs::read(file.path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY), "{:?}", file.path());
    }
}
