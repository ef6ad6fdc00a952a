//! Replacing how a room is shown, and reading a player's words as typed.

use mudhost_stdlib_types::{Health, Utterance};

use crate::yard;

#[test]
fn a_tree_replaces_a_room_wherever_it_is_shown_and_does_nothing_else() {
    let (mut game, ann, _) = yard(
        r#"
        Description.long = "It is dry."
        Room.exits.north = "shed"
        [entity.shed]
        Room.exits.south = "yard"
        Description.name = "A shed"
        [tree.flood]
        on = "RoomShown.room"
        for = "yard"
        do = [
          { has_tag = { entity = "$self", tag = "flooded" } },
          { alter = { field = "title", value = "A pond" } },
          { alter = { field = "description", value = "{$description} Or it was." } },
          { damage = { target = "$viewer", amount = 5 } },
          { tell = { to = "$viewer", text = "Splash." } },
        ]
        "#,
    );
    game.watch(ann);
    assert_eq!(game.view(ann, "room.name"), "A yard");
    let yard = game.find("p:yard");
    game.world(|world| world.tag(yard, "flooded"));
    assert_eq!(game.view(ann, "room.name"), "A pond");
    let shown = "A pond\nIt is dry. Or it was.\nExits: north.\nBob is here.";
    assert_eq!(game.run(ann, "look"), shown);
    assert!(game.run(ann, "map").starts_with("A pond\n"));
    game.run(ann, "north");
    game.check("Ann> exits\nSouth: A pond\nAnn> look south\nA pond");
    assert_eq!(game.run(ann, "south"), shown);
    assert_eq!(game.get::<Health>(ann).unwrap().current, 100.0);
}

#[test]
fn trees_get_the_words_as_typed_beside_the_plain_ones() {
    let (mut game, ann, _) = yard(
        r#"
        [entity.man]
        Position = "yard"
        Npc = {}
        Description.name = "an old toad"
        [entity.oracle]
        Position = "yard"
        Npc = {}
        Description = { name = "an old oracle", keywords = ["fate"] }
        [tree.asked]
        on = "TalkedTo.listener"
        for = "oracle"
        do = [{ tell = { to = "$speaker", text = "<{$topic}|{$speaker.Utterance.words}>" } }]
        [tree.heard]
        on = "Heard.listener"
        for = "oracle"
        do = [
          { perform = { actor = "$speaker", line = "ask oracle Eh?" } },
          { tell = { to = "$speaker", text = "<{$words}|{$speaker.Utterance.words}>" } },
        ]
        "#,
    );
    for (typed, told) in [
        ("ask oracle Where is  Ann?", "<where is  ann|Where is  Ann?>"),
        ("talk to the old oracle, Where is the Inn?", "<where is the inn|Where is the Inn?>"),
        ("ask oracle What about Ann?", "<what about ann|What about Ann?>"),
        ("ask oracle about the Moon", "<moon|about the Moon>"),
        ("ask oracle about Ann, and about Bob", "<ann, and about bob|about Ann, and about Bob>"),
        ("ask oracle Old age: {why}?", "<old age: {why|Old age: {why}?>"),
        ("ask oracle A fate of mine", "<a fate of mine|A fate of mine>"),
        ("talk with old oracle", "<|>"),
        ("ask sphinx Why?", "You can't see that here."),
        ("ask old Why?", "The old toad doesn't answer."),
        ("say Hello, Ann!", "You say, \"Hello, Ann!\"\n<eh|Eh?>\n<hello, ann|Hello, Ann!>"),
    ] {
        assert_eq!(game.run(ann, typed), told, "{typed}");
    }
    assert_eq!(game.get::<Utterance>(ann), None);
}
