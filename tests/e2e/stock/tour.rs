//! What the quests never call for: all the help, every command misused, and the login's refusals.

use super::terminal::Terminal;
use crate::rig::{Server, assert_has};

/// Lines that get further than a refusal, in the packs that the quests do not use.
const ERRANDS: &str = "balance; deposit 5; deposit all; balance; withdraw all; withdraw all coins
    auction sell cap for 5; auction; auction show 1; bid 1 9; auction cancel 1
    pingpong; serve; pingpong; minds forget; pray list; pray; pray to nobody; help bash
    mail send Wren xyzzy; plugh; .show; .; mail; mail read 1; mail delete 1; tell Rival xyzzy
    examine me; examine rimefire; xyzzy; help search xyzzy
    south; south; east; down; get rod; fish; get worm from tub; fish with rod; fish; fish; reel
    examine rod; examine worm; examine slate; talk to nan";

pub fn every_command(terminal: &mut Terminal) {
    ERRANDS.split([';', '\n']).for_each(|line| _ = terminal.ask(line.trim()));
    assert_has(&terminal.ask("look"), "The jetty");
    let topics = terminal.ask("help topics");
    for topic in topics.rsplit_once(": ").unwrap().1.trim_end_matches('.').split(", ") {
        terminal.ask(&format!("help {topic}"));
    }
    for name in first_words(&terminal.ask("settings")) {
        terminal.ask(&format!("settings {name}"));
        if name != "prompt" {
            terminal.ask(&format!("settings {name} xyzzy"));
        }
    }
    let commands = first_words(&terminal.ask("help commands"));
    assert!(commands.len() > 70, "{commands:?}");
    for name in commands {
        assert_has(&terminal.ask(&format!("help {name}")), &name);
        for arguments in ["", "xyzzy", "7 xyzzy plugh"].into_iter().filter(|_| name != "quit") {
            terminal.ask(&format!("{name} {arguments}"));
            // It leaves an editor, and is no answer to any other question.
            let is_free = (0..4).any(|_| {
                terminal.prompt() == "> " || {
                    terminal.ask(".cancel");
                    false
                }
            });
            assert!(is_free, "`{name} {arguments}` keeps asking {}", terminal.prompt());
        }
    }
    terminal.quit();
}

/// Of the rows of a table.
fn first_words(table: &str) -> Vec<String> {
    let rows = table.lines().filter_map(|line| line.strip_prefix("  "));
    rows.filter_map(|row| row.split_whitespace().next()).map(Into::into).collect()
}

pub fn the_login(server: &Server) -> Terminal {
    let mut terminal = Terminal::connect(server);
    for line in ["", "7", "connect", "create Wren swordfish", "Xyzzy", "no"] {
        terminal.ask(line);
    }
    for line in ["Wren", "plugh", "connect Wren swordfish"] {
        terminal.ask(line);
    }
    assert_eq!(terminal.prompt(), "> ", "{:?}", terminal.exchanges);
    terminal
}
