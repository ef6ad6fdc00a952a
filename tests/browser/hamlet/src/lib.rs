//! A tiny game with the shapes of the stock views, for the browser tests.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// A test makes other builds by writing over the last byte.
static EDITION: [u8; 14] = *b"<the edition>1";

/// A direction, and a place in `ROOMS`.
type Exit = (&'static str, usize);

/// Each room's name, environment and exits.
const ROOMS: [(&str, &str, &[Exit]); 6] = [
    ("The Green", "field", &[("north", 1), ("east", 2), ("west", 4), ("southwest", 5)]),
    ("The Chapel", "inside", &[("south", 0), ("up", 3)]),
    ("Mill Lane", "road", &[("west", 0), ("northwest", 1)]),
    ("The Belfry", "inside", &[("down", 1)]),
    ("The Orchard", "forest", &[("east", 0), ("south", 5)]),
    ("The Pond", "water", &[("north", 4), ("northeast", 0)]),
];

#[derive(Component, Serialize, Deserialize)]
struct Villager {
    room: u32,
    hp: u32,
    bag: Vec<String>,
    count: u32,
}

#[derive(Data, Serialize, Deserialize)]
struct Thing {
    name: String,
    count: u32,
    r#ref: String,
    actions: Vec<String>,
    verbs: Option<Vec<String>>,
}

#[derive(Data, Serialize, Deserialize)]
struct Worn {
    slot: String,
    name: String,
    r#ref: String,
    actions: Vec<String>,
}

#[derive(Data, Serialize, Deserialize)]
struct Effect {
    name: String,
    harmful: bool,
}

#[derive(Data, Serialize, Deserialize)]
struct Quest {
    name: String,
    task: String,
    done: bool,
}

#[derive(Component, Serialize, Deserialize)]
struct Chimed;

#[derive(View, Serialize, Deserialize)]
struct Skill {
    xp: u32,
    maxxp: u32,
}

#[derive(View, Serialize, Deserialize)]
struct Vitals {
    hp: u32,
    maxhp: u32,
    mana: u32,
    maxmana: u32,
}

#[derive(View, Serialize, Deserialize)]
struct Room {
    num: u32,
    name: String,
    area: String,
    environment: String,
    exits: BTreeMap<String, u32>,
    doors: BTreeMap<String, String>,
    things: Vec<Thing>,
}

#[derive(View, Serialize, Deserialize)]
struct Inventory {
    items: Vec<Thing>,
    worn: Vec<Worn>,
    coins: u32,
}

#[derive(View, Serialize, Deserialize)]
struct Effects {
    effects: Vec<Effect>,
}

#[derive(View, Serialize, Deserialize)]
struct Quests {
    quests: Vec<Quest>,
}

#[derive(View, Serialize, Deserialize)]
struct Weather {
    sky: String,
    wind_speed: u32,
    warnings: Vec<String>,
    image: String,
}

fn register(pack: &mut Pack) {
    pack.component::<Villager>();
    pack.on(|world, login: &mut Event<PlayerConnected>| match login.arrival {
        Arrival::New => {
            world.insert(login.player, Villager { room: 0, hp: 20, bag: vec![], count: 0 })?;
            world.perform(login.player, "look")
        }
        _ => Ok(()),
    });
    add_commands(pack);
    add_views(pack);
    pack.action("go", "go {exit}");
    pack.action("get", "get {ref}").title("Take");
    pack.action("drop", "drop {ref}");
    pack.action("verb", "say I {verb} the {ref}");
    pack.action("give", "give {ref} to {whom}");
    let edition = std::hint::black_box(&EDITION)[EDITION.len() - 1];
    if edition != b'1' {
        pack.view(move |_, _| {
            if edition == b'3' {
                std::process::abort();
            }
            let (sky, warnings) = ("<b>overcast</b>".into(), vec!["fog".into(), "frost".into()]);
            Ok(Some(Weather { sky, wind_speed: 12, warnings, image: "hamlet:sky.png".into() }))
        });
    }
}

fn add_commands(pack: &mut Pack) {
    command(pack, "look", |me, _| Ok(describe(me)));
    command(pack, "go", |me, way| {
        let exit = ROOMS[me.room as usize].2.iter().find(|exit| exit.0 == way);
        me.room = exit.or_refuse("You can't go that way.")?.1 as u32;
        Ok(describe(me))
    });
    command(pack, "get", |me, thing| {
        Ok(format!("You take the {}.", me.bag.push_mut(thing.into())).into())
    });
    command(pack, "drop", |me, thing| {
        me.bag.retain(|other| other != thing);
        Ok(format!("You drop the {thing}.").into())
    });
    command(pack, "give", |_, _| refuse("Nobody wants it."));
    command(pack, "hurt", |me, amount| {
        me.hp = me.hp.saturating_sub(amount.parse()?);
        Ok("Ouch.".into())
    });
    pack.typed_command("lend <item> until <time>", lend);
    command(pack, "count", |me, _| {
        me.count += 1;
        Ok(format!("Counted {}.", me.count).into())
    });
    command(pack, "paint", |_, _| {
        use Color::*;
        let plain = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, White];
        let bright = [BrightBlack, BrightRed, BrightGreen, BrightYellow, BrightBlue, BrightMagenta];
        let rest = [BrightCyan, BrightWhite, Rgb(0, 0, 60), Rgb(255, 255, 200), Rgb(255, 0, 0)];
        let colors = plain.into_iter().chain(bright).chain(rest);
        let text = colors.fold(Text::new(), |text, it| text.styled(it, format!("{it:?} ")));
        Ok(text.plain("\n").drawing("[ ]-[@]\n |\n[ ]", "A map of three rooms."))
    });
    pack.command("say", |world, call| {
        let name = world.get::<Account>(call.actor).map_or("A voice".into(), |it| it.name);
        for player in world.players() {
            world.tell(player, format!("{name} says, \"{}\"", call.args));
        }
        Ok(())
    });
    pack.command("ramble", |world, call| {
        (1..=2000).for_each(|line| world.tell(call.actor, format!("{} {line}.", call.args)));
        Ok(())
    });
    pack.view(|world, player| Ok(world.has::<Chimed>(player).then_some(Skill { xp: 3, maxxp: 9 })))
        .gmcp("Char.Vitals");
    pack.component::<Chimed>();
    pack.command("chime", |world, call| {
        world.insert(call.actor, Chimed)?;
        match call.args.as_str() {
            "stop" => world.signal(call.actor, MusicEnd),
            _ => world.signal(call.actor, Music::new("bell.wav").volume(50)),
        }
        Ok(())
    });
    pack.command("ring", |world, call| {
        world.signal(call.actor, Sound::new("bell.wav"));
        world.tell(call.actor, "The bell rings.");
        Ok(())
    });
}

fn command(pack: &mut Pack, name: &str, run: fn(&mut Villager, &str) -> Outcome<Text>) {
    pack.command(name, move |world, call| {
        let reply = world.update(call.actor, |me: &mut Villager| run(me, &call.args))??;
        world.tell(call.actor, reply);
        Ok(())
    });
}

fn describe(me: &Villager) -> Text {
    let (name, environment, _) = ROOMS[me.room as usize];
    Text::new().styled(Style::from(Color::Cyan).bold(), name).plain(format!(
        "\nSmoke drifts over from the thatched roofs, and somewhere a gate creaks in the wind. \
         This is {environment} country."
    ))
}

#[derive(Argument)]
enum Until {
    Dawn,
    Dusk,
}

struct Seen(String);

impl Argument for Seen {
    const SYNTAX: Syntax = Syntax::Name(&["room.things"]);

    fn read(_: &mut World, _: Entity, words: &str) -> Outcome<Self> {
        Ok(Self(words.into()))
    }
}

fn lend(world: &mut World, actor: Entity, Seen(item): Seen, until: Until) -> Outcome {
    let time = if matches!(until, Until::Dawn) { "morning" } else { "evening" };
    world.tell(actor, format!("The {item} is due in the {time}."));
    Ok(())
}

fn thing(noun: &str, actions: &[&str]) -> Thing {
    let (name, count) = (format!("a wooden {noun}"), if noun == "spoon" { 3 } else { 1 });
    Thing {
        name,
        count,
        r#ref: noun.into(),
        actions: actions.iter().map(|&it| it.into()).collect(),
        verbs: (noun == "bucket").then(|| vec!["tip over".into()]),
    }
}

fn view<V: View>(pack: &mut Pack, show: fn(Villager) -> V) {
    pack.view(move |world, player| Ok(world.get(player).map(show)));
}

fn add_views(pack: &mut Pack) {
    view(pack, |me| Vitals { hp: me.hp, maxhp: 20, mana: 6, maxmana: 10 });
    view(pack, |me| {
        let (name, environment, exits) = ROOMS[me.room as usize];
        let is_here = |noun: &&str| me.room == 0 && !me.bag.iter().any(|it| it == noun);
        let doors = (me.room == 0).then(|| ("north".into(), "closed".into()));
        Room {
            num: me.room + 1,
            name: name.into(),
            area: "The Hamlet".into(),
            environment: environment.into(),
            exits: exits.iter().map(|&(way, to)| (way.into(), to as u32 + 1)).collect(),
            doors: doors.into_iter().collect(),
            things: (["bucket", "spoon"].into_iter().filter(is_here))
                .map(|noun| thing(noun, &["get"]))
                .collect(),
        }
    });
    view(pack, |me| {
        let Thing { name, r#ref, actions, .. } = thing("helmet", &[]);
        let items = me.bag.iter().map(|noun| thing(noun, &["drop", "give"])).collect();
        Inventory {
            items,
            worn: vec![Worn { slot: "head".into(), name, r#ref, actions }],
            coins: 12,
        }
    });
    view(pack, |me| {
        let bruised = (me.hp < 20).then(|| Effect { name: "bruised".into(), harmful: true });
        let blessed = Effect { name: "blessed".into(), harmful: false };
        Effects { effects: [blessed].into_iter().chain(bruised).collect() }
    });
    view(pack, |me| {
        let (name, task) = ("A pail of water".into(), "Find a bucket.".into());
        Quests { quests: vec![Quest { name, task, done: me.bag.iter().any(|it| it == "bucket") }] }
    });
}

export_pack!(register);
