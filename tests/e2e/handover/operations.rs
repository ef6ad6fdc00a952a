//! What else is under way during a restart: logins, orders, backups, metrics, signals and systemd.

use std::{
    io::{Read, Write, read_to_string},
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixDatagram},
    },
    process,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use rustix::process::Signal;

use super::{game, install_text, restart, start_installed};
use crate::{
    rig::{Browser, PATIENCE, Server, Transport, assert_has, wait_until},
    soak::Curfew,
};

/// Restarts the game again and again while each piece of work is repeated, with a count.
fn restart_during(server: &Server, work: &[&(dyn Fn(u32) + Sync)]) {
    let stop = &AtomicBool::new(false);
    thread::scope(|scope| {
        let _curfew = Curfew(stop);
        for work in work {
            scope.spawn(move || {
                (0..).take_while(|&it| it == 0 || !stop.load(Relaxed)).for_each(work)
            });
        }
        (0..4).for_each(|_| _ = restart(server));
    });
}

fn get(mut transport: Transport, path: &str) -> String {
    write!(transport, "GET {path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n").unwrap();
    read_to_string(transport).unwrap()
}

#[test]
fn logins_orders_requests_and_signals_that_meet_a_restart_each_happen_once() {
    let server = game().with_tls().started();
    let (status, certificate) = (server.status(), server.path("live.crt"));
    let secure_web = || Transport::secure(status["tls_web"].as_str().unwrap(), &certificate);
    server.create("Name0");
    restart_during(
        &server,
        &[
            // Run twice, either of these two would be refused.
            &|count| _ = server.create(&format!("Player{count}")),
            &|count| {
                let renamed = server.ctl(&format!("@rename Name{count} Name{}", count + 1));
                assert_has(&renamed, "is now called");
            },
            &|_| assert_has(&get(secure_web(), "/"), "</html>"),
            &|_| _ = Browser::over(secure_web(), false),
            &|_| {
                server.gateway().signal(Signal::HUP);
                thread::sleep(Duration::from_millis(2));
            },
        ],
    );
}

#[test]
fn a_backup_under_way_is_finished_and_the_figures_and_the_log_go_on() {
    let server = game().set("net.metrics", "127.0.0.1:0").started();
    let metric = |name: &str| {
        let (text, name) = (get(server.dial("metrics"), "/metrics"), format!("mudhost_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&name)?.parse::<f64>().ok()).unwrap()
    };
    let (mut admin, started) = (server.admin("Zed"), metric("start_time_seconds"));
    admin.send("@backup");
    wait_until("the backup to begin", || server.path("state/backups").exists());
    restart(&server);
    assert_has(&admin.next(), "Wrote state/backups/backup-");
    assert_eq!(metric("start_time_seconds"), started);
    assert!(metric("last_backup_time_seconds") > started);
    assert_eq!(["logins_total", "world_host_deaths_total"].map(metric), [1.0, 0.0]);
    assert_has(&admin.ask("@log 100"), "Zed logged in");
    wait_until("health", || get(server.dial("metrics"), "/health").ends_with("ok\n"));
}

#[test]
fn a_long_journal_is_checkpointed_before_the_pause_and_a_short_one_is_not() {
    let server = game().started();
    let mut ann = server.create("Ann");
    restart(&server);
    (1..=40).for_each(|count| ann.check("scrawl", &count.to_string()));
    assert!(!server.path("state/checkpoint").exists());
    restart(&server);
    assert!(server.path("state/checkpoint").exists());
    ann.check("drinks", "40");
}

#[test]
fn a_download_that_has_stalled_does_not_stop_a_restart() {
    let server = game();
    server.write("packs/tavern/assets/menu.txt", "x".repeat(8 << 20));
    let server = server.started();
    let mut stalled = server.dial("web");
    write!(stalled, "GET /assets/tavern/menu.txt HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    let mut status = [0; 12];
    stalled.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    restart(&server);
}

#[test]
fn systemd_hears_of_the_start_a_restart_and_the_stop() {
    let name = format!("mudhost-test-{}", process::id());
    let systemd = UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    systemd.set_read_timeout(Some(PATIENCE)).unwrap();
    let hears = |start: &str| {
        let mut bytes = [0; 100];
        let length = systemd.recv(&mut bytes).unwrap();
        assert!(
            bytes[..length].starts_with(start.as_bytes()),
            "{}",
            bytes[..length].escape_ascii()
        );
    };
    let mut server = game().with_variable("NOTIFY_SOCKET", &format!("@{name}")).started();
    hears("READY=1");
    restart(&server);
    hears("RELOADING=1\nMONOTONIC_USEC=");
    hears("READY=1");
    server.stop();
    hears("STOPPING=1");
}

#[test]
fn a_stop_in_the_middle_of_a_restart_is_an_orderly_one() {
    let mut server = start_installed(game());
    let (mut ann, mut admin) = (server.create("Ann"), server.admin("Zed"));
    // The signal comes when neither binary is there to catch it.
    let script = "#!/bin/bash\n[[ $MUDHOST_HANDOVER = *Trial* ]] || kill -TERM $$\nexec";
    install_text(&server, &format!("{script} '{}' \"$@\"", server.binary.display()));
    admin.send("@restart");
    assert_has(&ann.until_closed(), "The game is shutting down.");
    drop((ann, admin));
    server.stop();
}
