use mudhost_testkit::json;

use crate::{until, yard};

#[test]
fn a_client_has_experience_and_during_a_fight_the_foes_health() {
    let rat = "Stocked.with = [{ template = 'rat' }]
        [template.rat]
        Npc = {}
        Health = { current = 60, max = 60, regeneration = 0 }
        Combat = { min = 0, max = 0 }
        Description.name = 'a rat'";
    let (mut game, ann) = yard(rat);
    game.watch(ann);
    let cost = game.view(ann, "rpg_vitals.maxxp");
    assert_eq!(game.view(ann, "rpg_vitals"), json!({ "xp": 0, "maxxp": cost }));
    assert_eq!(game.view(ann, "basic_status.name"), "Ann");
    game.run(ann, "kill rat");
    let told = until(&mut game, ann, "%.");
    let [foe, pct] = ["foe", "enemypct"].map(|it| game.view(ann, &format!("rpg_vitals.{it}")));
    assert!(foe == pct && told.contains(&format!(": {foe}%.")), "{foe} {told}");
    assert_eq!(game.view(ann, "rpg_status"), json!({ "level": 1, "enemy": "The rat" }));
    until(&mut game, ann, "experience");
    let vitals = game.view(ann, "rpg_vitals");
    assert!(vitals["xp"].as_u64() > Some(0) && vitals.get("enemypct").is_none(), "{vitals}");
    assert_eq!(game.view(ann, "rpg_status.enemy"), "");
}
