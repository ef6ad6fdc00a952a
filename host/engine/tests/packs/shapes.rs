//! A type may change in any way while the world holds no value of it.

use mudhost_testkit::Build;

use crate::{assert_has, game, pack};

fn build(declaration: &str, value: &str, register: &str) -> Build {
    let commands = format!(
        r#"{register};
        command(pack, "put", |world, call| world.insert(call.actor, {value}));
        command(pack, "get", |world, call| Ok(world.get::<Size>(call.actor)));
        command(pack, "clear", |world, call| Ok(world.remove::<Size>(call.actor)));
        pack.on_unload(|world, _| {{
            let marked = world.players().into_iter().find(|&it| world.has_tag(it, "marked"));
            marked.map_or(Ok(()), |it| world.insert(it, {value}))
        }});"#
    );
    pack("p", declaration, &commands)
}

fn whole() -> Build {
    build("#[Component] struct Size { cm: i32 }", "Size { cm: 7 }", "pack.component::<Size>()")
}

/// Its rows are as long as those of [`whole`], so either would be read as the other.
fn fraction() -> Build {
    build("#[Component] struct Size { cm: f32 }", "Size { cm: 1.5 }", "pack.component::<Size>()")
}

#[test]
fn a_field_changes_its_type_and_nothing_is_misread() {
    let mut game = game(&[&whole()]);
    let ann = game.join("Ann");
    game.run(ann, "put");
    game.ticks(2);
    assert_has(
        game.swap(&fraction()).unwrap_err(),
        &["has no migration", "The world holds 1 of it"],
    );
    game.admin("@unset *Ann Size").unwrap();
    game.admin("@reload p").unwrap();
    assert_has(game.admin("@undo").unwrap_err(), &["p:Size has since changed its form"]);

    game.run(ann, "put");
    game.restart();
    let ann = game.join("Ann");
    assert_eq!(game.run(ann, "get"), "Some(Size { cm: 1.5 })");
    assert_has(
        game.admin("@restore Ann from tick=1").unwrap(),
        &["`p:Size` is left out", "i32 is now f32"],
    );
    let why = game.admin("@why *Ann Size").unwrap();
    assert_has(&why, &["{ cm = 1.5 }", "a value of an earlier form"]);
    assert_eq!(why.matches("cm =").count(), 1, "{why}");

    assert_has(
        game.admin("@rollback p").unwrap_err(),
        &["could not read what is stored", "f32 is now i32"],
    );
    game.run(ann, "clear");
    game.admin("@rollback p").unwrap();
    game.run(ann, "put");
    assert_eq!(game.run(ann, "get"), "Some(Size { cm: 7 })");
}

#[test]
fn a_value_that_an_unload_hook_stores_is_not_misread() {
    let mut game = game(&[&whole()]);
    let ann = game.join("Ann");
    game.world(|world| world.tag(ann, "marked"));
    assert_has(game.swap(&fraction()).unwrap_err(), &["has no migration", "as it left"]);
    assert_eq!(game.run(ann, "get"), "None");
}

#[test]
fn an_enum_is_migrated_to_and_from() {
    let choice = build(
        "#[Component] #[data(version = 2)] enum Size { Small, Large(i32) } #[Data] struct V1 { cm: i32 }",
        "Size::Small",
        "pack.component::<Size>().migrate(1, |old: V1, _| Ok(Size::Large(old.cm)))
            .migrate_back(2, |new: Size, _| Ok(V1 { cm: if let Size::Large(cm) = new { cm + 1 } else { 0 } }))",
    );
    let mut game = game(&[&whole()]);
    let ann = game.join("Ann");
    game.run(ann, "put");
    game.swap(&choice).unwrap();
    assert_eq!(game.run(ann, "get"), "Some(Large(7))");
    game.admin("@rollback p").unwrap();
    assert_eq!(game.run(ann, "get"), "Some(Size { cm: 8 })");

    // With no values, a version needs no steps.
    game.admin("@reload p").unwrap();
    game.run(ann, "clear");
    game.swap(&fraction()).unwrap();
}
