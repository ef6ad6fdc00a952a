use super::*;

#[test]
fn lines_typed_ahead_run_in_order_even_after_a_half_close() {
    check(
        |config| config.limits.commands_per_second = 0,
        async |mut game| {
            let lines: Vec<_> = (0..500).map(|number| format!("say {number}")).collect();
            let mut ann = game.visit().await;
            ann.send(&format!("create Ann sesame12\n{}", lines.join("\n"))).await;
            ann.0.shutdown().await.unwrap();
            let (id, Input::Arrive { session, account, .. }) = game.input().await else { panic!() };
            game.answer(id, session, "Hello.");
            ann.reply().await;
            for line in &lines {
                let id = game.expect_line(line).await;
                game.answer(id, session, line);
                assert_eq!(ann.reply().await.trim_start(), format!("{line}\r\n> "));
            }
            assert_eq!(game.input().await.1, Input::LinkLost { session, account });
            assert_eq!(ann.reply().await, "<closed>");
        },
    );
}

#[test]
fn a_batch_ends_in_one_prompt_and_close_in_none() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            let text = |words: &str| Output::Text { session, text: words.into() };
            game.deliver([
                text("a"),
                Output::Prompt { session, prompt: Some("hp> ".into()) },
                text("b"),
            ]);
            assert_eq!(ann.reply().await, "\r\na\r\nb\r\nhp> ");
            assert!(ann.ask(&"x".repeat(5000)).await.ends_with("4096 bytes.\r\nhp> "));
            ann.send("").await;
            let input = game.expect_line("").await;
            game.deliver([Output::Answer { input, ok: true }]);
            assert_eq!(ann.reply().await, "hp> ");
            game.deliver([text("Bye."), Output::Close { session }]);
            assert_eq!(ann.reply().await, "\r\nBye.\r\n<closed>");
            assert_eq!(game.gateway.take_frames(), b"");
        },
    );
}

#[test]
fn a_new_world_host_gets_exactly_the_unanswered_lines() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, ann_session) = game.enter("create Ann sesame12").await;
            let (mut bob, _) = game.enter("create Bob sesame12").await;
            let (mut cyd, _) = game.enter("create Cyd sesame12").await;
            ann.send("answered").await;
            let answered = game.expect_line("answered").await;
            bob.send("unanswered\nbehind it").await;
            let unanswered = game.expect_line("unanswered").await;
            cyd.send("@restart").await;
            let input = game.expect_line("@restart").await;
            game.deliver([Output::Restart { input }]);

            game.gateway.suspend_world();
            game.answer(answered, ann_session, "Late.");
            game.gateway.resume_world();
            assert_eq!(game.expect_line("unanswered").await, unanswered);
            assert_eq!(game.frames, b"");
            assert_eq!(ann.reply().await, "Late.\r\n> ");
            game.gateway.handle(Event::RestartBegun);
            game.gateway.handle(Event::RestartDone { ok: true, words: "Restarted." });
            assert_eq!(cyd.reply().await, "Restarted.\r\n> ");
        },
    );
}

#[test]
fn a_bang_repeats_the_last_command_and_never_an_answer() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            assert_eq!(ann.ask("!").await, "There is no command to repeat.\r\n> ");
            for (typed, sent, question) in [
                ("look", "look", None),
                ("", "", None),
                ("!", "look", Some("At what? ")),
                ("!", "!", Some("At what? ")),
                ("the well", "the well", None),
                ("!", "look", None),
            ] {
                ann.send(typed).await;
                let input = game.expect_line(sent).await;
                let prompt = Output::Prompt { session, prompt: question.map(Into::into) };
                game.deliver([prompt, Output::Answer { input, ok: true }]);
            }
        },
    );
}

#[test]
fn an_answer_is_not_paged_while_further_lines_wait() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            ann.0.write_all(&[IAC, SB, NAWS, 0, 80, 0, 5, IAC, SE]).await.unwrap();
            ann.send("help\nq").await;
            for (line, end) in
                [("help", "6\r\n> "), ("q", "4\r\n[2 more: Enter goes on, q stops] ")]
            {
                let id = game.expect_line(line).await;
                game.answer(id, session, "1\n2\n3\n4\n5\n6");
                assert!(ann.reply().await.ends_with(end));
            }
        },
    );
}
