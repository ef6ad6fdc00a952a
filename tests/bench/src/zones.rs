//! A pack `land` that is laid out like an imported world, at any size.

use std::fmt::Write;

use crate::game::Game;

/// So many make 12,730 rooms, 3,800 creatures and 4,750 items, about as tbaMUD's world has.
pub const TBAMUD_ZONES: usize = 190;
const ROOMS: usize = 67;
const CREATURES: usize = 20;
const ITEMS: usize = 25;

pub const COMMON: &str = "packs/land/data/common.toml";

pub fn zone_file(zone: usize) -> String {
    format!("packs/land/data/zones/{zone}.toml")
}

pub fn add_zones(game: &Game, count: usize) {
    let manifest = "name = 'land'\nversion = '1.0.0'\ndependencies.starter = '1'";
    game.write("manifests/land.toml", manifest);
    let common = "[template.meadow]\nRoom = {}\ntags = ['outdoors']\n\
        [template.wares]\nItem.weight = 1\n[component.Mood]\nlevel = 1\n";
    game.write(COMMON, common);
    (0..count).for_each(|zone| game.write(&zone_file(zone), zone_text(zone)));
}

/// No other zone names anything in it.
pub fn zone_text(zone: usize) -> String {
    let (mut data, prose) = (String::new(), "Hedges line the road, much as before. ".repeat(7));
    for item in 0..ITEMS {
        let _ = writeln!(
            data,
            "[template.item-{zone}-{item}]\nis_a = ['wares']\nItem.value = {item}\n\
             Description.name = 'a trinket'\nDescription.long = '{prose}'\n"
        );
    }
    for creature in 0..CREATURES {
        let _ = writeln!(
            data,
            "[template.creature-{zone}-{creature}]\ntemplates = ['starter:level-2']\n\
             Description.name = 'a vole'\nDescription.long = '{prose}'\nHealth.max = 30\n\
             Stocked.with = [{{ template = 'item-{zone}-{creature}' }}]\n"
        );
    }
    for room in 0..ROOMS {
        let (east, west) = ((room + 1) % ROOMS, (room + ROOMS - 1) % ROOMS);
        let stock = match room % 3 {
            0 => format!("{{ template = 'creature-{zone}-{}' }}", room % CREATURES),
            1 => format!("{{ template = 'item-{zone}-{}' }}", room % ITEMS),
            _ => String::new(),
        };
        let _ = writeln!(
            data,
            "[entity.room-{zone}-{room}]\ntemplates = ['meadow']\n\
             Description.name = 'Milestone {room} of the road'\nDescription.long = '{prose}'\n\
             Room.exits = {{ east = 'room-{zone}-{east}', west = 'room-{zone}-{west}' }}\n\
             Stocked.with = [{stock}]\n"
        );
    }
    let _ = writeln!(
        data,
        "[tree.taken-{zone}]\non = 'ItemPickedUp.item'\nfor = 'item-{zone}-0'\ndo = ['$actor != $item']"
    );
    data
}
