use std::time::Duration;

use serde_json::json;

use super::{Mill, assert_has};

#[test]
fn a_builder_sends_only_the_zones_creatures_and_only_through_the_zone() {
    let mut mill = Mill::new();
    // The short way to the attic is through the farm.
    for line in
        ["@dig east stair", "@dig east landing", "@dig east attic", "@teleport Bob to p:loft"]
    {
        mill.game.run(mill.bob, line);
    }
    mill.admin("@set p:yard Room.exits.east p:attic\n@spawn p:rat\n@set it Position p:loft");
    mill.admin(
        "@spawn p:wand\n@set it Position Bob\n@set it Pointer { a = 'p:yard', b = 'p:yard' }",
    );
    let mut send = |target: &str, to: &str| {
        mill.enchant(json!([{ "walk_to": { "entity": "$target", "to": to } }]));
        mill.game.run(mill.bob, &format!("use wand on {target}"))
    };
    assert_has(send("ann", "attic"), "is outside the zone");
    assert_has(send("rat", "$self.Pointer.a"), "`p:yard` is neither the zone's nor a visitor");
    send("rat", "attic");
    mill.game.read(mill.eve);
    (0..3).for_each(|_| mill.game.tick_after(Duration::from_secs(1)));
    assert_eq!(mill.count("is=p:rat Position=p:attic"), 1);
    assert_eq!(mill.game.read(mill.eve), "");

    for line in ["@spawn rat", "@set it Route.exits ['down']"] {
        mill.game.run(mill.bob, line);
    }
    assert_eq!(mill.count("is=p:rat Route"), 1);
    (0..3).for_each(|_| mill.game.tick_after(Duration::from_secs(1)));
    assert_eq!((mill.count("is=p:rat Route"), mill.count("is=p:rat Position=p:yard")), (0, 0));
}
