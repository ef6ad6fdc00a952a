//! What `help` shows of the commands.

use mudhost_pack_api::{Color, Style, Text};

use crate::{Command, Commands};

pub const NAME: Color = Color::Cyan;

fn sorted<'c>(usable: &[&'c Command]) -> Vec<&'c Command> {
    let mut usable = usable.to_vec();
    usable.sort_by_key(|command| (command.name.starts_with('@'), &command.name));
    usable
}

pub fn overview(usable: &[&Command]) -> Text {
    let names: Vec<_> = sorted(usable).iter().map(|it| it.name.as_str()).collect();
    Text::from("Commands, most of which can be shortened:\n").styled(NAME, names.join(" ")).plain(
        "\n`help COMMAND` explains one, `help commands` sums up each, and `help search WORDS` \
         looks through all the help.",
    )
}

pub fn table(usable: &[&Command]) -> Text {
    let usable = sorted(usable);
    let width = usable.iter().map(|command| command.name.chars().count()).max().unwrap_or(0);
    let mut text = Text::from("`help COMMAND` says more of each.");
    for command in usable {
        text.push(NAME, format!("\n  {:width$}", command.name));
        text.push(Style::PLAIN, format!("  {}", command.help.lines().next().unwrap_or_default()));
    }
    text
}

pub fn page(commands: &Commands, command: &Command) -> Text {
    let mut text = Text::from("Usage: ").styled(NAME, &command.usage);
    if let aliases @ [_, ..] = commands.aliases(&command.name) {
        text.push(Style::PLAIN, format!("\nAlso: {}", aliases.join(" ")));
    }
    if !command.help.is_empty() {
        text.push(Style::PLAIN, format!("\n{}", command.help));
    }
    text
}
