use mudhost_stdlib_types::CurrentDate;

use super::*;

fn market(refuses: &str, hours: [u32; 2]) -> Old {
    let [opens, closes] = hours;
    let shops = format!(
        "#100~\n100\n-1\n1.5\n0.5\nWEAPON sword & ^(rusty | bent)\n-1\n%s None here.~\n%s You have none.~\n\
         %s Not for me.~\n%s I am broke.~\n%s Too dear for you.~\n%s That makes %d, %s.~\n\
         %s Take %d for it.~\n2\n0\n100\n{refuses}\n100\n-1\n{opens}\n{closes}\n0\n0\n"
    );
    Old { shops, resets: "M 0 100 1 100\nM 0 101 1 102\n".into(), ..Old::default() }
        .room(100, "Forge", "0", 0, &[])
        .room(101, "Kennels", "0", 0, &[])
        .room(102, "Pens", "0", 0, &[])
        .mob(100, "smith", ("b", 0, 8), TOUGH)
        .mob(101, "puppy", ("b", 0, 8), "2 20 10 0d0+20 1d2+0")
        .object(100, "dirk", 5, "0 1 4 11", 100)
        .object(101, "long sword", 5, "0 1 8 3", 600)
        .object(102, "rusty sword", 5, "0 1 8 3", 600)
        .special("ROOM", 101, "pet_shops")
}

#[test]
fn a_keeper_trades_in_its_own_words_and_sells_on() {
    let (mut game, ann) = market("b", [0, 28]).play();
    set_coins(&mut game, ann, 0);
    let [long, _] = ["obj-101", "obj-102"].map(|it| spawn(&mut game, it, ann));
    for (line, answer) in [
        ("buy dirk", "The smith tells you, \"Too dear for you.\""),
        ("buy anvil", "None here."),
        ("sell anvil", "You have none."),
        ("sell rusty", "Not for me."),
        ("sell long", "Take 300 for it."),
        ("buy dirk", "That makes 150, Ann."),
        ("list", "2. a long sword, 900 coins"),
        ("list long", "long sword"),
        ("buy 2 long", "only one"),
    ] {
        says(&mut game, ann, line, answer);
    }
    set_coins(&mut game, ann, 1500);
    says(&mut game, ann, "buy long", "900 coins");
    assert_eq!(place_of(&mut game, long), Some(ann));
    says(&mut game, ann, "buy 2", "None here.");
    set_alignment(&mut game, ann, -350);
    says(&mut game, ann, "list", "your sort");

    teleport(&mut game, ann, 101);
    says(&mut game, ann, "list", "1. a puppy, 600 coins");
    says(&mut game, ann, "buy puppy", "The puppy is yours now.");
    assert_eq!(coins(&mut game, ann), 0);
    teleport(&mut game, ann, 102);
    summon(&mut game, 100, ann);
    says(&mut game, ann, "list", "only trade in my shop");
}

#[test]
fn a_shop_keeps_its_hours_and_turns_a_class_away() {
    let (mut game, ann) = market("g", [9, 17]).play();
    for _ in 0..24 {
        let hour = |game: &mut Game| game.world(|world| world.call(CurrentDate {})).hour;
        let now = hour(&mut game);
        let answer = if (9..=17).contains(&now) { "your sort" } else { "Come back at 9:00." };
        says(&mut game, ann, "list", answer);
        until(&mut game, "an hour passes", |game| hour(game) != now);
    }
}
