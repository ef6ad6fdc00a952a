use mudhost_wire::{Catalogue, PreferencesCommand, Update};

use super::*;

impl Game {
    /// Types a line that the world hands back.
    async fn hand_back(&mut self, client: &mut Client, line: &str) {
        client.send(line).await;
        let input = self.expect_line(line).await;
        let (command, args) = match line.strip_prefix("settings") {
            Some(args) => (PreferencesCommand::Settings, args),
            None => (PreferencesCommand::Password, ""),
        };
        self.deliver([Output::Preferences { input, command, args: args.trim().into() }]);
    }

    async fn account_command(&mut self, client: &mut Client, line: &str) -> String {
        self.hand_back(client, line).await;
        client.reply().await
    }

    async fn expect_watch_of_vitals(&mut self) {
        let ToWorld::Watch(watch) = self.message().await else { panic!("no watch") };
        assert_eq!(watch.wanted.names, ["vitals"]);
        let views = vec![("vitals".into(), r#"{"hp":7}"#.into())];
        let update = Update::Snapshot { catalogue: Catalogue::default(), views };
        self.deliver([Output::Update { session: watch.session, update }]);
    }
}

#[test]
fn settings_apply_at_once_and_stay_with_the_account() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            for (line, start) in [
                ("settings", "color: 16 (auto)\r\nwidth: 80 (auto)\r\npaging: off (auto)\r\n"),
                ("settings p 9", "Name one of the settings: color, width,"),
                ("settings width 5", "Nothing was changed: width takes auto, or 20 to 1000"),
                ("settings charset", "charset: utf-8 (auto)\r\nIt takes auto, utf-8 or ascii."),
                ("settings Colour OFF", "color: off\r\n> "),
                ("settings char ascii", "charset: ascii\r\n> "),
                ("settings screen-reader on", "screenreader: on\r\n> "),
                ("settings w 20", "width: 20\r\n> "),
            ] {
                let reply = game.account_command(&mut ann, line).await;
                assert!(reply.starts_with(start), "{line}: {reply}");
            }
            let text = mudhost_text::Text::new().styled(mudhost_text::Color::Red, "The café is ");
            let text = text.drawing("[##-]", "two thirds full.");
            let shown = "\r\nThe cafe is two\r\nthirds full.\r\n> ";
            game.deliver([Output::Text { session, text: text.clone() }]);
            assert_eq!(ann.reply().await, shown);
            ann.send("look").await;
            game.expect_line("look").await;

            let (mut ann, session) = game.enter("connect Ann sesame12").await;
            game.deliver([Output::Text { session, text }]);
            assert_eq!(ann.reply().await, shown);
        },
    );
}

#[test]
fn a_prompt_waits_for_the_views_that_it_shows() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, _) = game.enter("create Ann sesame12").await;
            game.hand_back(&mut ann, "settings prompt {vitals.hp}hp>").await;
            game.expect_watch_of_vitals().await;
            assert_eq!(ann.reply().await, "prompt: \"{vitals.hp}hp> \"\r\n7hp> ");

            let mut ann = game.visit().await;
            ann.send("connect Ann sesame12").await;
            let (id, Input::Arrive { session, .. }) = game.input().await else { panic!() };
            game.answer(id, session, "Hello.");
            // The world host dies before it has seen the watch.
            game.message().await;
            game.gateway.suspend_world();
            game.gateway.resume_world();
            game.expect_watch_of_vitals().await;
            assert_eq!(ann.reply().await, "Hello.\r\n7hp> ");

            game.hand_back(&mut ann, "settings prompt {never.sent}").await;
            assert!(ann.reply().await.ends_with("\r\n? "));
        },
    );
}

#[test]
fn a_password_is_changed_in_hiding_and_unheard_by_the_world() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            let asked = "An empty line cancels.\r\n<hide>Current password: ";
            for (answer, why) in [("", ""), ("guess", "That is not your password. ")] {
                assert_eq!(game.account_command(&mut ann, "password").await, asked);
                let refusal = format!("<show>\r\n{why}Your password is unchanged.\r\n> ");
                assert_eq!(ann.ask(answer).await, refusal);
            }
            assert_eq!(game.account_command(&mut ann, "password").await, asked);
            game.deliver([Output::Text { session, text: "Bob waves.".into() }]);
            assert_eq!(ann.reply().await, "\r\nBob waves.\r\nCurrent password: ");
            for (line, reply) in [
                ("sesame12", "\r\nNew password: "),
                ("!", "\r\nA password needs at least 8 characters.\r\nNew password: "),
                ("improved", "\r\nRepeat the password: "),
                ("improved", "<show>\r\nYour password is changed.\r\n> "),
                ("!", "There is no command to repeat.\r\n> "),
            ] {
                assert_eq!(ann.ask(line).await, reply);
            }
            assert!(game.visit().await.ask("connect Ann sesame12").await.starts_with("Wrong"));
            game.enter("connect Ann improved").await;
        },
    );
}
