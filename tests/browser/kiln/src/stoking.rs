use mudhost_pack_api::prelude::*;

#[derive(Component, Serialize, Deserialize)]
struct Heat {
    degrees: u32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Heat>();
    pack.command("stoke", |world, call| {
        let degrees = world.get::<Heat>(call.actor).map_or(0, |it| it.degrees) + 1;
        world.tell(call.actor, format!("The heat is {degrees}."));
        world.insert(call.actor, Heat { degrees })
    });
}
