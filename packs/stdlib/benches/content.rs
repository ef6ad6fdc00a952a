//! What templates and trees cost: `cargo bench -p stdlib`.

use std::time::Instant;

use mudhost_stdlib_types::{ItemUsed, Position};
use mudhost_testkit::{Build, Game};

const GOBLINS: usize = 100_000;
const RUNS: u32 = 1000;

const DATA: &str = r#"
[template.goblin]
tags = ["hostile"]
Health = { current = 30, max = 30 }
Inventory.capacity = 2
Description.name = "a goblin"
Description.long = "It is small, green and very sure of itself, and smells of old onions."

# Not a `Room`, whose occupants would each be told of every arrival.
[entity.cellar]

[entity.flask]
Charges.left = 4000000000

[tree.ten-nodes]
on = "ItemUsed.item"
for = "flask"
do = [
  { in_place = { entity = "$user", tag = "dungeon" } },
  { not = { in_combat = "$user" } },
  { cooldown_ready = { entity = "$user", name = "flask" } },
  { use_charge = "$self" },
  { read = { entity = "$user", component = "Health", field = "max", result = "$max" } },
  { check = "$max > 10" },
  { heal = { target = "$user", amount = "$max / 4", result = "$healed" } },
  { start_cooldown = { entity = "$user", name = "other", seconds = 30 } },
  { tell = { to = "$user", text = "You regain {$healed} health." } },
]
"#;

fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() * 1024.0
}

fn main() {
    let manifest = "name = 'bench'\nversion = '1.0.0'\ndependencies.stdlib = '1'";
    let pack = |data: &str| Build::from_manifest("bench", manifest).data("all.toml", data);
    let mut game = Game::setup().pack("stdlib").build(&pack(DATA)).start();
    let (template, item, cellar) =
        (game.find("bench:goblin"), game.find("bench:flask"), game.find("bench:cellar"));
    let user = game.join("Ann");
    game.run(user, "down");

    let mut times: Vec<_> = (0..21)
        .map(|_| {
            let took = game.world(|world| {
                let started = Instant::now();
                (0..RUNS).try_for_each(|_| {
                    world.emit(ItemUsed { item, user, target: None }).map(drop)
                })?;
                Ok(started.elapsed() / RUNS)
            });
            assert_eq!(game.read(user).lines().count(), RUNS as usize);
            game.forget_events();
            took
        })
        .collect();
    times.sort();
    println!("An event with a tree of 10 nodes, 4 of them in a pack: {:.1?} (median)", times[10]);

    for (what, room) in [("An untouched goblin", None), ("The same, with a Position", Some(cellar))]
    {
        let before = resident_bytes();
        for _ in 0..GOBLINS / 100 {
            game.world(|world| {
                (0..100).try_for_each(|_| {
                    let goblin = world.spawn_from(template)?;
                    room.map_or(Ok(()), |room| world.link(goblin, Position::default(), room))
                })
            });
            game.forget_events();
        }
        println!("{what}: {:.0} bytes", (resident_bytes() - before) / GOBLINS as f64);
    }

    let started = Instant::now();
    game.swap(&pack(&DATA.replace("old onions", "new onions"))).unwrap();
    println!("Editing the template of {} goblins: {:.0?}", 2 * GOBLINS, started.elapsed());
}
