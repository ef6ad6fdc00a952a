//! `@zone new` and `@zone need`.

use mudhost_content::editing;
use mudhost_model::data::{CLOSED, ZONE};

use super::placing::DEFAULT_ZONE;
use crate::{Answer, ConsoleContext, things};

pub(super) fn new(context: &mut ConsoleContext, name: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    game.check_is_admin(actor, "make a zone")?;
    let (pack, zone) = name.split_once(':').unwrap_or((name, DEFAULT_ZONE));
    let mut lines = Vec::new();
    match (game.registry.pack(pack).is_some(), name.contains(':')) {
        (true, true) => {}
        (true, false) => {
            return Err(format!(
                "{pack} is a pack already. `@zone new {pack}:KEY` makes a zone in it."
            )
            .into());
        }
        (false, true) => {
            return Err(
                format!("No pack `{pack}` is running. `@zone new {pack}` makes one.").into()
            );
        }
        (false, false) => {
            game.note_lasting();
            context.packs.make_pack(game, actor, pack)?;
            lines.push(format!("Made the pack {pack}. {}", needs_in_words(context, pack)?));
        }
    }
    mudhost_model::check_name(zone)?;
    let (key, mut created) = (format!("{pack}:{zone}"), Vec::new());
    let entry = format!("{{ {ZONE} = \"{zone}\", {CLOSED} = true }}");
    things::define(context.game, actor, "entity", (&key, &entry), None, &mut created)?;
    context.game.announce_created(created);
    lines.push(format!(
        "Made the zone {key}, which is closed until `@zone open {name}`. `@grant NAME zone {name}` lets somebody build in it."
    ));
    Ok(lines.join("\n").into())
}

pub(super) fn need(context: &mut ConsoleContext, pack: &str, other: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    game.check_is_admin(actor, "change what a pack depends on")?;
    game.note_lasting();
    match other.strip_prefix('-') {
        None => context.packs.add_need(game, actor, [pack, other])?,
        Some(other) => {
            let news = context.packs.news.len();
            context.packs.drop_need(game, actor, [pack, other])?;
            editing::check_edits(game, pack).inspect_err(|_| context.packs.news.truncate(news))?;
        }
    }
    Ok(needs_in_words(context, pack)?.into())
}

fn needs_in_words(context: &ConsoleContext, pack: &str) -> Result<String, String> {
    let needs = &context.game.registry.running(pack)?.revision.manifest.dependencies;
    let names: Vec<_> = needs.iter().map(|it| it.name.as_str()).collect();
    let names = if names.is_empty() { "no other pack".into() } else { names.join(", ") };
    Ok(format!("It depends on {names}."))
}
