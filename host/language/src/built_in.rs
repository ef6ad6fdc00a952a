//! The catalogues of the host and the web client, which are in the binary.

use mudhost_wire::LocaleFile;

macro_rules! files {
    ($($language:literal)* ; $files:tt) => { [$(files!(@each $language $files)),*] };
    (@each $language:literal [$($pack:literal $file:literal),*]) => {
        [$(($language, $pack, $file, include_str!(concat!("../locales/", $language, "/", $pack, "/", $file)))),*]
    };
}

pub fn of(wanted: &str) -> impl Iterator<Item = LocaleFile> {
    let files = files!("en" "de"; ["host" "commands.ftl", "host" "notices.ftl", "host" "login.ftl", "host" "terminal.ftl", "web" "client.ftl"]);
    let own = files.into_iter().flatten().filter(move |(_, pack, ..)| *pack == wanted);
    own.map(|(language, pack, file, text)| LocaleFile {
        pack: pack.into(),
        language: language.into(),
        is_owners: false,
        path: format!("mudhost's own {language}/{pack}/{file}"),
        text: text.into(),
    })
}
