//! What a player can do with no thing in particular.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Button;

use super::once_in_game;
use crate::{bodies::postures::is_standing, language::name, places::exits::known_exits};

#[derive(View, Serialize, Deserialize)]
struct EverydayView {
    buttons: Vec<Button>,
}

const ALWAYS: [&str; 3] = ["look", "search", "score"];

pub fn register(pack: &mut Pack) {
    pack.view(once_in_game(everyday));
    for command in ALWAYS {
        pack.action(command, command);
    }
}

fn everyday(world: &mut World, player: Entity) -> Outcome<Option<EverydayView>> {
    let shut = known_exits(world, player).into_iter().filter(|exit| !exit.open);
    let doors = shut.filter_map(|exit| exit.door).map(|door| {
        let title = msg!(world, "button-open", name = name(world, door));
        Button::new("open").title(title).with("ref", door)
    });
    let stand = (!is_standing(world, player)).then(|| Button::new("stand").with("ref", player));
    let buttons = stand.into_iter().chain(doors).chain(ALWAYS.map(Button::new)).collect();
    Ok(Some(EverydayView { buttons }))
}
