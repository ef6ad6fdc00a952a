//! `motd` and `news`, which the owner writes as data.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Motd, News, WELCOME};

use super::notes;

/// Older items are not listed, and count as read.
const MOST_LISTED: usize = 50;
/// The unread items that one `news` shows.
const MOST_AT_ONCE: usize = 5;

/// From a player to each item of news that they have been shown.
#[derive(Relation, Serialize, Deserialize)]
#[data(incidental, yields)]
struct HasReadNews;

pub fn register(pack: &mut Pack) {
    pack.component::<Motd>();
    pack.component::<News>();
    pack.relation::<HasReadNews>();
    pack.command("news", news).yields();
    pack.command("motd", |world, call| {
        world.tell(call.actor, motd(world).or_refuse(msg!(world, "motd-none"))?);
        Ok(())
    })
    .yields();
    pack.on(show_motd).priority(Priority::Highest).before(WELCOME).reads_only();
    pack.on(mention_news).priority(Priority::Low).reads_only();
}

/// Several packs may each have one.
fn motd(world: &World) -> Option<Text> {
    let all = world.query::<&Motd>().in_every_world().iter();
    let texts: Vec<_> = all.map(|(_, it)| it.text.trim_end().to_string()).collect();
    (!texts.is_empty()).then(|| Text::from(texts.join("\n")).with_commands())
}

fn show_motd(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    if let Some(text) = motd(world).filter(|_| login.arrival != Arrival::Reconnected) {
        world.tell(login.player, text);
    }
    Ok(())
}

/// The newest first.
fn items(world: &World) -> Vec<(Entity, News)> {
    let mut items: Vec<(Entity, News)> = world.query::<&News>().in_every_world().collect();
    items.sort_by(|one, other| other.1.date.cmp(&one.1.date));
    items.truncate(MOST_LISTED);
    items
}

fn unread(world: &World, reader: Entity) -> Vec<(Entity, News)> {
    let mut items = items(world);
    items.retain(|it| world.get_link::<HasReadNews>(reader, it.0).is_none());
    items
}

fn mention_unread(world: &World, reader: Entity) {
    if let count @ 1.. = unread(world, reader).len() {
        world.tell(reader, msg!(world, "news-unread", count));
    }
}

fn mention_news(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    if login.arrival != Arrival::Reconnected {
        mention_unread(world, login.player);
    }
    Ok(())
}

fn show(world: &mut World, reader: Entity, (item, news): &(Entity, News)) -> Outcome {
    let heading =
        Text::new().styled(Style::PLAIN.bold(), format!("{} ({})", news.title, news.date));
    world.tell(reader, heading.plain("\n").plain(news.text.trim_end()).with_commands());
    world.link(reader, HasReadNews, *item)
}

fn news(world: &mut World, call: &Call) -> Outcome {
    let (reader, items, unread) = (call.actor, items(world), unread(world, call.actor));
    if items.is_empty() {
        return refuse(msg!(world, "news-none"));
    }
    if call.args.is_empty() && !unread.is_empty() {
        unread.iter().take(MOST_AT_ONCE).try_for_each(|it| show(world, reader, it))?;
        mention_unread(world, reader);
    } else if call.args.is_empty() || words!(world, "input-list").contains(&call.args) {
        let line = |(number, (_, it)): (usize, &(Entity, News))| {
            format!("\n  {number}. {} ({})", it.title, it.date)
        };
        let lines: String = (1..).zip(&items).map(line).collect();
        world.tell(reader, msg!(world, "news-list").plain(lines));
    } else {
        show(world, reader, &items[notes::index(world, &call.args, items.len())?])?;
    }
    Ok(())
}
