use mudhost_testkit::{Build, Game};

use crate::{game, pack};

fn build() -> Build {
    pack(
        "q",
        r#"
        #[Component] struct Hp(i32);
        #[Component] struct Name(String);
        #[Relation] #[data(exclusive)] struct In;
        #[View] struct Load { total: i32 }
        const RING: Handler<Tick> = Handler::new("q:ring");
        const ANNOUNCE: Handler<Name> = Handler::new("q:announce");
        const HUM: System = System::new("q:hum");
        fn all(world: &World) -> Vec<Entity> { world.query::<&Hp>().entities() }
        fn values(found: impl IntoIterator<Item = (Entity, Hp)>) -> Vec<i32> { found.into_iter().map(|it| it.1.0).collect() }
        "#,
        r#"
        pack.component::<Hp>(); pack.component::<Name>(); pack.relation::<In>();
        command(pack, "fill", |world, _| {
            for n in 0..3000 {
                let it = world.spawn(Hp(n))?;
                if n % 1000 == 7 { world.insert(it, Name(format!("n{n}")))?; }
            }
            Ok(world.query::<&Hp>().count())
        });
        command(pack, "greet", |world, call| {
            world.query::<&Name>().for_each(|_, name| world.tell(call.actor, &*name.0));
            for (it, (name, hp)) in world.query::<(&Name, Option<&Hp>)>() {
                world.spawn(Name("late".into()))?;
                world.insert(it, Hp(-hp.unwrap().0))?;
            }
            Ok(values(world.query::<&Hp>().with::<Name>()))
        });
        command(pack, "find", |world, _| {
            let all = all(world);
            let whole: Vec<_> = world.query::<&Hp>().collect();
            let found = world.query::<&Hp>().find(|_, hp| hp.0 >= 2500).map(|(it, hp)| (it == all[2500], hp));
            let is_paired = whole.iter().enumerate().all(|(n, (it, hp))| *it == all[n] && hp.0 == n as i32);
            let one = [7, 8].map(|n| world.query::<(&Hp, &Name)>().get(all[n]));
            Ok((is_paired, found, world.query::<&Hp>().find(|_, hp| hp.0 < 0).is_none(), one))
        });
        command(pack, "among", |world, call| {
            let all = all(world);
            world.destroy(all[3])?;
            world.spawn(Hp(-1))?;
            let elsewhere = world.create_world()?;
            world.move_to_world(all[70], elsewhere)?;
            let some = [all[70], all[2], all[3], call.actor, all[4], all[2], all[1]];
            let backwards = values(world.query::<&Hp>().among(all.iter().rev()));
            world.query_mut::<(&mut Hp, Option<&mut Name>)>().among(some).for_each(|_, (hp, _), _| hp.0 += 100)?;
            let both = values(world.query::<&Hp>().among(some).among(&all[..3]));
            let is_in_order = backwards.into_iter().eq((0..3000).rev().filter(|&n| n != 3));
            Ok((values(world.query::<&Hp>().among(some)), both, is_in_order, world.get::<Hp>(all[5])))
        });
        command(pack, "take", |world, call| {
            let it = all(world)[call.args.parse::<usize>().or_refuse("Which?")?];
            world.link(it, In, call.actor)?;
            Ok(world.query::<()>().targets::<In>(it).entities() == [call.actor])
        });
        command(pack, "break", |world, call| {
            world.query_mut::<&Name>().sources::<In>(call.actor).for_each(|it, name, later| {
                later.tell(call.actor, format!("{} breaks", name.0));
                later.remove::<Hp>(it);
            })
        });
        pack.view(|world, player| Ok(Some(Load { total: values(world.query::<&Hp>().sources::<In>(player)).iter().sum() })));
        command(pack, "ids", |world, _| Ok((world.new_uuid().get_version_num(), world.new_uuid() == world.new_uuid())));
        command(pack, "faulty", |_, _| Ok(fault::<()>("bug").or_refuse("No.").is_err_and(|it| matches!(it, Stop::Fault(_)))));

        pack.handler(RING, |world, _| say(world, "ring")).manual();
        pack.on_change(|world, _: Change<Name>| say(world, "named")).named(ANNOUNCE).manual();
        pack.system(HUM, |world, _| say(world, "hum")).manual();
        pack.command("start", |world, call| {
            world.attach(RING, Attach::to(call.actor))?;
            world.subscribe(ANNOUNCE)?;
            world.add_system(HUM)?;
            world.insert(call.actor, Name("x".into()))
        });
        pack.command("stop", |world, call| {
            world.detach(&String::from("ring"), call.actor)?;
            world.remove_system("hum")
        });
        "#,
    )
}

#[test]
fn queries_are_iterated_searched_and_narrowed() {
    let build = build();
    let start = || {
        let mut game = game(&[&build]);
        let ann = game.join("Ann");
        assert_eq!(game.run(ann, "fill"), "3000");
        (game, ann)
    };
    start().0.check(
        r#"
        Ann> find
        (true, Some((true, Hp(2500))), true, [Some((Hp(7), Name("n7"))), None])
        Ann> greet
        n7
        n1007
        n2007
        [-7, -1007, -2007]
        "#,
    );
    start().0.check("Ann> among\n([170, 102, 104, 101], [102, 101], true, Some(Hp(5)))");

    let (mut game, ann) = start();
    game.watch(ann);
    game.check("Ann> take 7\ntrue\nAnn> take 2000\ntrue\nAnn> take it\nWhich?\nAnn> faulty\ntrue");
    assert_eq!(game.view(ann, "load.total"), 2007);
    game.check("Ann> break\nn7 breaks\n()");
    assert_eq!(game.view(ann, "load.total"), 2000);

    assert_eq!(game.run(ann, "ids"), "(4, false)");
    assert_eq!(game.run(ann, "start"), "named");
    game.ticks(1);
    assert_eq!(game.read(ann), "ring\nhum");
    let is_held = |game: &mut Game| game.admin("@systems").unwrap().contains("held by a pack");
    assert!(!is_held(&mut game));
    game.run(ann, "stop");
    assert!(is_held(&mut game));
    game.ticks(1);
    assert_eq!(game.read(ann), "");
}
