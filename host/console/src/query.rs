//! `@find` and `@select`.

use std::{
    cmp::Ordering,
    collections::{HashMap, HashSet},
};

use memchr::memmem::Finder;
use mudhost_link::{LiveType, Registry};
use mudhost_model::{Node, Toml, grant_of, is_same_variant, nodes, variant_named};
use mudhost_pack_api::{Entity, Key, abi::description::Kind};
use mudhost_runtime::{CommandError, Game};
use mudhost_schema::Schema;
use mudhost_world::{Filter, RowKey};
use serde_json::json;

use super::{
    Answer, ConsoleContext, Reply, count, first_word,
    names::{named, named_one, sort_of},
    poke::row_node,
    selection::{self, selection},
    values::{plain, read_typed, schema_at, type_named},
    words,
};

const MAX_LISTED: usize = 200;
const MAX_TERMS: usize = 16;
const SORTS: [&str; 4] = ["entity", "template", "character", "world"];

type Test<'r> = Box<dyn Fn(&Game, Entity) -> bool + 'r>;

pub fn find(context: &mut ConsoleContext, args: &str) -> Answer {
    let found = matching(context.game, context.actor, args)?;
    Ok(listing(context.game, "Found", &found))
}

pub fn select(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    let mut chosen = match first_word(args) {
        ("", _) => selection::shared(game, actor),
        // It only looks, so a tool can show its own selection and leave the game's alone.
        ("it", "") => return Ok(listing(game, "Selected", &selection(game, actor))),
        ("none", "") => vec![],
        ("where", terms) => matching(game, actor, terms)?,
        _ => {
            let each = args.split_whitespace().map(|name| named(game, actor, name));
            each.collect::<Result<Vec<_>, _>>()?.concat()
        }
    };
    chosen.sort();
    chosen.dedup();
    selection::select(game, actor, &chosen)?;
    Ok(listing(game, "Selected", &chosen))
}

fn listing(game: &Game, verb: &str, entities: &[Entity]) -> Reply {
    let shown = &entities[..entities.len().min(MAX_LISTED)];
    let mut text = format!("{verb} {}.", count(entities.len(), "thing", "things"));
    for &entity in shown {
        let note = if game.is_template(entity) { ", a template" } else { "" };
        text += &format!("\n  {}{note}", game.label(entity));
    }
    text.extend(
        (shown.len() < entities.len())
            .then(|| format!("\n  and {} more", entities.len() - shown.len())),
    );
    let one = |&it: &Entity| json!({ "handle": game.handle_of(it), "label": game.label(it), "sort": sort_of(game, it) });
    Reply {
        text,
        value: json!({ "count": entities.len(), "first": shown.iter().map(one).collect::<Vec<_>>() }),
    }
}

fn matching(game: &mut Game, actor: Entity, terms: &str) -> Result<Vec<Entity>, CommandError> {
    let (registry, terms) = (game.registry.clone(), words(terms));
    match terms.len() {
        0 => return Err(CommandError::Misuse),
        1..=MAX_TERMS => {}
        _ => return Err(format!("A search can have {MAX_TERMS} terms.").into()),
    }
    let mut tests = Vec::new();
    for term in terms {
        let (wanted, term) = term.strip_prefix('!').map_or((true, term), |term| (false, term));
        tests.push((wanted, test(game, &registry, actor, term)?));
    }
    let everything = Filter::default();
    let all = game.world.query(&everything, 0).flat_map(|page| page.entities());
    let fits = |&it: &Entity| tests.iter().all(|(wanted, test)| test(game, it) == *wanted);
    Ok(all.filter(|it| ![game.operator, game.main].contains(it)).filter(fits).collect())
}

fn test<'r>(
    game: &mut Game,
    registry: &'r Registry,
    actor: Entity,
    term: &'r str,
) -> Result<Test<'r>, String> {
    let is_operator = |letter: char| "=!<>~".contains(letter);
    let at = term.find(is_operator).filter(|_| !term.starts_with('"')).unwrap_or(term.len());
    let (subject, rest) = term.split_at(at);
    let (operator, typed) = rest.split_at(rest.find(|it| !is_operator(it)).unwrap_or(rest.len()));
    let key = |game: &Game, it| game.get_host::<Key>(it).map(|it| it.key).unwrap_or_default();
    Ok(match (subject, operator) {
        ("tag", "=") => Box::new(move |game, it| game.has_tag(it, typed)),
        ("is", "=") => {
            let base = named_one(game, actor, "", typed)?;
            let heirs: HashSet<_> = game.heirs(base).into_iter().collect();
            Box::new(move |_, it| heirs.contains(&it))
        }
        ("zone", "=") => {
            let grant = grant_of(typed);
            Box::new(move |game, it| game.zone_covers_key(&grant, &key(game, it)))
        }
        ("sort", "=") if SORTS.contains(&typed) => {
            Box::new(move |game, it| sort_of(game, it) == typed)
        }
        ("sort", "=") => return Err(format!("The sorts are {}.", SORTS.join(", "))),
        (word, "") if !word.rsplit(':').next().unwrap_or(word).starts_with(char::is_uppercase) => {
            let found = with_word(game, &word.trim_matches('"').to_lowercase());
            Box::new(move |_, it| found.contains(&it))
        }
        _ => comparison(game, registry, actor, subject, operator, typed)?,
    })
}

/// The things that have a word, given in lower case, in any text that is not private.
fn with_word(game: &Game, word: &str) -> HashSet<Entity> {
    let (finder, mut lowered, mut found) = (Finder::new(word), Vec::new(), HashSet::new());
    // Text is stored as it is, so no row needs decoding.
    let mut has_word = |row: &[u8]| {
        if !word.is_ascii() {
            return String::from_utf8_lossy(row).to_lowercase().contains(word);
        }
        lowered.clear();
        lowered.extend(row.iter().map(u8::to_ascii_lowercase));
        finder.find(&lowered).is_some()
    };
    let with_text = |ty: &&LiveType| {
        ty.kind == Kind::Component && ty.record.fixed_size().is_none() && !ty.is_private()
    };
    for ty in game.registry.types.iter().filter(with_text) {
        // Instances with the same bases share a row.
        let mut by_bases = HashMap::new();
        game.world.for_each_row(ty.store, |key, row| {
            let RowKey::Entity(entity) = key else { return };
            let mut in_shared = || game.row(ty.store, entity).is_some_and(&mut has_word);
            let has_it = match row.is_empty() {
                true => *by_bases
                    .entry(game.world.get(game.stores.bases, entity))
                    .or_insert_with(&mut in_shared),
                false => has_word(row),
            };
            found.extend(has_it.then_some(entity));
        });
    }
    found
}

fn comparison<'r>(
    game: &mut Game,
    registry: &'r Registry,
    actor: Entity,
    subject: &'r str,
    operator: &'r str,
    typed: &str,
) -> Result<Test<'r>, String> {
    let mut path: Vec<_> = subject.split('.').collect();
    let ty = type_named(registry, path.remove(0))?;
    game.check_may_see(actor, ty, None)?;
    if ty.kind != Kind::Component {
        let target = match (operator, &path[..]) {
            ("", []) => None,
            ("=", []) => Some(named_one(game, actor, "", typed)?),
            _ => return Err(format!("A link is compared as in `{}=KEY`.", ty.short_name())),
        };
        return Ok(Box::new(move |game, it| {
            game.world.targets(ty.store, it).any(|to| target.is_none_or(|target| target == to))
        }));
    }
    let wanted = match (schema_at(ty, &path)?, operator) {
        (Schema::Enum { variants, .. }, "=" | "!=") if !typed.starts_with('{') => {
            let wanted = variant_named(&variants, &plain(&read_typed(typed, true)?), subject)?;
            return Ok(Box::new(move |game, it| {
                let node = game.row(ty.store, it).map(|row| row_node(game, ty, Some(row)));
                let value = nodes::at(node.as_ref(), &path);
                let name =
                    value.and_then(|it| it.as_str().or(it.entries().first().map(|it| &*it.0)));
                name.is_some_and(|it| {
                    is_same_variant(it, &variants[wanted].name) == (operator == "=")
                })
            }));
        }
        (_, "") => nodes::text(""),
        (Schema::Entity, "=" | "!=") => {
            let entity = named_one(game, actor, "", typed)?;
            nodes::text(game.handle_of(entity))
        }
        (_, "~") | (Schema::String | Schema::Text | Schema::Uuid, "=" | "!=") => {
            read_typed(typed, true)?
        }
        (_, "=" | "!=") => read_typed(typed, false)?,
        (
            Schema::Int(_) | Schema::F32 | Schema::F64 | Schema::Duration,
            "<" | "<=" | ">" | ">=",
        ) => {
            let node = Some(read_typed(typed, false)?).filter(|it| number(it).is_some());
            node.ok_or(format!("`{subject}` is compared with a number."))?
        }
        _ => return Err(format!("`{subject}` cannot be compared with `{operator}`.")),
    };
    Ok(Box::new(move |game, it| {
        let node = game.row(ty.store, it).map(|row| row_node(game, ty, Some(row)));
        nodes::at(node.as_ref(), &path).is_some_and(|value| holds(value, operator, &wanted))
    }))
}

fn holds(value: &Node, operator: &str, wanted: &Node) -> bool {
    let order = number(value).zip(number(wanted)).and_then(|(a, b)| a.partial_cmp(&b));
    let lower = |node| plain(node).to_lowercase();
    let is_equal = || nodes::same(Some(value), Some(wanted)) || lower(value) == lower(wanted);
    match operator {
        "" => true,
        "=" => is_equal(),
        "!=" => !is_equal(),
        "~" => lower(value).contains(&lower(wanted)),
        "<" => order.is_some_and(Ordering::is_lt),
        "<=" => order.is_some_and(Ordering::is_le),
        ">" => order.is_some_and(Ordering::is_gt),
        _ => order.is_some_and(Ordering::is_ge),
    }
}

fn number(node: &Node) -> Option<f64> {
    match node.value {
        Toml::Int(whole) => Some(whole as f64),
        Toml::Float(number) => Some(number),
        _ => None,
    }
}
