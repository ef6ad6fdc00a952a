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
            while game.gateway.sessions().players() == 2 {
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

#[test]
fn text_for_others_delays_its_sender_and_drops_no_listener() {
    check(
        |config| config.limits.output_bytes = 1024,
        async |mut game| {
            let (mut ann, ann_session) = game.enter("create Ann sesame12").await;
            let (mut bob, bob_session) = game.enter("create Bob sesame12").await;
            let mut cause = async |game: &mut Game, session, bytes: usize| {
                ann.send("shout").await;
                let input = game.expect_line("shout").await;
                let text = "noise ".repeat(bytes / 6).into();
                game.deliver([Output::Text { session, text }, Output::Answer { input, ok: true }]);
                ann.reply().await
            };
            // Her own output is free, and so is a line of ordinary length.
            assert!(!cause(&mut game, ann_session, 31_000).await.contains("waits"));
            assert_eq!(cause(&mut game, bob_session, 900).await, "> ");
            bob.reply().await;

            let start = Instant::now();
            assert_eq!(cause(&mut game, bob_session, 31_000).await, "> ");
            bob.reply().await;
            // More than the kernel takes for a client that is not reading yet.
            let told = cause(&mut game, bob_session, 7 << 20).await;
            assert!(start.elapsed() >= Duration::from_millis(450));
            assert!(told.contains("your next command waits 60 seconds"), "{told}");

            let (mut ann, _) = game.enter("connect Ann sesame12").await;
            ann.send("shout").await;
            bob.send("look").await;
            let id = game.expect_line("look").await;
            game.answer(id, bob_session, "A room.");
            let mut heard = Vec::new();
            while !heard.ends_with(b"A room.\r\n> \xff\xf9") {
                assert!(bob.0.read_buf(&mut heard).await.unwrap() > 0, "Bob was dropped");
            }
            assert_eq!(game.gateway.sessions().waiting_inputs(), 0);
        },
    );
}
