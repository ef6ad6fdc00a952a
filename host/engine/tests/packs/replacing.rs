//! A later pack replaces a function, and calls the one that it replaced.

use mudhost_pack_api::Role;
use mudhost_testkit::Build;

use crate::{assert_has, faulty_game, source};

const TREE: &str = r#"[entity.stall]
[tree.quote]
on = "Asked"
do = [{ price = { base = 3, bonus = 1000, result = "$it" } }, { tell = { to = "$who", text = "$it" } }]"#;

fn items(more_fields: &str) -> String {
    format!(
        r#"#[Node] #[data(pack = "shop", returns = u32, safe)] struct Price {{ base: u32, {more_fields} }}
        #[Event] #[data(pack = "shop")] struct Asked {{ who: Entity }}"#
    )
}

fn shop() -> Build {
    let register = r#"pack.event::<Asked>();
        pack.function(|_, it: Price| if it.base > 99 { fault("too dear") } else { Ok(it.base + it.bonus) });
        command(pack, "price", |world, call| world.call(Price { base: call.args.parse()?, bonus: 0 }));
        command(pack, "peek", |world, _| world.call_replaced_function(Price { base: 1, bonus: 0 }));
        pack.command("ask", |world, call| world.emit(Asked { who: call.actor }).map(drop));"#;
    source("shop", &items("#[data(default)] bonus: u32"), register).build().data("a.toml", TREE)
}

/// It was built before `Price` had a `bonus`.
fn replacer(name: &str, base: &str) -> Build {
    let register = format!(
        "pack.replace_function(|world, it: Price| world.call_replaced_function(Price {{ base: {base} }}));"
    );
    source(name, &items(""), &register).dependency("shop = '1'").build()
}

#[test]
fn replacements_run_in_pack_order_for_packs_and_trees() {
    let mut game =
        faulty_game(&[&shop(), &replacer("levy", "it.base + 1"), &replacer("tax", "it.base * 2")]);
    let ann = game.join_as("Ann", Role::Admin);
    assert_eq!([game.run(ann, "price 5"), game.run(ann, "ask")], ["11", "1007"]);
    assert_has(
        game.admin("@packs shop").unwrap(),
        &["a call of shop:Price runs tax's function, which replaces levy's"],
    );
    assert_has(
        game.run(ann, "@trace price 5"),
        &["tax's function shop:Price", "levy's function shop:Price"],
    );

    game.run(ann, "price 50");
    let notices = game.notices();
    assert!(matches!(&notices[..], [it] if it.contains("shop:function Price")), "{notices:?}");
    assert_has(&notices[0], &["called by levy:function shop:Price"]);
    game.run(ann, "peek");
    assert_has(game.notices().concat(), &["only a replacement of shop:Price"]);

    game.admin("@unload levy").unwrap();
    assert_eq!(game.admin("price 5").unwrap(), "10");
    game.admin("@unload tax").unwrap();
    assert_eq!(game.admin("price 5").unwrap(), "5");
}

#[test]
fn a_replacement_that_is_paused_is_passed_over() {
    let with_rate = |version: u32, base: &str| {
        let items = items("")
            + &format!("#[Resource] #[derive(Default)] #[data(version = {version})] struct Rate;");
        let register = format!(
            "pack.resource::<Rate>().migrate(1, |it: Rate, _| Ok(it));
            pack.on_load(|world, _| world.set_resource(Rate));
            pack.replace_function(|_, it: Price| {base});"
        );
        source("tax", &items, &register).dependency("shop = '1'").build()
    };
    let mut game = faulty_game(&[&shop(), &with_rate(1, "Ok(0)")]);
    // It has no way back, so it is paused and not rolled back.
    game.swap(&with_rate(2, r#"fault("broken")"#)).unwrap();
    (0..3).for_each(|_| _ = game.admin("price 5").unwrap_err());
    assert_has(game.admin("@packs").unwrap(), &["tax:function shop:Price is paused"]);
    assert_eq!(game.admin("price 5").unwrap(), "5");
    game.admin("@resume tax").unwrap();
    game.admin("price 5").unwrap_err();
}
