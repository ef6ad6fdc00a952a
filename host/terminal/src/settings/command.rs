//! The words of the `settings` command.

use std::ops::RangeInclusive;

use mudhost_language::{Catalogue, text, words};
use mudhost_text::{Text, Words, fold, spelled_out};

use super::{Capabilities, Colors, Settings};
use crate::LegacyEncoding;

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

const ALL: [Setting; 6] = [
    Setting::Color,
    Setting::Width,
    Setting::Paging,
    Setting::Prompt,
    Setting::ScreenReader,
    Setting::Charset,
];

#[derive(Debug, PartialEq)]
pub enum Request {
    List,
    Explain(Setting),
    Change(Setting, Settings),
}

/// The error is for the player.
pub fn parse(
    args: &str,
    settings: &Settings,
    client: Capabilities,
    catalogue: &Catalogue,
) -> Result<Request, Text> {
    let (name, value) = args.trim().split_once(char::is_whitespace).unwrap_or((args.trim(), ""));
    if name.is_empty() {
        return Ok(Request::List);
    }
    let Some(setting) = Setting::named(name, catalogue) else {
        let comma = text!(catalogue, "list-comma").to_string();
        let names = ALL.map(|it| it.name(catalogue)).join(&comma);
        return Err(text!(catalogue, "settings-unknown", names));
    };
    if value.trim().is_empty() {
        return Ok(Request::Explain(setting));
    }
    let mut changed = settings.clone();
    setting.set(&mut changed, value.trim(), client, catalogue).ok_or_else(|| {
        let (name, choices) = (setting.name(catalogue), setting.choices(client, catalogue));
        text!(catalogue, "settings-refused", name, choices)
    })?;
    Ok(Request::Change(setting, changed))
}

impl Request {
    /// `client` and `prompt` are what `auto` means here.
    pub fn reply(
        &self,
        settings: &Settings,
        client: Capabilities,
        prompt: &str,
        catalogue: &Catalogue,
    ) -> String {
        let describe = |it: Setting| it.describe(settings, client, prompt, catalogue).to_string();
        match *self {
            Self::List => {
                format!("{}\n{}", ALL.map(describe).join("\n"), text!(catalogue, "settings-hint"))
            }
            Self::Explain(setting) => {
                let choices = setting.choices(client, catalogue);
                format!("{}\n{}", describe(setting), text!(catalogue, "settings-takes", choices))
            }
            Self::Change(setting, _) => describe(setting),
        }
    }
}

impl Setting {
    /// A whole name wins over the start of one, and the language's own over the English.
    fn named(typed: &str, catalogue: &Catalogue) -> Option<Self> {
        let plain = |word: &str| fold(word).replace(['-', '_', ' '], "");
        let (typed, all) = (plain(typed), ALL.map(|it| (it, it.names(catalogue))));
        let spellings =
            |name: &str| [plain(name)].into_iter().chain(spelled_out(name).map(|it| plain(&it)));
        let is_whole = |name: &str| spellings(name).any(|it| it == typed);
        let is_begun = |name: &str| spellings(name).any(|it| it.starts_with(&typed));
        let tests: [&dyn Fn(&Words) -> bool; 4] = [
            &|names| names.iter().any(is_whole),
            &|names| names.understood().any(is_whole),
            &|names| names.iter().any(is_begun),
            &|names| names.understood().any(is_begun),
        ];
        let fits = tests.into_iter().find(|fits| all.iter().any(|(_, names)| fits(names)))?;
        let mut found = all.iter().filter(|(_, names)| fits(names));
        found.next().filter(|_| found.next().is_none()).map(|it| it.0)
    }

    fn names(self, catalogue: &Catalogue) -> Words {
        match self {
            Self::Color => words!(catalogue, "input-setting-color"),
            Self::Width => words!(catalogue, "input-setting-width"),
            Self::Paging => words!(catalogue, "input-setting-paging"),
            Self::Prompt => words!(catalogue, "input-setting-prompt"),
            Self::ScreenReader => words!(catalogue, "input-setting-screen-reader"),
            Self::Charset => words!(catalogue, "input-setting-charset"),
        }
    }

    fn name(self, catalogue: &Catalogue) -> String {
        self.names(catalogue).first().into()
    }

    fn choices(self, client: Capabilities, catalogue: &Catalogue) -> Text {
        let (least, most) = if self == Self::Width { WIDTHS } else { HEIGHTS }.into_inner();
        match (self, client.legacy_encoding.map(lower_name)) {
            (Self::Color, _) => text!(catalogue, "setting-color-choices"),
            (Self::Width, _) => text!(catalogue, "setting-width-choices", least, most),
            (Self::Paging, _) => text!(catalogue, "setting-paging-choices", least, most),
            (Self::Prompt, _) => {
                text!(catalogue, "setting-prompt-choices", most = MAX_PROMPT_LETTERS)
            }
            (Self::ScreenReader, _) => text!(catalogue, "setting-screen-reader-choices"),
            (Self::Charset, None) => text!(catalogue, "setting-charset-choices"),
            (Self::Charset, Some(encoding)) => {
                text!(catalogue, "setting-charset-choices-with-encoding", encoding)
            }
        }
    }

    fn set(
        self,
        settings: &mut Settings,
        value: &str,
        client: Capabilities,
        catalogue: &Catalogue,
    ) -> Option<()> {
        let word = fold(value);
        let number = |range: RangeInclusive<u16>| word.parse().ok().filter(|it| range.contains(it));
        let is_auto = words!(catalogue, "input-setting-auto").contains(value);
        let is_on = words!(catalogue, "input-setting-on").contains(value);
        let is_off = words!(catalogue, "input-setting-off").contains(value);
        match self {
            Self::Color if is_auto => settings.color = None,
            Self::Color if is_on => settings.color = Some(client.color.max(Colors::Sixteen)),
            Self::Color if is_off => settings.color = Some(Colors::Off),
            Self::Color if word == "16" => settings.color = Some(Colors::Sixteen),
            Self::Color if word == "256" => settings.color = Some(Colors::Indexed),
            Self::Color if words!(catalogue, "input-setting-true-color").contains(value) => {
                settings.color = Some(Colors::True)
            }
            Self::Width if is_auto => settings.width = None,
            Self::Width => settings.width = Some(number(WIDTHS)?),
            Self::Paging if is_auto || is_on => settings.paging = None,
            Self::Paging if is_off || word == "0" => settings.paging = Some(0),
            Self::Paging => settings.paging = Some(number(HEIGHTS)?),
            Self::Prompt if is_auto => settings.prompt = None,
            Self::Prompt if value.chars().count() <= MAX_PROMPT_LETTERS => {
                // A space at the end of a line cannot be seen, so only quotes say there is none.
                let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                settings.prompt = Some(quoted.map_or(format!("{value} "), Into::into));
            }
            Self::ScreenReader if is_auto => settings.screen_reader = None,
            Self::ScreenReader if is_on || is_off => settings.screen_reader = Some(is_on),
            Self::Charset => {
                let is_legacy = |it| LegacyEncoding::named(&word) == Some(it);
                (settings.ascii, settings.legacy_encoding) = match value {
                    _ if is_auto => (None, false),
                    it if words!(catalogue, "input-setting-ascii").contains(it) => {
                        (Some(true), false)
                    }
                    it if words!(catalogue, "input-setting-utf8").contains(it) => {
                        (Some(false), false)
                    }
                    _ if client.legacy_encoding.is_some_and(is_legacy) => (None, true),
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn describe(
        self,
        settings: &Settings,
        client: Capabilities,
        prompt: &str,
        catalogue: &Catalogue,
    ) -> Text {
        let shown = client.with(settings);
        let first = |words: Words| Text::from(words.first());
        let off = || first(words!(catalogue, "input-setting-off"));
        let (is_chosen, value) = match self {
            Self::Color => {
                let colors = match shown.color {
                    Colors::Off => off(),
                    Colors::Sixteen => "16".into(),
                    Colors::Indexed => "256".into(),
                    Colors::True => first(words!(catalogue, "input-setting-true-color")),
                };
                (settings.color.is_some(), colors)
            }
            Self::Width => match settings.width.or(shown.width) {
                Some(width) => (settings.width.is_some(), width.to_string().into()),
                None => (false, text!(catalogue, "setting-window-width")),
            },
            Self::Paging => match settings.paging.unwrap_or(shown.height) {
                0 => (settings.paging.is_some(), off()),
                count => (settings.paging.is_some(), text!(catalogue, "setting-lines", count)),
            },
            Self::Prompt => {
                let template = settings.prompt.as_deref().unwrap_or(prompt);
                (settings.prompt.is_some(), format!("\"{template}\"").into())
            }
            Self::ScreenReader => {
                let on = first(words!(catalogue, "input-setting-on"));
                (settings.screen_reader.is_some(), if shown.screen_reader { on } else { off() })
            }
            Self::Charset => {
                let charset = match (settings.ascii.unwrap_or(shown.ascii), shown.encoding()) {
                    (true, _) => first(words!(catalogue, "input-setting-ascii")),
                    (false, Some(encoding)) => lower_name(encoding).into(),
                    (false, None) => first(words!(catalogue, "input-setting-utf8")),
                };
                let has_legacy = settings.legacy_encoding && client.legacy_encoding.is_some();
                (settings.ascii.is_some() || has_legacy, charset)
            }
        };
        let name = self.name(catalogue);
        let is_for_telnet = matches!(self, Self::Width | Self::Paging | Self::Charset);
        match is_chosen {
            false => text!(catalogue, "setting-automatic", name, value),
            true if is_for_telnet && client.width.is_none() => {
                text!(catalogue, "setting-chosen-for-telnet", name, value)
            }
            true => text!(catalogue, "setting-chosen", name, value),
        }
    }
}

fn lower_name(encoding: LegacyEncoding) -> String {
    encoding.name().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use mudhost_language::Locales;

    use super::*;

    #[test]
    fn settings_are_named_set_and_shown_in_the_games_language() {
        let german = Catalogue::of_host(Locales::of("de"));
        let legacy_encoding = LegacyEncoding::named("latin1");
        let client = Capabilities { width: Some(80), legacy_encoding, ..Capabilities::BROWSER };
        let answer = |args| match parse(args, &Settings::default(), client, &german) {
            Ok(ref request @ Request::Change(_, ref it)) => request.reply(it, client, "", &german),
            Ok(request) => request.reply(&Settings::default(), client, "", &german),
            Err(why) => why.into(),
        };
        for (args, start) in [
            ("", "farbe: alle (automatisch)\nbreite: 80 (automatisch)\nseitenlänge: aus (auto"),
            ("FARBE Aus", "farbe: aus"),
            ("color off", "farbe: aus"),
            // Not the English `screenreader`.
            ("s 9", "seitenlänge: 9 Zeilen"),
            ("seitenlange automatisch", "seitenlänge: aus (automatisch)"),
            ("zeichensatz Latin-1", "zeichensatz: iso-8859-1"),
            (
                "z gbk",
                "Nichts wurde geändert. Für zeichensatz ist möglich: automatisch, utf-8, iso",
            ),
            ("p 9", "Nenne eine der Einstellungen: farbe, breite,"),
        ] {
            assert!(answer(args).starts_with(start), "{args}: {}", answer(args));
        }
    }
}
