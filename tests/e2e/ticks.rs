//! The pace of the world. A busy machine makes ticks late and never early, so these tests look
//! only at the short ones.

use std::{thread::sleep, time::Duration};

use rustix::process::Signal;

use crate::rig::{Server, fixtures::tavern, wait_for, wait_until};

/// The length of each tick since `listen`, in milliseconds.
fn ticks(server: &Server) -> Vec<u64> {
    let micros: Vec<u64> = serde_json::from_str(&server.ctl("ticks")).unwrap();
    micros.into_iter().map(|it| it / 1000).collect()
}

/// Three ticks in a row within a tenth of this period come from no other rate in these tests.
#[track_caller]
fn assert_period(server: &mut Server, millis: u64) {
    server.start();
    server.ctl("listen");
    wait_until(&format!("ticks of {millis} ms"), || {
        ticks(server).windows(3).any(|run| run.iter().all(|it| it.abs_diff(millis) <= millis / 10))
    });
    server.stop();
}

#[test]
fn the_rate_comes_from_the_file_then_dotenv_then_the_environment() {
    let mut server = Server::new().with(&tavern(""));
    assert_period(&mut server, 250);
    let config = std::fs::read_to_string(server.path("mudhost.toml")).unwrap();
    server.write("mudhost.toml", config + "[game]\ntick_rate = 8\n");
    assert_period(&mut server, 125);
    server.write(".env", "MUDHOST_GAME__TICK_RATE=12.5\n");
    assert_period(&mut server, 80);
    assert_period(&mut server.set("game.tick_rate", "20"), 50);
}

#[test]
fn a_stall_is_one_long_tick_and_no_burst() {
    let server = Server::new().with(&tavern("")).set("game.tick_rate", "20").started();
    server.ctl("listen");
    let world_host = server.world_host();
    world_host.signal(Signal::STOP);
    sleep(Duration::from_millis(1500));
    world_host.signal(Signal::CONT);
    let after = wait_for("ticks after the stall", || {
        let after: Vec<_> = ticks(&server).into_iter().skip_while(|&it| it < 1000).collect();
        (after.len() > 10).then_some(after)
    });
    // Catching up would run thirty at once.
    assert!(after[1..=10].iter().sum::<u64>() >= 400, "{after:?}");
    assert_eq!(server.world_host(), world_host);
}
