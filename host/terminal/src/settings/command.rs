//! The words of the `settings` command.

use std::ops::RangeInclusive;

use super::{Capabilities, Colors, Settings};

const WIDTHS: RangeInclusive<u16> = 20..=super::MAX_WIDTH;
const HEIGHTS: RangeInclusive<u16> = 5..=1000;
const MAX_PROMPT_LETTERS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Color,
    Width,
    Paging,
    Prompt,
    ScreenReader,
    Charset,
}

const ALL: [(Setting, &str, &str); 6] = [
    (Setting::Color, "color", "auto, on, off, 16, 256 or true"),
    (Setting::Width, "width", "auto, or 20 to 1000 columns"),
    (Setting::Paging, "paging", "auto, off, or 5 to 1000 lines"),
    (
        Setting::Prompt,
        "prompt",
        "auto, or up to 200 letters, where {view.field} shows a value (see `help prompt`)",
    ),
    (Setting::ScreenReader, "screenreader", "auto, on or off"),
    (Setting::Charset, "charset", "auto, utf-8 or ascii"),
];

#[derive(Debug, PartialEq)]
pub enum Request {
    List,
    Explain(Setting),
    Change(Setting, Settings),
}

/// The error is for the player.
pub fn parse(args: &str, settings: &Settings, client: Capabilities) -> Result<Request, String> {
    let (name, value) = args.trim().split_once(' ').unwrap_or((args.trim(), ""));
    if name.is_empty() {
        return Ok(Request::List);
    }
    let name = name.to_lowercase().replace(['-', '_'], "").replace("colou", "colo");
    let found: Vec<_> = ALL.iter().filter(|(_, known, _)| known.starts_with(&name)).collect();
    let [&(setting, name, values)] = found[..] else {
        return Err(format!("Name one of the settings: {}.", ALL.map(|it| it.1).join(", ")));
    };
    if value.trim().is_empty() {
        return Ok(Request::Explain(setting));
    }
    let mut changed = settings.clone();
    (setting.set(&mut changed, value.trim(), client))
        .ok_or_else(|| format!("Nothing was changed: {name} takes {values}."))?;
    Ok(Request::Change(setting, changed))
}

impl Request {
    /// `client` and `prompt` are what `auto` means here.
    pub fn reply(&self, settings: &Settings, client: Capabilities, prompt: &str) -> String {
        let describe = |setting: Setting| setting.describe(settings, client, prompt);
        match *self {
            Self::List => {
                let lines = ALL.map(|(setting, ..)| describe(setting)).join("\n");
                format!(
                    "{lines}\n`settings NAME` shows the choices. `settings NAME VALUE` sets one."
                )
            }
            Self::Explain(setting) => {
                format!("{}\nIt takes {}.", describe(setting), ALL[setting as usize].2)
            }
            Self::Change(setting, _) => describe(setting),
        }
    }
}

impl Setting {
    fn set(self, settings: &mut Settings, value: &str, client: Capabilities) -> Option<()> {
        let word = value.to_lowercase();
        let number = |range: RangeInclusive<u16>| word.parse().ok().filter(|it| range.contains(it));
        match (self, word.as_str()) {
            (Self::Color, "auto") => settings.color = None,
            (Self::Color, "on") => settings.color = Some(client.color.max(Colors::Sixteen)),
            (Self::Color, "off") => settings.color = Some(Colors::Off),
            (Self::Color, "16") => settings.color = Some(Colors::Sixteen),
            (Self::Color, "256") => settings.color = Some(Colors::Indexed),
            (Self::Color, "true") => settings.color = Some(Colors::True),
            (Self::Width, "auto") => settings.width = None,
            (Self::Width, _) => settings.width = Some(number(WIDTHS)?),
            (Self::Paging, "auto" | "on") => settings.paging = None,
            (Self::Paging, "off" | "0") => settings.paging = Some(0),
            (Self::Paging, _) => settings.paging = Some(number(HEIGHTS)?),
            (Self::Prompt, "auto" | "default") => settings.prompt = None,
            (Self::Prompt, _) if value.chars().count() <= MAX_PROMPT_LETTERS => {
                // A space at the end of a line cannot be seen, so only quotes say there is none.
                let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                settings.prompt = Some(quoted.map_or(format!("{value} "), Into::into));
            }
            (Self::ScreenReader, "auto") => settings.screen_reader = None,
            (Self::ScreenReader, "on" | "off") => settings.screen_reader = Some(word == "on"),
            (Self::Charset, "auto") => settings.ascii = None,
            (Self::Charset, "ascii" | "utf-8" | "utf8") => settings.ascii = Some(word == "ascii"),
            _ => return None,
        }
        Some(())
    }

    fn describe(self, settings: &Settings, client: Capabilities, prompt: &str) -> String {
        let shown = client.with(settings);
        let (is_chosen, value) = match self {
            Self::Color => {
                let colors = ["off", "16", "256", "true"][shown.color as usize];
                (settings.color.is_some(), colors.into())
            }
            Self::Width => {
                let width = settings.width.or(shown.width);
                (settings.width.is_some(), width.map_or("the window's".into(), |it| it.to_string()))
            }
            Self::Paging => match settings.paging.unwrap_or(shown.height) {
                0 => (settings.paging.is_some(), "off".into()),
                height => (settings.paging.is_some(), format!("{height} lines")),
            },
            Self::Prompt => {
                let template = settings.prompt.as_deref().unwrap_or(prompt);
                (settings.prompt.is_some(), format!("\"{template}\""))
            }
            Self::ScreenReader => {
                let mode = if shown.screen_reader { "on" } else { "off" };
                (settings.screen_reader.is_some(), mode.into())
            }
            Self::Charset => {
                let charset = if settings.ascii.unwrap_or(shown.ascii) { "ascii" } else { "utf-8" };
                (settings.ascii.is_some(), charset.into())
            }
        };
        let is_for_telnet = matches!(self, Self::Width | Self::Paging | Self::Charset);
        let note = match is_chosen {
            false => " (auto)",
            true if is_for_telnet && client.width.is_none() => " (on telnet)",
            true => "",
        };
        format!("{}: {value}{note}", ALL[self as usize].1)
    }
}
