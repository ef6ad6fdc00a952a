//! Follows the page on working as a team, in a game that has nothing to compile.

use super::{page, reader::Reader};
use crate::shell::{Shell, assert_says};

#[test]
fn a_team_can_follow_its_page() {
    let (dir, mut shell) = Shell::in_empty_folder();
    let root = dir.path().display();
    shell.env.insert("HOME", root.to_string());
    shell.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    shell.write("mygame/.gitignore", page::read("host/templates/gitignore"));
    shell.ok("git init -q --bare -b main remote; mkdir srv; mudhost -C mygame new first --data");
    let mut reader = Reader::new(shell);
    reader.placeholders = vec![
        ("URL", format!("{root}/remote")),
        ("/srv/", format!("{root}/srv/")),
        ("ssh mud@example.org", "sh -c".into()),
        ("cargo test --locked", "true".into()),
    ];
    reader.follow(&page::blocks("docs/team.md"));
    let live = Shell { dir: dir.path().join("srv/mygame"), ..reader.shell.clone() };
    assert_says(&live.ok("mudhost ctl '@examine gate'"), "Keep out");
    assert_eq!(live.ok("git status --porcelain"), "");
    assert_eq!(live.ok("git rev-parse HEAD"), reader.shell.ok("git rev-parse HEAD"));
}
