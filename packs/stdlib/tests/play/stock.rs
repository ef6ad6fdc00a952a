//! The limits of stock.

use std::time::Duration;

use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::{Position, Worn};
use mudhost_testkit::Game;

use crate::{pack, yard};

fn count(game: &mut Game, template: &str) -> usize {
    let template = game.find(template);
    game.world(|world| Ok(world.query::<()>().is_a(template).entities().len()))
}

fn nested(name: &str, depth: usize) -> String {
    let level = |at| {
        let inside = format!("Stocked.with = [{{ template = '{name}-{}' }}]\n", at + 1);
        format!("[template.{name}-{at}]\nItem = {{}}\n{}", if at < depth { &inside } else { "" })
    };
    (1..=depth).map(level).collect()
}

#[test]
fn stock_that_passes_a_limit_is_left_out_and_warned_of() {
    let (mut game, ..) = yard("");
    let room = |name: &str, template: &str, count: u32| {
        format!(
            "[entity.{name}]\nRoom = {{}}\n\
             Stocked.with = [{{ template = '{template}', count = {count} }}, {{ template = 'stone' }}]\n"
        )
    };
    let data = [
        "[template.stone]\nItem = {}\n\
         [template.box]\nStocked.with = [{ template = 'crate' }]\n\
         [template.crate]\nStocked.with = [{ template = 'box', count = 2 }]\n\
         [template.sack]\nStocked.with = [{ template = 'stone', count = 10000 }]\n",
        &room("yard", "box", 1),
        &room("barn", "sack", 2),
        &room("well", "deep-1", 1),
        &room("pond", "fits-1", 1),
        &nested("deep", 11),
        &nested("fits", 10),
    ];
    game.swap(&pack(&data.concat())).unwrap();
    let notices = game.notices().join("\n");
    for warning in [
        "a.toml:4: `p:crate` is left out of the stock: `p:crate` is stocked with itself",
        "a.toml:11: `p:box` is left out of the stock: `p:box` is stocked with itself",
        "a.toml:14: `p:sack` is left out of the stock: one `Stocked` makes 20000 things at most",
        "a.toml:17: `p:deep-1` is left out of the stock: stock goes only 10 deep",
    ] {
        assert!(notices.contains(warning), "{warning} is not in {notices}");
    }
    assert!(!notices.contains("fits"), "{notices}");
    let counts =
        ["p:stone", "p:box", "p:sack", "p:deep-1", "p:fits-10"].map(|it| count(&mut game, it));
    assert_eq!(counts, [4, 0, 0, 0, 1]);

    let cat = game.join_as("Cat", Role::Builder);
    game.admin("@grant Cat zone p").unwrap();
    for line in ["@spawn box 10", "@set stone Stocked.with [{ template = 'stone' }]"] {
        assert!(game.run(cat, line).contains("is stocked with itself, without end."), "{line}");
    }
    assert_eq!(["p:box", "p:crate", "p:stone"].map(|it| count(&mut game, it)), [10, 0, 4]);
}

/// At this size, work for each pair of things would take minutes.
#[test]
fn a_crowd_is_stocked_and_restocked_with_one_line_of_news() {
    let (mut game, ann, _) = yard("");
    let data = "[entity.yard]\nDescription.name = 'A yard'\nRoom = {}\n\
        Stocked.with = [{ template = 'rat', count = 4000 }, { template = 'hatter' }, { template = 'rat', count = 1000 }]\n\
        [template.rat]\nNpc = {}\nDescription.name = 'a rat'\n\
        [template.hatter]\nNpc = {}\nDescription.name = 'a hatter'\n\
        Stocked.with = [{ template = 'hat', count = 5000, worn = true }]\n\
        [template.hat]\nItem = {}\nWearable.slot = 'stdlib:head'";
    game.swap(&pack(data)).unwrap();
    assert_eq!(game.read(ann), "5000 rats appear.\nA hatter appears.");
    assert_eq!(game.world(|world| Ok(world.query::<()>().with::<Worn>().entities().len())), 1);
    let (yard, rat) = (game.find("p:yard"), game.find("p:rat"));
    game.world(|world| {
        let is_rat = |&it: &Entity| world.is_a(it, rat);
        let rats: Vec<_> = world.sources::<Position>(yard).into_iter().filter(is_rat).collect();
        rats[..3].iter().try_for_each(|&it| world.destroy(it))
    });
    game.tick_after(Duration::from_secs(301));
    assert_eq!(game.read(ann), "Three rats appear.");
    assert_eq!(count(&mut game, "p:rat"), 5000);
}
