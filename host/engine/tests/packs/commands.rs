use mudhost_testkit::{Build, Role};

use crate::{assert_has, game, pack, source};

fn base() -> Build {
    pack(
        "base",
        "fn echo(world: &mut World, call: &Call) -> Outcome { Ok(world.tell(call.actor, format!(\"{}: {}\", call.word, call.args))) }",
        r#"
        pack.command("north", |world, _| say(world, "north")).fixed_alias("n");
        pack.command("northeast", |world, _| say(world, "northeast"));
        pack.command("say", echo).alias("'").usage("say WORDS").help("Speaks.\nOut loud.");
        pack.command("suicide", echo).exact();
        pack.command("dig", echo).role(Role::Builder);
        "#,
    )
}

#[test]
fn words_prefixes_roles_and_suggestions() {
    let mut game = game(&[&base()]);
    game.join("Ann");
    game.check(
        "
        Ann> NOR
        north
        Ann> northe
        northeast
        Ann> 'hi  there
        ': hi  there
        Ann> s Hi
        s: Hi
        Ann> sui
        To use `suicide`, type it in full.
        Ann> q
        To use `quit`, type it in full.
        Ann> nroth
        There is no command `nroth`. Did you mean `north`?
        Ann> dig
        There is no command `dig`. Type `help` for a list.
        Ann> @packs
        There is no command `@packs`. Type `help` for a list.
        Ann> help '
        Usage: say WORDS
        Also: '
        Speaks.
        Out loud.
        Ann>
        ",
    );
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    assert_eq!(game.run(bob, "dig it"), "dig: it");
    assert_has(game.run(bob, "@unload base"), &["There is no command"]);
    assert!(game.run(bob, "help").contains("dig") && !game.run(ann, "help").contains("dig"));
    assert_eq!(game.admin("@history").unwrap_err(), "Usage: @history PACK");
    assert_eq!(
        game.admin("@reload bsae").unwrap_err(),
        "There is no pack `bsae`; did you mean `base`?"
    );
}

#[test]
fn a_later_pack_overrides_a_command_until_it_is_removed() {
    let register = r#"
        pack.command("say", |world, call| { world.call_replaced(&call.args.to_uppercase())?; say(world, "(loudly)") });
        pack.command("north", |world, _| say(world, "admins fly")).role(Role::Admin);
        command(pack, "nap", |world, _| world.call_replaced(""));
    "#;
    let mut game =
        game(&[&base(), &source("addon", "", register).dependency(r#"base = "1""#).build()]);
    let ann = game.join("Ann");
    game.check("Ann> 'hi\nsay: HI\n(loudly)\nAnn> n\nnorth\nAnn> nap\nfalse");
    game.admin("@unload addon").unwrap();
    assert_eq!(game.run(ann, "say hi"), "say: hi");
}

#[test]
fn no_pack_takes_a_fixed_word_or_registers_one_twice() {
    let mut game = game(&[&base()]);
    for (register, expected) in [
        (
            r#"pack.command("quit", |_, _| Ok(()));"#,
            "cannot take the word `quit`, which host keeps",
        ),
        (
            r#"pack.command("nod", |_, _| Ok(())).alias("n");"#,
            "cannot take the word `n`, which base keeps",
        ),
        (
            r#"for _ in 0..2 { pack.command("x", |_, _| Ok(())); }"#,
            "the command x is already registered at src/lib.rs:",
        ),
    ] {
        assert_has(game.swap(&pack("later", "", register)).unwrap_err(), &[expected]);
    }
}
