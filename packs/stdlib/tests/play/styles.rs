use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Description, Phrase};

use crate::yard;

#[test]
fn a_name_has_its_colours_until_it_is_reworded() {
    let (mut game, ann, _) = yard(
        "[entity.cup]
        Position = 'yard'
        Item = {}
        Description.name = 'a red {cup}'
        Styled.name = 'a {bright-red}red{} {{cup}'",
    );
    let cup = game.find("p:cup");
    let told = |game: &mut mudhost_testkit::Game| {
        let act = Act::new(ann, "{the item} [fall].").item(cup);
        let text = game.world(|world| world.call(Phrase { act }));
        let styled = text.spans().filter(|it| it.0 != Style::PLAIN);
        (text.to_string(), styled.map(|it| (it.0.color, it.1.to_string())).collect::<Vec<_>>())
    };
    assert_eq!(
        told(&mut game),
        ("The red {cup} falls.".into(), vec![(Some(Color::BrightRed), "red".into())])
    );
    game.world(|world| {
        world.update(cup, |it: &mut Description| it.name = "a red {cup} of tin".into())
    });
    assert_eq!(told(&mut game), ("The red {cup} of tin falls.".into(), vec![]));
}
