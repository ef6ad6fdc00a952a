use mudhost_testkit::Build;

use crate::shell::{Shell, assert_says};

#[test]
fn a_message_is_found_by_its_words_as_the_game_would_word_it() {
    let (_dir, game) = Shell::in_empty_folder();
    game.write("mudhost.toml", "game.language = 'de'");
    game.write("manifests/shop.toml", "name = 'shop'\nversion = '1.0.0'");
    let english = "# Over the door.\nsign = Open\n  .back = Shut\nwave = {actor} [wave] a tape.\n";
    game.write("packs/shop/locales/en/a.ftl", english);
    game.write("packs/shop/locales/de/a.ftl", "sign = Offen\n  .back = Zu\n");
    game.write("locales/de/shop.ftl", "sign = Maßband\n");
    let heading = "### To reword one, copy it to locales/de/shop.ftl\n\n";
    assert_eq!(
        game.ok("mudhost messages MASSBAND zu"),
        format!("{heading}# Over the door.\nsign = Maßband\n    .back = Zu\n")
    );
    assert_eq!(
        game.ok("mudhost messages shop 'a tape'"),
        format!("{heading}# Not translated.\nwave = {{ actor }} [wave] a tape.\n")
    );
    assert_says(&game.fails("mudhost messages shoq"), "one of these: host, web, shop");
}

#[test]
fn the_output_for_a_pack_is_valid_as_the_owners_file() {
    let (_dir, game) = Shell::in_empty_folder();
    Build::of("stdlib").install(&game.dir);
    for language in ["en", "de"] {
        game.write("mudhost.toml", format!("game.language = '{language}'"));
        for pack in ["host", "stdlib"] {
            let list = format!("mudhost messages {pack}");
            let (file, listed) = (format!("locales/{language}/{pack}.ftl"), game.ok(&list));
            assert_says(&listed, &file);
            game.write(&file, &listed);
            assert_eq!(game.ok(&list), listed.replace("# Not translated.\n", ""));
        }
    }
    game.ok("mudhost check");
}
