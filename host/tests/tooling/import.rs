use crate::{
    bare::install,
    server::{Player, Server, wait_for},
    shell::{Shell, assert_says},
};

pub const AREA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/circle/tests/areas/tba");

#[test]
fn an_import_is_whole_or_leaves_nothing() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(&format!("mkdir lib; cp -r '{AREA}' lib/world"));
    let import = "mudhost import circle lib --name mill";

    shell.edit("lib/world/mob/400.mob", "6d6+300", "lots");
    let before = shell.files();
    assert_says(&shell.fails(import), "lib/world/mob/400.mob:9: in #40000, expected level");
    assert_says(&shell.fails("mudhost import circle lib/world/mob --name mill"), "no `wld` folder");
    assert_says(&shell.fails("mudhost import circle lib --name ../mill"), "cannot name a new pack");
    assert_says(&shell.fails("mudhost import smaug lib --name mill"), "\"smaug\" is unsupported");
    assert_eq!(shell.files(), before);

    shell.edit("lib/world/mob/400.mob", "lots", "6d6+300");
    shell.ok("mkdir packs; touch manifests");
    shell.fails(import);
    assert_eq!(shell.ok("rm manifests; ls -A packs"), "");

    let printed = shell.ok(import);
    for line in ["5 rooms", "2 triggers", "cannot run without", "\"mill:room-40000\""] {
        assert_says(&printed, line);
    }
    assert!(shell.has("manifests/mill.toml") && shell.has("packs/mill/not-imported.txt"));
    let made = shell.files();
    assert_says(&shell.fails(import), "already exists");
    assert_eq!(shell.files(), made);
}

const MILL: &str = "packs/mill/data/zones/400-millbrook.toml";

#[test]
fn replacing_from_the_world_alone_does_not_take_away_the_rest() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(&format!(
        "cp -r '{AREA}/../lib' lib; rm -r lib/plr* lib/etc lib/house
         mudhost import circle lib --name old"
    ));
    let (made, replace) = (shell.files(), "mudhost import circle lib/world --name old --replace");
    assert_says(&shell.fails(replace), "packs/old/data/socials.toml");
    assert_eq!(shell.files(), made);
    shell.ok(&format!("{replace} --force"));
    assert!(!shell.has("packs/old/data/socials.toml"));
}

#[test]
fn replacing_refuses_edits_and_loses_none() {
    let (_dir, shell) = Shell::in_empty_folder();
    let replace = format!("mudhost import circle '{AREA}' --name mill --replace");
    shell.ok(&format!("{replace}; cd packs/mill/data; rm gateway.toml; echo '# Mine.' >mine.toml"));
    shell.ok(&replace);
    assert!(shell.has("packs/mill/data/mine.toml") && !shell.has("packs/mill/data/gateway.toml"));
    assert!(!shell.has("replaced"));

    shell.edit(MILL, "The Yard", "The Lawn");
    assert_says(&shell.fails(&replace), MILL);
    shell.ok(&format!("{replace} --force"));
    assert_says(&shell.read("replaced/mill-1/data/zones/400-millbrook.toml"), "The Lawn");
    assert_says(&shell.read(MILL), "The Yard");

    // As mudhost 1.0 left it.
    shell.ok(&format!(
        "rm packs/mill/imported.txt packs/mill/data/quests.toml
         sed -i /dg-scripts/d manifests/mill.toml
         echo '[template.spell-of-old]' >>packs/mill/data/using.toml
         find packs/mill -type f -exec touch -d 2020-01-01 {{}} +; touch {MILL}"
    ));
    assert_says(&shell.fails(&replace), MILL);
    assert_says(&shell.ok(&format!("touch -d 2020-01-01 {MILL}; {replace}")), "replaced/mill-2/");
    assert_says(&shell.read("manifests/mill.toml"), "dg-scripts");
    assert_says(&shell.read("packs/mill/data/removed.toml"), "spell-of-old");

    shell.ok("mkdir -p packs/own/data");
    assert_says(&shell.fails(&replace.replace("name mill", "name own")), "already exists");
}

#[test]
fn an_import_turns_its_packs_on_and_a_second_lets_players_keep_their_things() {
    let (_dir, game) = Shell::in_new_game();
    ["stdlib", "classic-rpg", "diku", "dg-scripts"].iter().for_each(|pack| install(&game, pack));
    game.ok(&format!(
        "cp -r '{AREA}' old; rm manifests/{{angling,starter}}.toml; rm -r packs/{{angling,starter}}"
    ));
    let import = "mudhost import circle old --name score --start 40001";
    let server = Server::start(&game, "env MUDHOST_NET__COLOR=true mudhost run");
    assert_says(&game.ok(import), "type `score-gate` in the village square");
    assert!(!server.log().contains("is refused"));
    let runs = || server.status().packs.iter().any(|it| it.name == "score" && it.state == "active");
    wait_for("the pack", runs);
    let ask = |player: &mut Player, line: &str, answer: &str| {
        player.send(line);
        player.read_until(|text| text.contains(answer))
    };
    let ann = &mut server.connect();
    ask(ann, "create Ann long-secret-9", "Exits");
    ask(ann, "score-gate", "A gateway");
    ask(ann, "north", "The Yard");
    ask(ann, "get candle", "You take");
    ask(ann, "get flask", "You take");

    game.edit("old/obj/400.obj", "a candle~", "a @Ytaper@n~");
    game.edit("old/obj/400.obj", "#40007", "#40017");
    game.ok(&format!("{import} --replace"));
    wait_for("the new data", || ask(ann, "inventory", "a flask").contains("taper"));
    ask(ann, "inventory", "93mtaper");
}

#[test]
fn an_unpacked_archive_brings_the_packs_without_cargo() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok("mudhost init archive --no-build; cp $(command -v mudhost) archive/
         for pack in $(ls archive/packs | tr - _); do echo $pack >archive/packs/lib$pack.so; done
         PATH= archive/mudhost init game --bare");
    shell.ok(&format!("PATH= archive/mudhost -C game import circle '{AREA}' --name mill"));
    assert_eq!(shell.ok("cat game/packs/*.so"), "classic_rpg\nclimate\ndg_scripts\ndiku\nstdlib\n");
    assert!(!shell.ok("cat game/manifests/{classic-rpg,d*}.toml").contains("disabled"));
}
