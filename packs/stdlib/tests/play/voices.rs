//! Shouts, whispers, history, news, and the words that came after 1.0.

use mudhost_pack_api::Role;
use mudhost_stdlib_types::Speaking;
use serde_json::json;

use crate::yard;

#[test]
fn each_voice_carries_as_far_as_it_should() {
    let (mut game, ann, bob) = yard(
        "[entity.lane]\nRoom = {}\nDescription.name = 'A lane'
        [entity.cell]\nRoom = {}\nDescription.name = 'A cell'\ntags = ['soundproof']
        [entity.moor]\nZone = {}\nDescription.name = 'The moor'
        [entity.bog]\nRoom.zone = 'moor'\nDescription.name = 'A bog'",
    );
    let cat = game.join("Cat");
    for (name, room) in [("Dan", "lane"), ("Eve", "cell"), ("Fay", "bog")] {
        game.join(name);
        game.admin(&format!("@teleport {name} to p:{room}")).unwrap();
    }
    [bob, cat].into_iter().for_each(|it| game.watch(it));
    game.check(
        r#"
        Ann> whisper to bob, Psst
        You whisper to Bob, "Psst"
        Bob| Ann whispers to you, "Psst"
        Cat| Ann whispers something to Bob.
        Ann> sayto bob Hi
        You say to Bob, "Hi"
        Bob| Ann says to you, "Hi"
        Cat| Ann says to Bob, "Hi"
        Cat> ignore ann
        You are ignoring Ann. Type the same again to stop.
        Ann> yell Fire!
        You shout, "Fire!"
        Bob| Ann shouts, "Fire!"
        Dan| Ann shouts, "Fire!"
        Dan> noshout
        You will hear no shouts.
        Ann> holler Fire!
        You holler, "Fire!"
        Bob| Ann hollers, "Fire!"
        Fay| Ann hollers, "Fire!"
        Eve> shout Help!
        You shout, "Help!"
        No sound leaves this place.
        Dan> nogossip
        The gossip channel is off.
        Ann> gossip Well?
        [gossip] Ann: Well?
        Bob| [gossip] Ann: Well?
        Fay| [gossip] Ann: Well?
        "#,
    );
    game.run(ann, "tell bob Hi");
    let heard = game.signals(bob, "channel_text");
    let channels = Vec::from_iter(heard.iter().map(|it| it["channel"].as_str().unwrap()));
    assert_eq!(channels, ["whisper", "say", "shout", "holler", "gossip", "tell"]);
    assert_eq!(
        heard[5],
        json!({ "channel": "tell", "talker": "Ann", "text": "Ann tells you, \"Hi\"" })
    );
    assert_eq!(game.signals(cat, "channel_text").len(), 1, "only what Ann said aloud");
    let room = game.find("p:yard");
    game.world(|world| world.tag(room, "dark"));
    game.run(ann, "say Boo");
    assert_eq!(game.signals(bob, "channel_text")[0]["talker"], "Someone");
    game.world(|world| Ok(world.untag(room, "dark")));

    game.admin("@mute Ann").unwrap();
    for line in [
        "shout a",
        "holler a",
        "whisper bob a",
        "sayto bob a",
        "grats a",
        "title a",
        "afk a",
        "giggle",
    ] {
        assert_eq!(game.run(ann, line), "You are muted.", "{line}");
    }
    assert!(game.events::<Speaking>().iter().any(|it| it.how == "whisper"));
}

#[test]
fn players_say_who_and_where_they_are() {
    let (mut game, ..) = yard("");
    game.check(
        r#"
        Ann> title the Bold (staff)
        A title can be 40 letters long, and has no brackets.
        Ann> title the Bold
        You are known as Ann the Bold.
        Ann> afk Tea
        You are marked as away, until you speak or type `afk` again.
        Bob> who
        2 players:
        Ann the Bold (away)
        Bob
        Bob> tell ann Hi
        You tell Ann, "Hi"
        Ann is away from the keyboard: Tea
        Ann| Bob tells you, "Hi"
        Bob> ignore ann
        You are ignoring Ann. Type the same again to stop.
        Bob> finger an
        Ann
        Ann is away from the keyboard.
        Ann> nod
        You are back.
        You nod.
        Ann> notell
        You will take no tells, but from the staff.
        Bob> tell ann Hi
        Ann takes no tells just now. You can send `mail`.
        Ann> title none
        You are known as Ann.
        "#,
    );
}

#[test]
fn history_is_bounded_private_and_forgets_the_deleted() {
    let (mut game, ann, bob) = yard("");
    let (cat, eve) = (game.join_as("Cat", Role::Builder), game.join_as("Eve", Role::Admin));
    (0..25).for_each(|it| _ = game.run(ann, &format!("tell bob moonlight {it}")));
    game.run(ann, "chat moonlight");
    game.run(cat, "staff Hush");
    let told = game.run(bob, "history");
    assert!(
        told.lines().count() == 21 && told.ends_with("Ann tells you, \"moonlight 24\""),
        "{told}"
    );
    assert_eq!(game.run(bob, "history chat"), "[chat] Ann: moonlight");
    assert!(game.run(bob, "history staff").starts_with("There is no such channel."));
    assert!(!game.run(cat, "@examine Bob").contains("moonlight"));
    assert!(game.run(eve, "@examine Bob").contains("moonlight"));
    game.delete(ann);
    for line in ["@examine Bob", "@examine channel-chat"] {
        assert!(!game.run(eve, line).contains("moonlight"), "{line}");
    }
}

#[test]
fn the_motd_greets_and_news_is_mentioned_until_it_is_read() {
    let (mut game, ann, _) = yard(
        "[entity.motd]\nMotd.text = 'Be kind.'
        [entity.a]\nNews = { date = '2030-01-01', title = 'Open', text = 'Come in.' }
        [entity.b]\nNews = { date = '2030-02-01', title = 'Rats', text = 'Beware.' }",
    );
    let login = |game: &mut mudhost_testkit::Game| {
        game.run(ann, "quit");
        game.join("Ann");
        game.read(ann)
    };
    let told = login(&mut game);
    assert!(told.contains("Be kind.\nA yard") && told.contains("2 items of `news`"), "{told}");
    assert_eq!(game.run(ann, "news"), "Rats (2030-02-01)\nBeware.\nOpen (2030-01-01)\nCome in.");
    assert!(game.run(ann, "news").ends_with("1. Rats (2030-02-01)\n  2. Open (2030-01-01)"));
    assert_eq!(game.run(ann, "news 2"), "Open (2030-01-01)\nCome in.");
    assert_eq!(game.run(ann, "motd"), "Be kind.");
    assert!(!login(&mut game).contains("news"));
}

#[test]
fn a_game_keeps_its_own_words_and_their_abbreviations() {
    let (mut game, ann, bob) = yard(
        "Verbs.words = ['kneel']
        Room.exits.bounce = 'yard'
        [entity.giggle]\nSocial = { name = 'giggle', alone = 'Tee hee.', at = 'Hee.' }
        [entity.snoop]\nSocial = { name = 'snuggle', alone = 'Cosy.', at = 'Cosy.' }
        [entity.grats]\nSocial = { name = 'grats', alone = 'Well done.', at = 'Good.' }
        [entity.gossip]\nChannel = { name = 'gossip', about = 'Ours.' }",
    );
    assert_eq!(game.notices(), [""; 0]);
    game.run(bob, "quit");
    for (line, told) in [
        ("giggle", "Tee hee."),
        ("sn", "Cosy."),
        ("grats", "Well done."),
        ("kneel", "Nothing happens."),
        ("bounce", "A yard"),
        ("ch", "chat (on)"),
        ("gri", "You grin."),
        ("sneeze", "You sneeze."),
    ] {
        assert!(game.run(ann, line).starts_with(told), "{line}");
    }
    let (socials, channels) = (game.run(ann, "socials"), game.run(ann, "channels"));
    assert!(socials.split_whitespace().count() > 100 && socials.lines().all(|it| it.len() < 80));
    assert_eq!((socials.matches("giggle").count(), channels.matches("gossip").count()), (1, 1));
    assert!(channels.contains("Ours."));
}
