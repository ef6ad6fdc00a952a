//! Shows what a player would see of a draft: a new character comes into the game as any does, and
//! types some lines. It is all undone.

use heck::ToKebabCase;
use indexmap::IndexMap;
use mudhost_pack_api::{Color, Entity, Stop, Text, abi::description::Kind};
use mudhost_runtime::Game;
use mudhost_wire::{AccountId, Output, Role, SessionId};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::changes::{Change, apply, in_words};
use crate::{ordered::Ordered, poke, values::type_named};

const MAX_LINES: usize = 30;
const MAX_TOLD_BYTES: usize = 64 << 10;
/// No account or connection ever has these.
const ACCOUNT: AccountId = AccountId(u128::MAX);
const SESSION: SessionId = SessionId(u64::MAX);

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub struct Visit {
    /// Further entries, such as an instance of a template and a place for it.
    scene: Vec<Change>,
    /// The components and links that the visitor is given.
    visitor: IndexMap<String, Ordered>,
    lines: Vec<String>,
}

impl Visit {
    /// Only inside a dry run.
    pub fn run(&self, game: &mut Game, actor: Entity) -> Json {
        match self.told(game, actor) {
            Ok(told) => json!({ "told": told }),
            Err(problem) => json!({ "problem": problem }),
        }
    }

    /// The spans of what each line is answered with.
    fn told(&self, game: &mut Game, actor: Entity) -> Result<Vec<Json>, String> {
        if self.lines.len() > MAX_LINES {
            return Err(format!("A visit can have {MAX_LINES} lines."));
        }
        apply(game, actor, &self.scene).map_err(|it| in_words(&it))?;
        let (closed, rank) = (game.stores.closed_zones, game.rank(actor));
        // A zone is previewed as it will be once it is open.
        for zone in game.keys(closed, "") {
            if game.may_edit(&rank, &zone) {
                game.world.remove_record(closed, zone.as_bytes());
            }
        }
        let visitor = game.arrive(SESSION, ACCOUNT, "Visitor", Role::Player, false);
        self.outfit(game, actor, visitor)?;
        let (mut told, mut bytes) = (Vec::new(), 0);
        for line in &self.lines {
            let (start, faults) = (game.outputs.len(), game.faults.len());
            let refusal = match game.perform(visitor, line) {
                Ok(()) => None,
                Err(Stop::Refusal(why)) if why.is_empty() => {
                    Some(mudhost_language::text!(game.registry.catalogue, "cannot-do-that"))
                }
                Err(Stop::Refusal(why)) => Some(why),
                Err(_) if game.faults.len() > faults => None,
                Err(fault) => Some(fault_text(&fault.to_string())),
            };
            // A player would get only an apology, but the builder is the one to mend it.
            let causes = game.faults[faults..].iter().filter(|it| !it.passed_on);
            let causes: Vec<_> = causes.map(|it| fault_text(&it.message)).collect();
            game.check_may_see_lines(actor)?;
            let heard = game.outputs[start..].iter().filter_map(|output| match output {
                Output::Text { session: SESSION, text } => Some(text),
                _ => None,
            });
            let heard: Vec<_> = heard.chain(&refusal).chain(&causes).collect();
            bytes += heard.iter().map(|it| it.as_encoded().len()).sum::<usize>();
            if bytes > MAX_TOLD_BYTES {
                return Err(format!("That is over {} KiB of text.", MAX_TOLD_BYTES >> 10));
            }
            told.push(heard.into_iter().map(spans).collect());
        }
        Ok(told)
    }

    fn outfit(&self, game: &mut Game, actor: Entity, visitor: Entity) -> Result<(), String> {
        let registry = game.registry.clone();
        for (name, value) in &self.visitor {
            let ty = type_named(&registry, name)?;
            game.check_may_see(actor, ty, None)?;
            match ty.kind {
                _ if ty.owner() == "host" => return Err(format!("Only the host writes `{name}`.")),
                Kind::Component => poke::component(game, visitor, ty, "", &[], value.to_node())?,
                _ => poke::links(game, visitor, ty, "", value.to_node())?,
            }
        }
        Ok(())
    }
}

fn fault_text(message: &str) -> Text {
    Text::new().styled(Color::Red, format!("That is a fault: {message}"))
}

/// As the web client gets text, with the words for any drawing.
fn spans(text: &Text) -> Json {
    let color = |color| match color {
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        named => format!("{named:?}").to_kebab_case(),
    };
    let spoken = text.spoken();
    let spans = spoken.spans().map(|(style, words)| {
        let color = style.color.map(color).unwrap_or_default();
        json!({ "text": words, "color": color, "bold": style.bold, "underline": style.underline })
    });
    spans.collect()
}
