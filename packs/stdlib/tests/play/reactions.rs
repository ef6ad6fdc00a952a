use mudhost_pack_api::Role;
use mudhost_stdlib_types::{Heard, SawEnter, SawLeave};

use crate::yard;

const OWL: &str = r#"Room.exits = { north = "loft", down = "pit" }
    Stocked.with = [{ template = "lamp" }, { template = "rat" }]
    [entity.loft]
    Description.name = "A loft"
    Room.exits.south = "yard"
    Stocked.with = [{ template = "owl" }, { template = "rat" }]
    [entity.pit]
    Description.name = "A pit"
    Room.exits.up = "yard"
    Stocked.with = [{ template = "owl" }]
    tags = ["dark"]
    [template.lamp]
    Item = {}
    Description.name = "a lamp"
    tags = ["luminous"]
    [template.rat]
    Npc = {}
    Description.name = "a rat"
    [template.owl]
    Npc = {}
    Description.name = "an owl"
    [tree.enter]
    on = "SawEnter.watcher"
    for = "owl"
    do = [{ say = { speaker = "$self", words = "Hello, {$entity.Description.name}." } }]
    [tree.leave]
    on = "SawLeave.watcher"
    for = "owl"
    do = [{ tell = { to = "$entity", text = "Hoo." } }]
    [tree.hear]
    on = "Heard.listener"
    for = "owl"
    do = [{ say = { speaker = "$self", words = "{$words}?" } }]"#;

#[test]
fn a_creature_notices_only_what_it_could_see_or_hear() {
    let (mut game, ann, _) = yard(OWL);
    game.run(ann, "say Anybody?");
    assert_eq!(game.events::<Heard>(), []);
    assert!(game.run(ann, "n").ends_with("A rat is here.\nThe owl says, \"Hello, Ann.\""));
    assert_eq!(game.events::<SawEnter>().len(), 1);
    assert!(game.run(ann, "s").contains("Hoo."));

    game.forget_events();
    game.run(ann, "d");
    assert_eq!(game.run(ann, "say Who!"), "You say, \"Who!\"\nSomeone says, \"who?\"");
    game.run(ann, "u");
    assert_eq!((game.events::<SawEnter>(), game.events::<SawLeave>()), (vec![], vec![]));
    game.run(ann, "get lamp");
    assert!(game.run(ann, "d").contains("Hello, Ann."));
    game.run(ann, "drop lamp");
    game.run(ann, "get lamp");
    assert!(game.run(ann, "u").contains("Hoo."));
    assert_eq!((game.events::<SawEnter>().len(), game.events::<SawLeave>().len()), (1, 1));

    game.run(ann, "n");
    let cat = game.join_as("Cat", Role::Builder);
    game.forget_events();
    for line in ["@invisible", "n", "say Boo", "s"] {
        game.run(cat, line);
    }
    assert_eq!(game.events::<Heard>(), []);
    assert_eq!((game.events::<SawEnter>(), game.events::<SawLeave>()), (vec![], vec![]));
    game.admin("@select where is=p:rat Position=p:yard").unwrap();
    game.admin("@teleport it to p:loft").unwrap();
    assert!(game.read(ann).ends_with("The owl says, \"Hello, a rat.\""));
}

#[test]
fn creatures_cannot_set_each_other_off_for_ever() {
    let ring = (0..12).map(|at| {
        let next = (at + 1) % 12;
        format!(
            "[entity.cell-{at}]\nDescription.name = 'Cell {at}'\nRoom.exits.east = 'cell-{next}'\n\
             Stocked.with = [{{ template = 'bouncer', count = 2 }}]\n"
        )
    });
    let (mut game, ann, _) = yard(&format!(
        r#"Room.exits.east = "cell-0"
        Stocked.with = [{{ template = "parrot", count = 2 }}]
        [template.parrot]
        Npc = {{}}
        Description.name = "a parrot"
        [tree.repeat]
        on = "Heard.listener"
        for = "parrot"
        do = [
          {{ perform = {{ actor = "$self", line = "say {{$words}}" }} }},
          {{ if = {{ test = "$words == 'hush'", then.perform = {{ actor = "$speaker", line = "say hush" }} }} }},
        ]
        [template.bouncer]
        Npc = {{}}
        Description.name = "a bouncer"
        [tree.bounce]
        on = "SawEnter.watcher"
        for = "bouncer"
        do = [{{ perform = {{ actor = "$entity", line = "east" }} }}]
        {}"#,
        ring.collect::<String>()
    ));
    let repeated = "\nThe parrot says, \"hello\"".repeat(2);
    assert_eq!(game.run(ann, "say hello"), format!("You say, \"hello\"{repeated}"));
    assert_eq!(game.run(ann, "say hush").matches("The parrot says").count(), 4);
    game.run(ann, "east");
    assert!(game.run(ann, "look").starts_with("Cell 3\n"));
    game.run(ann, "east");
    assert!(game.run(ann, "look").starts_with("Cell 7\n"));
}
