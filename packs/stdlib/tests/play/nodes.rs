//! The nodes for words, places, wearing and following.

use mudhost_pack_api::Role;

use crate::yard;

/// A verb of the room for each tree, which says `no` if it fails.
fn trees(trees: &[(&str, &str)]) -> String {
    let words: Vec<_> = trees.iter().map(|it| it.0).collect();
    let tree = |(verb, nodes): &(&str, &str)| {
        format!(
            "[tree.{verb}]\non = 'VerbUsed.thing'\nfor = 'yard'\n\
             do = [\"$verb == '{verb}'\", {{ sequence = [{nodes}], refusal = 'no' }}]\n"
        )
    };
    format!("Verbs.words = {words:?}\n{}", trees.iter().map(tree).collect::<String>())
}

#[test]
fn a_word_is_found_whole_in_any_case_and_script() {
    let cases = [
        ("friend", "Speak, FRIEND, and enter", "friendly unfriend"),
        ("open sesame", "I say: Open,  sesame!", "open the sesame"),
        ("hello|good day|", "Good day to you", "good"),
        ("guard", "the guard's hat", "guard2"),
        ("Straße", "die STRASSE hier", "strassen"),
        ("café", "CAFE\u{301} now", "cafe"),
        ("ΟΔΟΣ", "οδος, λοιπόν", "οδοσα"),
        ("Друг", "скажи ДРУГ", "другой"),
        ("İzmir", "izmir", "izmirli"),
        ("開け", "ゴマ開けよ", "開く"),
        ("नमस्ते", "नमस्ते दोस्त", "नमस"),
    ];
    let tree = |(at, (word, ..)): (usize, &(&str, &str, &str))| {
        format!(
            "[tree.t{at}]\non = 'Said.room'\nfor = 'yard'\ndo = [\
             {{ contains_word = {{ text = '$words', word = '{word}' }} }}, \
             {{ tell = {{ to = '$speaker', text = 'found {at}' }} }}]\n"
        )
    };
    let (mut game, ann, _) = yard(&cases.iter().enumerate().map(tree).collect::<String>());
    for (at, (_, with, without)) in cases.iter().enumerate() {
        let mut found =
            |text| game.run(ann, &format!("say {text}")).lines().skip(1).collect::<String>();
        assert_eq!((found(with), found(without)), (format!("found {at}"), String::new()), "{with}");
    }
}

#[test]
fn a_tree_asks_what_lies_in_a_place_and_what_is_worn() {
    let name_it = "{ tell = { to = '$actor', text = '{$it.Description.name}' } }";
    let count_it = "{ tell = { to = '$actor', text = '{count($it)}' } }";
    let data = trees(&[
        ("zall", &format!("{{ contents = {{ place = '$self', result = '$it' }} }}, {count_it}")),
        (
            "zhats",
            &format!(
                "{{ contents = {{ place = '$self', what = 'hat', result = '$it' }} }}, {count_it}"
            ),
        ),
        (
            "zpair",
            &format!(
                "{{ find_in = {{ place = '$self', what = 'hat', count = 2, result = '$it' }} }}, {name_it}"
            ),
        ),
        (
            "zwears",
            &format!(
                "{{ wears = {{ entity = '$actor', item = 'hat', result = '$it' }} }}, {name_it}"
            ),
        ),
        (
            "zhead",
            &format!(
                "{{ worn_in = {{ entity = '$actor', slot = 'stdlib:head', result = '$it' }} }}, {name_it}"
            ),
        ),
        (
            "zon",
            "{ carries = { entity = '$actor', item = 'hat', result = '$it' } }, { put_on = '$it' }",
        ),
        (
            "zoff",
            "{ worn_in = { entity = '$actor', slot = 'stdlib:head', result = '$it' } }, { take_off = '$it' }",
        ),
        (
            "zfloor",
            "{ find_in = { place = '$self', what = 'hat', result = '$it' } }, { put_on = '$it' }",
        ),
    ]);
    let (mut game, ..) = yard(&format!(
        r#"Stocked.with = [{{ template = "hat", count = 2 }}, {{ template = "crown" }}]
        {data}
        [template.hat]
        Item = {{}}
        Wearable.slot = "stdlib:head"
        Description.name = "a hat"
        [template.crown]
        Item = {{}}
        Wearable.slot = "stdlib:head"
        Description.name = "a crown"
        [tree.curse]
        on = "ItemRemoved.item"
        for = "crown"
        do = [{{ cancel = true }}]"#
    ));
    let cat = game.join_as("Cat", Role::Builder);
    game.run(cat, "@invisible");
    let ann = game.join("Ann");
    for (line, reply) in [
        ("zall", "5"),
        ("zhats", "2"),
        ("zpair", "a hat"),
        ("zfloor", "no"),
        ("get hat", "You take a hat."),
        ("zpair", "no"),
        ("zwears", "no"),
        ("zhead", "no"),
        ("zon", "You put on a hat."),
        ("zon", "no"),
        ("zwears", "a hat"),
        ("zoff", "You take off a hat."),
        ("get crown", "You take a crown."),
        ("wear crown", "You put on a crown."),
        ("zwears", "no"),
        ("zoff", "no"),
        ("zon", "no"),
        ("zhead", "a crown"),
    ] {
        assert_eq!(game.run(ann, line), reply, "{line}");
    }
}

#[test]
fn a_tree_starts_and_stops_following() {
    let data = trees(&[
        ("zheel", "{ follow = { entity = 'dog', leader = '$actor' } }"),
        ("zchase", "{ follow = { entity = '$actor', leader = 'dog' } }"),
        ("zstay", "{ stop_following = 'dog' }"),
        (
            "zwhom",
            "{ leader_of = { entity = 'dog', result = '$it' } }, { tell = { to = '$actor', text = '{$it.Description.name}' } }",
        ),
        (
            "zmine",
            "{ followers = { leader = '$actor', result = '$it' } }, { tell = { to = '$actor', text = '{count($it)}' } }",
        ),
    ]);
    let dog = "[entity.dog]\nNpc = {}\nDescription.name = 'a dog'\nPosition = 'yard'";
    let (mut game, ..) = yard(&format!("{data}{dog}"));
    game.check(
        "Ann> zwhom
        no
        Ann> zheel
        A dog starts to follow you.
        Bob| A dog starts to follow Ann.
        Ann> zheel
        no
        Ann> zchase
        no
        Bob> zwhom
        Ann
        Ann> zmine
        1
        Ann> zstay
        A dog stops following you.
        Ann> zstay
        no",
    );
}
