//! The German that stdlib ships.

use std::{collections::BTreeSet, fs};

use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::{Position, Purse, Speaking};
use mudhost_testkit::Game;
use serde_json::json;

use crate::pack;

const STATION: &str = r#"
    [entity.deck]
    Description.name = "Das Deck"
    Room = { exits = { norden = "lager", down = "keller" }, doors.norden = "luke" }
    Stocked.with = [
      { template = "schluessel", count = 3 }, { template = "apfel", count = 2 }, { template = "band" },
      { template = "mantel" }, { template = "kiste" }, { template = "karte" }, { template = "baer" },
    ]
    [entity.lager]
    Description.name = "Das Lager"
    Room = { exits.south = "deck", doors.south = "luke" }
    Verbs.words = ["zieh hebel"]
    [entity.keller]
    Description.name = "Der Keller"
    Room.exits.up = "deck"
    tags = ["dark"]
    [entity.luke]
    Description.name = "eine schwere Luke"
    Openable = { state = "locked", key = "karte" }
    [template.schluessel]
    Item = {}
    Description.name = "ein Schraubenschlüssel"
    [template.apfel]
    Item = {}
    Description = { name = "ein roter Apfel", plural = "rote Äpfel" }
    [template.band]
    Item = {}
    Description.name = "ein Maßband"
    Forms.gender = "neuter"
    [template.mantel]
    Item = {}
    Wearable.slot = "stdlib:body"
    Description = { name = "ein Mantel", pronouns = "he" }
    [template.kiste]
    Container = {}
    Description.name = "eine Kiste"
    [template.karte]
    Item = {}
    Description.name = "eine Chipkarte"
    [template.baer]
    Npc = {}
    Inventory = {}
    Description.name = "ein alter Bär"
    Forms.of.dat = "einem alten Bären"
    [tree.nimmt]
    on = "ItemGiven.receiver"
    for = "baer"
    do = ["true"]
    [tree.hebel]
    on = "VerbUsed.thing"
    for = "lager"
    do = [{ act = { actor = "$actor", text = "Dann [ziehst|zieht] {actor} den Hebel." } }]
"#;

const DOCK: &str = r#"
    [entity.deck]
    Description.name = "Das Dock"
    Room = { exits = { "brücke" = "bruecke", out = "bruecke", south = "bruecke" }, doors.south = "tuer" }
    Details.of = { "lämpchen" = "Es blinkt.", "sternkarte" = "Lauter Punkte.", "helm" = "Nur gemalt." }
    Verbs.words = ["drücke knopf"]
    Stocked.with = [{ template = "werkzeug" }, { template = "helm" }, { template = "kiste" }]
    [entity.bruecke]
    Description.name = "Die Brücke"
    Room.exits = { in = "deck", north = "deck" }
    Stocked.with = [{ template = "schluessel" }]
    [entity.tuer]
    Description.name = "eine Stahltür"
    Openable.state = "closed"
    [entity.robo]
    Npc = {}
    Description.name = "Robo"
    [template.werkzeug]
    Item = {}
    Description = { name = "ein Schraubenschlüssel", pronouns = "he" }
    [template.schluessel]
    Item = {}
    Description.name = "eine Schlüsselkarte"
    [template.helm]
    Item = {}
    Description.name = "ein weißer Raumhelm"
    [template.kiste]
    Container = {}
    Description.name = "eine Kiste"
    [tree.knopf]
    on = "VerbUsed.thing"
    for = "deck"
    do = [{ act = { actor = "$actor", text = "Es piept." } }]
"#;

fn station() -> (Game, Entity, Entity) {
    game_of(STATION)
}

fn game_of(data: &str) -> (Game, Entity, Entity) {
    let config =
        "game.language = 'de'\npacks.stdlib = { starting_room = 'p:deck', starting_items = [] }";
    let mut game = Game::setup().pack("stdlib").build(&pack(data)).config(config).start();
    let (jurgen, udo) = (game.join("Jürgen"), game.join("Udo"));
    (game, jurgen, udo)
}

#[test]
fn things_are_taken_given_and_worn_in_their_cases() {
    let (mut game, jurgen, udo) = station();
    game.world(|world| world.insert(jurgen, Purse { coins: 2000 }));
    game.check(
        "Jürgen> schau dich um
        Das Deck
        Ausgänge: Norden (geschlossen), unten.
        Eine Kiste ist hier.
        Ein Schraubenschlüssel (3) ist hier.
        Zwei rote Äpfel sind hier.
        Ein Maßband ist hier.
        Ein Mantel ist hier.
        Eine Chipkarte ist hier.
        Ein alter Bär ist hier.
        Udo ist hier.
        Jürgen> nimm zwei apfel
        Du nimmst zwei rote Äpfel.
        Udo| Jürgen nimmt zwei rote Äpfel.
        Jürgen> gib udo den zweiten roten apfel
        Du gibst Udo einen roten Apfel.
        Udo| Jürgen gibt dir einen roten Apfel.
        Jürgen> gib den apfel dem alten bären
        Du gibst dem alten Bären einen roten Apfel.
        Udo| Jürgen gibt dem alten Bären einen roten Apfel.
        Jürgen> gib 1.000 münzen an udo
        Du gibst Udo 1000 Münzen.
        Udo| Jürgen gibt dir 1000 Münzen.
        Jürgen> nimm bär
        Du kannst ein alter Bär nicht nehmen.",
    );
    game.run(udo, "u");
    game.check(
        "Jürgen> heb das massband auf
        Du nimmst ein Maßband.
        Jürgen> lege MASSBAND in die kiste
        Du legst ein Maßband in die Kiste.
        Jürgen> schau die kiste an
        Die Kiste sieht ganz gewöhnlich aus.
        Inhalt:
        ein Maßband
        Jürgen> nimm alles aus der kiste
        Du nimmst ein Maßband aus der Kiste.
        Jürgen> nimm alle schrauben
        Du nimmst ein Schraubenschlüssel (3).
        Jürgen> nimm mantel
        Du nimmst einen Mantel.
        Jürgen> zieh den mantel an
        Du legst einen Mantel an.
        Jürgen> ausrüstung
        Deine Ausrüstung:
        Körper: ein Mantel
        Jürgen> zieh mantel aus
        Du trägst den Mantel nicht mehr.
        Jürgen> leg mantel ab
        Du lässt einen Mantel fallen.
        Jürgen> i
        Dein Inventar:
        ein Schraubenschlüssel (3)
        ein Maßband
        Du hast 1000 Münzen.
        Udo> wirf apfel weg
        Du lässt einen roten Apfel fallen.",
    );
}

#[test]
fn directions_are_typed_and_shown_in_german_and_keyed_in_english() {
    let (mut game, jurgen, _) = station();
    game.run(jurgen, "nimm chipkarte");
    game.watch(jurgen);
    assert_eq!(game.view(jurgen, "room.labels"), json!({ "north": "Norden", "down": "unten" }));
    assert_eq!(game.view(jurgen, "room.doors"), json!({ "north": "closed" }));
    game.check(
        "Jürgen> n
        Die schwere Luke ist geschlossen.
        Jürgen> schließ die luke auf
        Du schließt die schwere Luke mit einer Chipkarte auf.
        Udo| Jürgen schließt die schwere Luke mit einer Chipkarte auf.
        Jürgen> öffne norden
        Du öffnest die schwere Luke.
        Udo| Jürgen öffnet die schwere Luke.
        Jürgen> geh nach norden
        Das Lager
        Ausgänge: Süden.
        Udo| Jürgen geht nach Norden.
        Jürgen> zieh den hebel
        Dann ziehst du den Hebel.",
    );
    let ute = game.join("Ute");
    game.read(ute);
    game.run(jurgen, "laufe 1s u");
    game.ticks(20);
    assert_eq!(game.read(ute), "Jürgen kommt von Norden.\nJürgen geht nach unten.");
    assert!(game.act(jurgen, "go", json!({ "exit": "up" })).starts_with("Das Deck"));
    assert!(game.act(jurgen, "go", json!({ "exit": "north" })).starts_with("Das Lager"));
}

#[test]
fn players_talk_gesture_and_write() {
    let (mut game, jurgen, udo) = station();
    game.check(
        "Udo> sag Hallo {actor} [x] { $x }
        Du sagst: „Hallo {actor} [x] { $x }“
        Jürgen| Udo sagt: „Hallo {actor} [x] { $x }“
        Udo> erzähle jurgen {words} [x]
        Nachricht an Jürgen: „{words} [x]“
        Jürgen| Nachricht von Udo: „{words} [x]“
        Udo> lächle jürgen an
        Du lächelst Jürgen an.
        Jürgen| Udo lächelt dich an.
        Udo> verbeuge dich
        Du verbeugst dich.
        Jürgen| Udo verbeugt sich.
        Udo> danke mir
        Du dankst dir.
        Jürgen| Udo dankt sich.
        Udo> plausch aus
        Der Kanal plausch ist aus.
        Jürgen> neuling Hallo
        [neuling] Jürgen: Hallo
        Udo| [neuling] Jürgen: Hallo",
    );
    assert_eq!(game.events::<Speaking>().pop().unwrap().how, "newbie");
    for line in ["post an JURGEN {actor}", "Erste Zeile", "Zweite", ".zurück", "."] {
        game.run(udo, line);
    }
    assert_eq!(game.read(jurgen), "Ein Brief von Udo ist angekommen. Gib `post` ein.");
    assert_eq!(game.run(jurgen, "lies brief 1"), "{actor} (Udo, gerade eben)\n  Erste Zeile");
    assert!(game.run(jurgen, "hilfe turen").starts_with("Bewegung\nMit `n`"));

    game.world(|world| world.perform(udo, "wave"));
    assert_eq!(game.read(jurgen), "Udo winkt.");
    let socials = game.run(udo, "gesten");
    for word in socials
        .lines()
        .skip(1)
        .flat_map(str::split_whitespace)
        .chain(["plausch", "neuling", "team"])
    {
        assert_eq!(game.world(|world| Ok(world.command_for(word))), None, "{word}");
    }
    game.configure("packs.stdlib = { starting_room = 'p:deck', starting_items = [] }").unwrap();
    assert!(game.run(udo, "channels").starts_with("chat (off) Talk about anything."));
}

/// Each line has the start of its answer after ` => `.
fn answers(game: &mut Game, player: Entity, lines: &str) {
    let wrong = lines.lines().filter_map(|line| {
        let (typed, start) = line.trim().split_once(" => ").unwrap();
        let answer = game.run(player, typed);
        (!answer.starts_with(start)).then(|| format!("{typed} => {answer}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn umlauts_are_spelled_out_and_a_compound_answers_to_its_last_part() {
    let (mut game, _, udo) = game_of(DOCK);
    answers(
        &mut game,
        udo,
        "nimm schraubenschluessel => Du nimmst einen Schraubenschlüssel.
        wirf schlüssel => Du lässt einen Schraubenschlüssel fallen.
        nimm fuenf schluessel => Du nimmst einen Schraubenschlüssel.
        nimm el => Das siehst du hier nicht.
        schau gen => Das siehst du hier nicht.
        schau laempchen => Es blinkt.
        schau karte => Lauter Punkte.
        schau helm => Nur gemalt.
        druecke knopf => Es piept.
        erzaehle juerg hi => Nachricht an Jürgen
        laechle juergen an => Du lächelst Jürgen an.
        hilfe tueren => Bewegung
        ausgae => Süden
        oeffne tür => Du öffnest die Stahltür.
        geh sueden => Die Brücke
        nimm schlüssel => Du nimmst eine Schlüsselkarte.
        n => Das Dock
        wirf schlüssel => Du lässt eine Schlüsselkarte fallen.
        bruecke => Die Brücke",
    );
    game.reword("de", "stdlib", "input-compounds = 0");
    answers(&mut game, udo, "wirf schlüssel => Das hast du nicht bei dir.");
}

#[test]
fn commands_are_typed_as_people_speak() {
    let (mut game, jurgen, udo) = game_of(DOCK);
    answers(
        &mut game,
        udo,
        "nimm helm => Du nimmst einen weißen Raumhelm.
        gib helm => Es fehlt noch: EMPFÄNGER.
        tu helm in kiste => Du legst
        nimm helm aus der kiste heraus => Du nimmst
        steck helm in kiste => Du legst
        nimm helm aus kiste => Du nimmst
        lass helm fallen => Du lässt
        schau auf kiste => Die Kiste
        umschauen => Das Dock
        punkte => Udo
        ? => Befehle
        hilfe beenden => Eingabe: ende
        hilfe lächle => `lächle` ist eine Geste.
        wink jürgen zu => Du winkst Jürgen zu.
        geh in die brücke => Die Brücke
        rein => Das Dock
        betritt die brücke => Die Brücke
        lauf nach norden => Das Dock
        stopp => Du bleibst stehen.
        geh raus => Die Brücke",
    );
    let (robo, dock) = (game.find("p:robo"), game.find("p:deck"));
    game.world(|world| world.link(robo, Position::default(), dock));
    game.read(jurgen);
    game.world(|world| world.perform(robo, "wink"));
    assert_eq!(game.read(jurgen), "Robo zwinkert.");
    game.reword("de", "stdlib", "command-north =\n .words = bug vorn");
    answers(&mut game, udo, "geh vorn => Das Dock");
}

#[test]
fn a_builder_digs_by_a_german_direction_and_states_a_form() {
    let (mut game, ..) = station();
    let chef = game.join_as("Chef", Role::Admin);
    game.run(chef, "@set p:baer Forms.of.acc einen alten Bären");
    assert_eq!(game.run(chef, "nimm bär"), "Du kannst den alten Bären nicht nehmen.");
    assert!(game.run(chef, "@dig n schacht").contains("has an exit north already"));
    assert!(game.run(chef, "@dig osten schacht").ends_with("Ausgänge: Westen."));
}

fn keys(language: &str) -> BTreeSet<String> {
    let folder = format!("{}/locales/{language}", env!("CARGO_MANIFEST_DIR"));
    let (mut keys, mut id) = (BTreeSet::new(), String::new());
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for (key, _) in text.lines().filter_map(|line| line.split_once(" =")) {
            if key.starts_with(char::is_alphabetic) {
                id = key.into();
                keys.insert(id.clone());
            } else if key.trim_start().starts_with('.') {
                keys.insert(format!("{id}{}", key.trim_start()));
            }
        }
    }
    keys
}

#[test]
fn no_message_is_missing_or_malformed() {
    let (english, german) = (keys("en"), keys("de"));
    assert!(english.len() > 400);
    assert_eq!(Vec::from_iter(english.symmetric_difference(&german)), Vec::<&String>::new());
    let (mut game, ..) = station();
    game.reword("de", "stdlib", "get = { $nichts }");
    let notices = game.notices().join("\n");
    assert_eq!(notices.matches(".ftl:").count(), 1, "only the owner's is malformed: {notices}");
}

#[test]
fn lists_chains_voices_and_gestures_are_german_too() {
    let (mut game, jurgen, udo) = station();
    let gestures = game.run(udo, "gesten");
    for word in gestures.lines().skip(1).flat_map(str::split_whitespace) {
        let told = game.run(udo, &format!("{word} jürgen"));
        assert!(told.starts_with("Du ") && told.contains("Jürgen"), "{word}: {told}");
    }
    answers(
        &mut game,
        jurgen,
        "nimm mantel und chipkarte => Du nimmst einen Mantel.
        flüstere udo, Psst => Du flüsterst Udo zu: „Psst“
        rufe Hallo => Du rufst: „Hallo“
        tratsch Na? => [tratsch] Jürgen: Na?
        süden ist falsch => Um dorthin zu gehen, gib nur `süden` ein.",
    );
    game.run(jurgen, "befehlskette");
    game.run(jurgen, "wirf chipkarte;u");
    game.ticks(2);
    let cellar = game.find("p:keller");
    assert_eq!(game.world(|world| Ok(world.target::<Position>(jurgen))), Some(cellar));
}
