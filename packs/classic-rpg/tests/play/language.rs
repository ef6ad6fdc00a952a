//! A translation changes what is typed, as well as what is read.

use crate::yard;

const REWORDED: &str = "
input-at = auf
input-corpses = Überreste
corpse-of-kind = die Überreste: { $kind }
guard-refusal = Halt!
skill-bash =
    .name = Stoß
    .act = Rums!
";

#[test]
fn the_words_of_code_data_and_defaults_follow_the_catalogue() {
    let (mut game, ann) = yard(
        r#"
        Stocked.with = [{ template = "rat" }]
        [template.rat]
        Npc = {}
        Health = { current = 1, max = 1 }
        Purse.coins = 3
        Guards.exit = "north"
        Description.name = "a rat"
        "#,
    );
    assert_eq!(game.run(ann, "north"), "The rat will not let you pass.");
    game.reword("en", "classic-rpg", REWORDED);
    assert_eq!(game.run(ann, "north"), "Halt!");
    assert!(game.run(ann, "help STOSS").starts_with("Stoß\n"));
    assert!(game.run(ann, "stoss auf rat").contains("Rums!"));
    assert!(game.run(ann, "look").contains("Überreste: rat"));
    assert!(game.run(ann, "loot uberreste").contains("3 coins"));
}
