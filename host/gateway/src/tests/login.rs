use mudhost_wire::Role;

use super::*;

#[test]
fn the_dialogue_makes_a_player_and_lets_her_back_in() {
    let configure = |config: &mut Config| {
        (config.game.banner, config.game.motd) = ("The Keep\n".into(), "News.".into());
    };
    check(configure, async |mut game| {
        let mut ann = game.dial().await;
        let greeting = ann.reply().await;
        assert!(greeting.starts_with("The Keep\r\nType") && greeting.ends_with("\r\nName: "));
        for (line, reply) in [
            ("Ann", "Nobody here is called that.\r\nCreate this character? (yes/no) "),
            ("y", "<hide>Choose a password: "),
            ("abc", "\r\nA password needs at least 8 characters.\r\nChoose a password: "),
            ("two words", "\r\nRepeat the password: "),
            ("two birds", "\r\nThe passwords differ.\r\nChoose a password: "),
            ("two words", "\r\nRepeat the password: "),
        ] {
            assert_eq!(ann.ask(line).await, reply);
        }
        ann.send("two words").await;
        let (id, Input::Arrive { session, account, role, .. }) = game.input().await else {
            panic!()
        };
        assert_eq!(role, Role::Player);
        game.answer(id, session, "A room.");
        assert_eq!(ann.reply().await, "<show>\r\nNews.\r\nA room.\r\n> ");

        let mut again = game.visit().await;
        assert_eq!(again.ask("ANN").await, "<hide>Password: ");
        assert_eq!(again.ask("wrong").await, "\r\nWrong name or password.\r\n<show>Name: ");
        again.send("Connect aNN two words").await;
        let (_, Input::Arrive { account: same, name, .. }) = game.input().await else { panic!() };
        assert_eq!((same, name.as_str()), (account, "Ann"));
    });
}

#[test]
fn every_mistake_ends_at_a_prompt_and_repeats_no_password() {
    check(
        |_| {},
        async |mut game| {
            let _ann = game.enter("create Ann sesame12").await;
            let mut client = game.visit().await;
            for (line, start) in [
                ("", "Type your name"),
                ("create Bob", "Type your name"),
                ("conect Ann sesame12", "Type your name"),
                ("create aNN sesame12", "The name aNN is taken."),
                ("create 4nn sesame12", "A name has 2 to 24"),
                ("create all sesame12", "That name is reserved."),
                ("create Admin sesame12", "That name is reserved for the staff."),
                ("Admin", "That name is reserved for the staff."),
                ("create Bob sesame1", "A password needs"),
                ("connect Bob sesame12", "Wrong name or password."),
                (&"sesame12".repeat(1000), "That line is too long"),
            ] {
                let reply = client.ask(line).await;
                assert!(reply.starts_with(start) && reply.ends_with("\r\nName: "), "{reply}");
                assert!(!reply.contains("sesame12"), "{reply}");
            }
            assert_eq!(client.ask("quit").await, "Goodbye.\r\n<closed>");
        },
    );
}

#[test]
fn a_second_login_takes_over() {
    check(
        |_| {},
        async |mut game| {
            let (mut old, _) = game.enter("create Ann sesame12").await;
            let (mut new, _) = game.enter("connect ann sesame12").await;
            let told = "\r\nYou have logged in from somewhere else. Goodbye.\r\n<closed>";
            assert_eq!(old.reply().await, told);
            // The world hears of no lost link in between.
            new.send("look").await;
            game.expect_line("look").await;
            assert_eq!(game.gateway.sessions().players(), 1);
        },
    );
}
