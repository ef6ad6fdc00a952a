use serde_json::json;

use crate::{places::HOUSE, yard};

#[test]
fn a_client_sees_the_room_and_acts_on_it_but_learns_no_secret() {
    let (mut game, ann, bob) = yard(HOUSE);
    game.watch(ann);
    let [yard, hall, pit] = ["yard", "hall", "pit"].map(|key| {
        let room = game.find(&format!("p:{key}"));
        game.world(|world| world.call(mudhost_stdlib_types::MapNumber { room }))
    });
    assert_eq!(game.view(ann, "room.num"), yard);
    assert_eq!(game.view(ann, "room.exits"), json!({ "north": hall, "gap": pit }));
    assert_eq!(game.view(ann, "room.doors"), json!({ "north": "closed" }));
    assert_eq!(game.view(ann, "vitals"), json!({ "hp": 100, "maxhp": 100 }));
    let key = game.view(ann, "room.things")[0].clone();
    assert_eq!((&key["name"], &key["actions"]), (&json!("a door key"), &json!(["examine", "get"])));
    assert_eq!(game.act(ann, "get", json!({ "ref": key["ref"] })), "You take a door key.");
    assert_eq!(
        game.view(ann, "inventory.items")[0]["actions"],
        json!(["examine", "give", "put", "drop"])
    );

    game.watch(bob);
    game.run(ann, "search");
    assert_eq!(game.view(ann, "room.exits.down"), pit);
    game.act(bob, "go", json!({ "exit": "gap" }));
    assert_eq!(game.view(bob, "room.name"), "Darkness");
    let sent = json!(game.messages(bob)).to_string();
    assert!(
        sent.contains("Ann")
            && !["\"down\":", "door key", "A pit"].iter().any(|it| sent.contains(it)),
        "{sent}"
    );
}
