//! The stock game, played from a new character to the end of its last quest and an arena match.

mod atlas;
mod bot;
mod leaks;
mod terminal;
mod tour;

use std::{
    fs,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};

use mudhost_testkit::Build;

use self::{bot::Bot, leaks::Prose, terminal::Terminal};
use crate::rig::{Server, assert_has, wait_until};

pub const LIBRARIES: [&str; 5] = ["stdlib", "classic-rpg", "climate", "gods", "pvp-arena"];
const DATA_FILES: [(&str, &str); 2] = [("marvels", "potion.toml"), ("starter", "village.toml")];

pub fn stock_folder() -> Server {
    let packs = LIBRARIES.into_iter().chain(DATA_FILES.map(|it| it.0));
    packs.fold(Server::new(), Server::with_stock).set("game.tick_rate", "1")
}

pub fn new_character(server: &Server) -> Bot {
    let mut clock = server.admin("Keeper");
    clock.send("@tick pause");
    clock.until("paused");
    let mut player = Terminal::connect(server);
    for line in ["Wren", "yes", "swordfish", "swordfish", "dwarf", "warrior"] {
        player.ask(line);
    }
    assert_has(&player.ask("she"), "You are a level 1 dwarf warrior.");
    Bot::new(player, clock)
}

pub fn the_village(bot: &mut Bot) {
    bot.talks_to("square", "wat", "a leather cap");
    bot.does("wear cap");
    bot.hunts("practice-yard", "scarecrow", "all", ("quests", "buy bread"));
    bot.walks_to("inn");
    bot.expects("buy bread", "Quest complete: A Stranger in Heronsford!");
    bot.expects("pray to harrow", "takes you for a follower");

    bot.talks_to("inn", "marta", "New quest");
    bot.hunts("cellar", "rat", "coins", ("quests", "Find where"));
    bot.hunts("rat-nest", "queen", "key", ("i", "tin key"));
    bot.walks_to("rat-nest");
    bot.does("open strongbox");
    bot.does("get all from strongbox");
    bot.talks_to("inn", "marta", "Quest complete: Rats in the Cellar!");
    bot.expects("wear all", "jerkin");
    bot.talks_to("west-gate", "orla", "a watch token");
}

fn the_wilds(bot: &mut Bot) {
    bot.talks_to("herb-hut", "tansy", "New quest");
    bot.hunts("eel-pool", "eel", "skin", ("i", "eel skin"));
    bot.walks_to("sunken-boat");
    bot.expects("get 2 sweetroot", "two clumps of sweetroot");
    bot.walks_to("herb-hut");
    bot.expects("craft clearwater", "You make a flask");
    bot.walks_to("cistern");
    bot.expects("use clearwater", "The water clears");
    bot.expects("talk to wall", "the king is awake");
    bot.talks_to("herb-hut", "tansy", "Quest complete: Bitter Water!");

    bot.walks_to("smithy");
    bot.expects("buy short sword", "You buy");
    bot.expects("wield short", "You wield");
    bot.talks_to("mill", "miller", "New quest");
    bot.hunts("wisp-mire", "wisp", "tonic", ("quests", "Tell the miller"));
    bot.talks_to("mill", "miller", "Quest complete: A Light in the Mire!");
    bot.talks_to("charcoal-camp", "burner", "New quest");
    bot.hunts("spider-dell", "spider", "silk", ("i", "two hanks"));
    bot.does("craft sash");
    bot.talks_to("charcoal-camp", "burner", "Quest complete: Something for Best!");
    bot.does("sell all.tail");

    bot.talks_to("fold", "edda", "New quest");
    bot.hunts("wolf-den", "greymuzzle", "pelt", ("quests", "Take his pelt"));
    bot.talks_to("fold", "edda", "Quest complete: Nineteen Sheep!");
    bot.does("wear all");

    bot.talks_to("west-gate", "orla", "New quest");
    bot.hunts("red-tent", "maud", "all", ("i", "iron key"));
    bot.does("wield sabre");
    bot.talks_to("west-gate", "orla", "Quest complete: The Key to the Barrow!");
    bot.expects("wear mail", "You put on a mail shirt.");
}

fn the_barrow(bot: &mut Bot) {
    bot.talks_to("smithy", "brannoch", "New quest");
    bot.walks_to("quarry");
    bot.expects("get ore", "You take");
    bot.hunts("ember-vault", "guardian", "heart", ("i", "ember heart"));
    bot.hunts("frost-vault", "guardian", "heart", ("i", "frost heart"));
    bot.expects("recall", "The shrine of three");
    bot.walks_to("smithy");
    bot.expects("craft sword", "You make a sword of fire and ice");
    bot.expects("talk to brannoch", "Quest complete: Fire and Ice!");
    bot.does("wield rimefire");
    bot.does("wear helm");
    for outgrown in ["notched sword", "short sword", "jerkin"] {
        bot.expects(&format!("sell {outgrown}"), "You sell");
    }

    bot.walks_to("herb-hut");
    bot.expects("buy 3 draughts", "You buy three");
    bot.talks_to("shrine", "anwen", "New quest");
    bot.hunts("kings-tomb", "king", "crown", ("quests", "Tell Sister Anwen"));
    bot.talks_to("shrine", "anwen", "Wren has laid the Drowned King to rest!");
    bot.expects("quests", "You have no quest in hand.\nDone: ");
    assert_eq!(bot.log.matches("Quest complete").count(), 9);
}

fn the_arena(bot: &mut Bot, server: &Server) -> Terminal {
    let mut rival = Terminal::connect(server);
    rival.ask("create Rival swordfish");
    rival.send("arena");
    rival.until("You join");
    bot.does("arena");
    bot.tries("hear the bell", |bot| bot.waits(1).contains("The bell rings"));
    let from = bot.log.len();
    bot.expects("kill", "You attack Rival!");
    bot.tries("win", |bot| {
        bot.waits(2);
        bot.log[from..].contains("You win the match!")
    });
    rival.until("Your rating is 1184");
    bot.expects("look", "The shrine of three");
    bot.expects("arena rankings", "1. Wren: 1216");
    rival
}

/// `between` runs after each part of the game. Gives the bot's terminal and its rival's.
fn play_through(server: &Server, between: impl Fn()) -> [Terminal; 2] {
    let mut bot = new_character(server);
    let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        for part in [the_village, the_wilds, the_barrow] {
            part(&mut bot);
            between();
        }
        the_arena(&mut bot, server)
    }));
    let path = format!(
        "{}/{}.txt",
        env!("CARGO_TARGET_TMPDIR"),
        thread::current().name().unwrap().replace(':', "-")
    );
    fs::write(&path, &bot.log).unwrap();
    let deaths = bot.log.matches("You are dead!").count();
    println!(
        "{} lines, {} s of the game's time and {deaths} deaths, as told in {path}",
        bot.lines, bot.seconds
    );
    let rival = played.unwrap();
    assert!(!server.log().contains("WARN") && !server.log().contains("ERROR"), "{}", server.log());
    [bot.terminal, rival]
}

#[test]
fn a_bot_plays_the_whole_game_and_reads_only_catalogues_and_the_worlds_prose() {
    let others = ["auction", "bank", "angling", "minds", "ping-pong"].into_iter();
    let server = others.fold(stock_folder(), Server::with_stock);
    let server = server.set("game.language", "en-XA").started();
    let [mut wren, mut rival] = play_through(&server, || {});
    tour::every_command(&mut wren);
    rival.quit();
    let exchanges = [wren, rival, tour::the_login(&server)].map(|it| it.exchanges).concat();
    let transcript = exchanges.iter().map(|(typed, told)| format!("{typed}\n{told}"));
    let path = format!("{}/pseudo-language.txt", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&path, String::from_iter(transcript)).unwrap();

    // The game's name, the bot's alias, the tour's nonsense, and a way down on the map.
    let others = ["mudhost", "mark", "xyzzy", "plugh", "xyzzy plugh", "v"];
    let leaks =
        Prose::read(&server.path(""), &["Wren", "Rival", "Keeper"], &others).leaks(&exchanges);
    let report: String = leaks.iter().map(|(run, place)| format!("{run:?}: {place}\n")).collect();
    assert!(leaks.is_empty(), "this text is from no catalogue, as told in {path}:\n{report}");
}

/// Each library gets a new hash from bytes at its end, and each data pack a new entry.
fn swap_every_pack(server: &Server, builds: &[Build], round: usize) {
    for (name, build) in LIBRARIES.iter().zip(builds) {
        let bytes = [build.library(), &round.to_le_bytes()].concat();
        server.write(&format!("packs/lib{}.so", name.replace('-', "_")), &bytes);
        let hash = blake3::hash(&bytes).to_hex().to_string();
        wait_until(&format!("a swap of {name}"), || server.pack(name)["build"] == hash);
    }
    for (pack, file) in DATA_FILES {
        let (file, key) = (format!("packs/{pack}/data/{file}"), format!("{pack}-{round}"));
        let text = fs::read_to_string(server.path(&file)).unwrap();
        server.write(&file, format!("{text}\n[entity.{key}]\n"));
        server.wait_for_log(&format!("made {key}"));
    }
}

#[test]
fn a_bot_plays_the_whole_game_while_every_pack_is_swapped_over_and_over() {
    let (server, builds) = (stock_folder().started(), LIBRARIES.map(Build::of));
    let (stop, rounds) = (AtomicBool::new(false), AtomicUsize::new(0));
    thread::scope(|scope| {
        let _curfew = crate::soak::Curfew(&stop);
        scope.spawn(|| {
            while !stop.load(Relaxed) {
                swap_every_pack(&server, &builds, rounds.load(Relaxed));
                rounds.fetch_add(1, Relaxed);
            }
        });
        play_through(&server, || {
            let before = rounds.load(Relaxed);
            wait_until("another round of swaps", || rounds.load(Relaxed) > before);
        });
    });
    println!("each pack was swapped {rounds:?} times");
}
