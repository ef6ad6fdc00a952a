use std::{
    io::{self, BufRead, BufReader, Write, read_to_string},
    net::TcpStream,
};

use rustix::process::Signal;
use serde_json::Value;

use super::try_login;
use crate::rig::{PATIENCE, Process, Server, assert_has, fixtures::census, wait_for, wait_until};

fn get(address: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    read_to_string(stream).unwrap()
}

#[test]
fn metrics_and_health_are_on_their_own_port_and_follow_the_game() {
    let server = Server::new().with(&census()).set("net.metrics", "127.0.0.1:0").started();
    let address = wait_for("the address", || {
        Some(server.log().split_once("Metrics: http://")?.1.split_once('/')?.0.to_string())
    });
    let metric = |name: &str| -> Option<f64> {
        let (text, name) = (get(&address, "/metrics"), format!("mudhost_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&name)?.parse().ok())
    };
    for path in ["/metrics", "/health"] {
        assert_has(&get(server.status()["web"].as_str().unwrap(), path), " 404 ");
    }
    let mut ann = server.create("Ann");
    ann.ask("stumble");
    try_login(&server, "connect Ann guess");
    for name in ["players", "logins_total", "failed_logins_total", "lines_total", "faults_total"] {
        wait_until(name, || metric(name) == Some(1.0));
    }
    wait_until("a pack's time", || metric("pack_seconds_total{pack=\"census\"}") > Some(0.0));
    wait_until("health", || get(&address, "/health").ends_with("\r\n\r\nok\n"));

    let world = server.world_host();
    world.signal(Signal::STOP);
    wait_until("ill health", || get(&address, "/health").contains(" 503 "));
    world.signal(Signal::KILL);
    wait_until("health again", || metric("healthy") == Some(1.0));
    assert_eq!(["world_host_deaths_total", "faults_total"].map(metric), [Some(1.0); 2]);
}

#[test]
fn both_processes_log_one_json_object_a_line() {
    let mut server = Server::new().with(&census()).set("log.format", "json").started();
    server.create("Ann").ask("stumble");
    server.ctl("@announce \"Quoted\"");
    server.stop();
    server.wait_for_log("shutting down");
    let log = server.log();
    // The rest is what `run` prints on standard output.
    let is_greeting = |line: &&str| {
        ["mudhost is", "  Play", "  Web", "There is no admin"].iter().any(|it| line.starts_with(it))
    };
    let events: Vec<Value> = (log.lines().filter(|line| !is_greeting(line)))
        .map(|line| serde_json::from_str(line).expect(line))
        .collect();
    for part in ["Ann logged in", "on purpose", "done: @announce \"Quoted\""] {
        let has_part = |it: &&Value| it["message"].as_str().unwrap().contains(part);
        let event = events.iter().find(has_part).expect(part);
        assert!(event["timestamp"].is_string() && event["level"].is_string());
    }
}

#[test]
fn a_log_that_nobody_reads_holds_up_neither_the_gateway_nor_its_exit() {
    let server = Server::new().set("log.level", "debug").set("limits.connections_per_address", "1");
    let (reader, writer) = io::pipe().unwrap();
    let mut command = server.command(&["run"]);
    let mut gateway = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let web = lines.find_map(|it| Some(it.strip_prefix("  Web:  http://")?.replace('/', "")));
    let connect = || TcpStream::connect(web.as_ref().unwrap()).unwrap();
    let _allowed = [(); 6].map(|()| connect());
    // Each refusal is a line, and together they overfill the pipe and the queue.
    let are_refused = (0..5_000).all(|_| {
        let stream = connect();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        read_to_string(stream).is_ok_and(|said| said.is_empty())
    });
    Process(gateway.id()).signal(if are_refused { Signal::TERM } else { Signal::KILL });
    assert!(wait_for("the gateway to end", || gateway.try_wait().unwrap()).success());
}
