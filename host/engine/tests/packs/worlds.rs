use std::time::Duration;

use mudhost_testkit::{Build, Game};

use crate::{game, pack};

fn build() -> Build {
    let items = r#"
        #[Component] struct Door { to: Vec<Entity> }
        #[Relation] #[data(containment)] struct In;
        #[Resource] #[derive(Default)] struct Age(u32);
        #[Timer] struct Bell;
        #[Document] struct Named(Entity);
        fn named(world: &World, name: &str) -> Entity { world.document::<Named>(name).map_or(world.main_world(), |it| it.0) }"#;
    let register = r#"
        pack.component::<Door>(); pack.relation::<In>(); pack.resource::<Age>(); pack.document::<Named>();
        pack.system("age", |world, _| world.set_resource(Age(world.resource::<Age>().0 + 1)));
        pack.timer(|world, Bell| say(world, format!("bell at {}", world.resource::<Age>().0)));
        pack.command("clone", |world, call| {
            let copy = world.clone_world(world.current_world())?;
            world.set_document(&call.args, Named(copy))
        });
        pack.command("enter", |world, call| {
            let hall = world.within(named(world, &call.args), |world| Ok(world.find("hall").unwrap()))?;
            world.link(call.actor, In, hall)
        });
        pack.command("take", |world, call| { let gem = world.spawn(())?; world.link(gem, In, call.actor) });
        pack.command("ring", |world, _| world.after(Duration::from_secs(1), Bell).map(drop));
        pack.command("freeze", |world, call| world.pause_world(named(world, &call.args), true));
        pack.command("thaw", |world, call| world.pause_world(named(world, &call.args), false));
        pack.command("end", |world, call| world.destroy(named(world, &call.args)));
        command(pack, "here", |world, _| {
            let (hall, cellar) = (world.find("hall").unwrap(), world.find("cellar").unwrap());
            let wired = world.get::<Door>(hall).unwrap().to == [cellar] && world.target::<In>(cellar) == Some(hall);
            Ok((world.resource::<Age>().0, world.query::<()>().entities().len(), wired && world.world_of(hall) == world.current_world()))
        });"#;
    pack("p", items, register)
        .data("a.toml", "[entity.hall]\nDoor.to = ['cellar']\n[entity.cellar]\nIn = 'hall'")
}

/// Ann, with a gem, in a copy of the main world that was made when it was two ticks old.
fn in_a_clone() -> Game {
    let mut game = game(&[&build()]);
    game.join("Ann");
    game.ticks(2);
    game.check("Ann> enter main\nAnn> take\nAnn> clone a\nAnn> enter a");
    game
}

#[test]
fn a_clone_has_its_own_entities_references_and_resources() {
    let mut game = in_a_clone();
    game.check("Ann> here\n(2, 4, true)\nAnn> clone b\nAnn> freeze main");
    // The console is the main world's third entity.
    assert_eq!(game.admin("here").unwrap(), "(2, 3, true)");
    game.restart_world();
    game.ticks(3);
    game.check("Ann> enter b\nAnn> here\n(5, 4, true)\nAnn> enter main\nAnn> here\n(2, 5, true)");
}

#[test]
fn a_paused_world_holds_its_timers_and_a_destroyed_one_drops_them() {
    let mut game = in_a_clone();
    let ann = game.join("Ann");
    game.check("Ann> ring\nAnn> freeze a");
    game.tick_after(Duration::from_secs(5));
    assert_eq!(game.read(ann), "");
    game.run(ann, "thaw a");
    game.ticks(1);
    assert_eq!(game.read(ann), "bell at 2");

    game.check("Ann> ring\nAnn> end a\nAnn> here\n(4, 5, true)");
    game.tick_after(Duration::from_secs(5));
    assert_eq!(game.read(ann), "");
    assert_eq!(game.world(|world| Ok(world.query::<()>().in_every_world().entities().len())), 5);
}
