//! What can be clicked in the stock game's text.

use mudhost_classic_rpg_types::Dialogue;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Details, HelpTopic, Position, Room, Teleport};
use mudhost_testkit::Game;
use mudhost_text::Link;

/// What a line would tell a reader, refusals included.
fn texts(game: &mut Game, typist: Entity, line: &str, reader: Entity) -> Vec<Text> {
    game.world(|world| {
        world.preview(100_000, |world| {
            let refusal = match world.attempt(|world| world.perform(typist, line)) {
                Err(Stop::Refusal(text)) => Some(text),
                other => other.map(|()| None)?,
            };
            Ok(world.told(reader).into_iter().chain(refusal).collect())
        })
    })
}

fn links(texts: &[Text]) -> Vec<(String, String)> {
    let runs = texts.iter().flat_map(Text::runs);
    runs.filter_map(|run| match run.link? {
        Link::Send(line) | Link::Draft(line) => Some((run.words.into(), line)),
    })
    .collect()
}

#[test]
fn exits_things_and_commands_are_links_and_a_players_words_are_not() {
    let (mut game, ann) =
        crate::yard("[entity.cat]\nPosition = 'yard'\nDescription.name = 'a cat'");
    let (bob, cat) = (game.join("Bob"), game.find("p:cat"));
    let seen = links(&texts(&mut game, ann, "look", ann));
    assert_eq!(seen[0], ("north".into(), "go north".into()));
    assert_eq!(seen[1], ("A cat is here.".into(), format!("examine {cat}")));
    assert!(game.run(ann, &seen[1].1).contains("cat"));

    game.run(ann, "describe Type `quit`.");
    for line in ["say `quit`", "emote `quit`", "tell bob `quit`", "chat `quit`", "shout `quit`"] {
        let heard = texts(&mut game, ann, line, bob);
        assert!(heard[0].to_string().contains("`quit`") && links(&heard).is_empty(), "{heard:?}");
    }
    let seen = texts(&mut game, bob, "look ann", bob);
    assert!(links(&seen).iter().all(|it| it.1 != "quit") && seen[0].to_string().contains("`quit`"));
}

#[test]
fn every_backtick_of_the_stock_game_is_an_authors() {
    let mut game = Game::new(&["starter", "gods", "pvp-arena", "bank", "auction", "climate"]);
    let ann = game.join("Ann");
    let table = game.run(ann, "help commands");
    let commands = table.lines().filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    let mut lines: Vec<_> = (commands.filter(|it| *it != "password"))
        .flat_map(|it| [it.to_string(), format!("{it} xyzzy"), format!("help {it}")])
        .collect();
    let topics = game.world(|world| Ok(world.query::<&HelpTopic>().iter()));
    lines.extend(topics.map(|it| format!("help {}", it.1.names[0])));
    let mut told: Vec<_> = lines.iter().flat_map(|it| texts(&mut game, ann, it, ann)).collect();

    for room in game.world(|world| Ok(world.query::<()>().with::<Room>().entities())) {
        let lines = game.world(|world| {
            world.tag(ann, "invulnerable")?;
            world.call(Teleport { entity: ann, to: room })?;
            let mut lines = vec!["look".to_string()];
            for it in world.sources::<Position>(room).into_iter().chain([room]) {
                lines.extend([format!("examine {it}"), format!("talk {it}")]);
                let details = world.get::<Details>(it).into_iter().flat_map(|it| it.of.into_keys());
                lines.extend(details.map(|words| format!("look {words}")));
                let topics = world.get::<Dialogue>(it).into_iter().flat_map(|it| it.topics);
                lines.extend(topics.map(|(topic, _)| format!("ask {it} about {topic}")));
            }
            Ok(lines)
        });
        told.extend(lines.iter().flat_map(|it| texts(&mut game, ann, it, ann)));
    }
    assert!(links(&told).len() > 500);
    told.retain(|text| text.runs().iter().any(|it| !it.is_quoted && it.words.contains('`')));
    assert!(told.is_empty(), "{:#?}", Vec::from_iter(told.iter().map(Text::to_string)));
}
