use std::time::Instant;

use super::*;

#[test]
fn an_address_gets_its_place_back_when_it_leaves() {
    check(
        |config| config.limits.connections_per_address = 1,
        async |game| {
            let mut first = game.visit().await;
            let refusal = game.dial().await.reply().await;
            assert!(refusal.starts_with("Too many connections") && refusal.ends_with("<closed>"));
            first.ask("quit").await;
            assert!(game.dial().await.reply().await.ends_with("Name: "));
        },
    );
}

#[test]
fn reconnecting_buys_no_more_guesses() {
    check(
        |config| config.limits.logins_per_minute = 2,
        async |game| {
            for expected in ["Wrong name", "Wrong name", "Too many logins"] {
                let reply = game.visit().await.ask("connect Ann guess").await;
                assert!(reply.starts_with(expected) && reply.ends_with("Name: "), "{reply}");
            }
        },
    );
}

#[test]
fn lines_past_the_rate_wait_their_turn() {
    check(
        |config| config.limits.commands_per_second = 100,
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            let start = Instant::now();
            let lines: Vec<_> = (0..130).map(|number| number.to_string()).collect();
            ann.send(&lines.join("\n")).await;
            for line in &lines {
                let id = game.expect_line(line).await;
                game.answer(id, session, "Done.");
            }
            assert!(start.elapsed() >= Duration::from_millis(300));
        },
    );
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_slows_nobody() {
    check(
        |config| config.limits.commands_per_second = 0,
        async |mut game| {
            let (_deaf, deaf_session) = game.enter("create Ann sesame12").await;
            let (mut bob, bob_session) = game.enter("create Bob sesame12").await;
            while game.gateway.switchboard.borrow().players() == 2 {
                game.deliver([
                    Output::Text { session: deaf_session, text: "noise ".repeat(20_000).into() },
                    Output::Text { session: bob_session, text: "Tick.".into() },
                ]);
                assert_eq!(bob.reply().await, "\r\nTick.\r\n> ");
            }
            let lost = game.input().await.1;
            assert!(matches!(lost, Input::LinkLost { session, .. } if session == deaf_session));
        },
    );
}
