//! Fills the world, and times the store from inside a pack. Each command answers with a number.

use std::{hint::black_box, time::Instant};

use mudhost_pack_api::prelude::*;

#[derive(Component, Serialize, Deserialize)]
struct Vigor {
    current: f32,
    max: f32,
    regeneration: f32,
}

#[derive(Component, Serialize, Deserialize)]
#[cfg_attr(feature = "second-version", data(version = 2))]
struct Mass(#[cfg(not(feature = "second-version"))] u32, #[cfg(feature = "second-version")] u64);

/// The same handler is written for the one here, and for the other in a script.
#[derive(Event, Serialize, Deserialize)]
struct ForRust {
    target: Entity,
}

#[derive(Event, Serialize, Deserialize)]
struct ForLuau {
    target: Entity,
}

fn register(pack: &mut Pack) {
    pack.event::<ForRust>();
    pack.event::<ForLuau>();
    pack.on(|world, event: &mut Event<ForRust>| {
        let (vigor, mass) = (world.get::<Vigor>(event.target), world.get::<Mass>(event.target));
        let (Some(vigor), Some(mass)) = (vigor, mass) else { return Ok(()) };
        world.insert(event.target, Vigor { current: vigor.current + mass.0 as f32, ..vigor })
    });
    timed(pack, "for-rust", |world, all| {
        all.iter().try_for_each(|&target| world.emit(ForRust { target }).map(drop))
    });
    timed(pack, "for-luau", |world, all| {
        all.iter().try_for_each(|&target| world.emit(ForLuau { target }).map(drop))
    });
    pack.component::<Vigor>();
    let _mass = pack.component::<Mass>();
    #[cfg(feature = "second-version")]
    {
        #[derive(Data, Serialize, Deserialize)]
        struct Light(u32);
        _mass.migrate(1, |old: Light, _| Ok(Mass(old.0.into())));
    }
    pack.command("fill", |world, call| {
        for _ in 0..call.args.parse::<u32>()? {
            world.spawn((Vigor { current: 0.0, max: 1e9, regeneration: 1.0 }, Mass(1)))?;
        }
        Ok(())
    });
    timed(pack, "regenerate", |world, _| {
        world
            .query_mut::<&mut Vigor>()
            .for_each(|_, it, _| it.current = (it.current + it.regeneration).min(it.max))
    });
    timed(pack, "join", |world, _| {
        let mut total = 0.0;
        world
            .query::<(&Vigor, &Mass)>()
            .for_each(|_, (vigor, mass)| total += vigor.current * mass.0 as f32);
        black_box(total);
        Ok(())
    });
    timed(pack, "fetch", |world, all| {
        // A prime stride visits each once, in no order that a cache can follow.
        (0..all.len())
            .for_each(|step| _ = black_box(world.get::<Vigor>(all[step * 7919 % all.len()])));
        Ok(())
    });
}

/// A command that answers with the nanoseconds that `work` takes.
fn timed(pack: &mut Pack, name: &str, work: fn(&mut World, &[Entity]) -> Outcome) {
    pack.command(name, move |world, call| {
        let all = world.query::<()>().with::<Vigor>().entities();
        let start = Instant::now();
        work(world, &all)?;
        world.tell(call.actor, start.elapsed().as_nanos().to_string());
        Ok(())
    });
}

export_pack!(register);
