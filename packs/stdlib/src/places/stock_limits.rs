//! How much one `Stocked` may make, counting the stock of what it makes.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Stock, Stocked};

const MOST_THINGS: u64 = 20_000;
/// A creature with containers as deep as they go, and one to spare.
const DEEPEST: usize = 10;

#[derive(Clone, Copy)]
enum Excess {
    /// This template is in its own stock.
    Endless(Entity),
    Deep,
    Many,
}

/// Of an instance of a template, with all that it is stocked with.
#[derive(Clone, Copy)]
struct Size {
    things: u64,
    depth: usize,
}

pub fn register(pack: &mut Pack) {
    pack.on(check_stock);
}

fn check_stock(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    if checked.component == "stdlib:Stocked"
        && let Some(Stocked { mut with, .. }) = world.get(checked.entity)
    {
        checked.problems.extend(drop_excess(world, &mut with));
    }
    Ok(())
}

/// Takes out the entries that pass a limit, and says why the first of them does.
pub fn drop_excess(world: &World, stock: &mut Vec<Stock>) -> Option<String> {
    let mut sizes = Sizes { world, known: BTreeMap::new(), open: Vec::new() };
    let (mut total, mut first) = (Size { things: 0, depth: 0 }, None);
    stock.retain(|entry| match sizes.add(total, entry) {
        Ok(more) => {
            total = more;
            true
        }
        Err(excess) => {
            first.get_or_insert((entry.template, excess));
            false
        }
    });
    let key = |it: Entity| world.get::<Key>(it).map_or_else(|| it.to_string(), |it| it.key);
    let (template, excess) = first?;
    let why = match excess {
        Excess::Endless(again) => format!("`{}` is stocked with itself, without end", key(again)),
        Excess::Deep => format!("stock goes only {DEEPEST} deep"),
        Excess::Many => {
            format!("one `Stocked` makes {MOST_THINGS} things at most, with their own stock")
        }
    };
    Some(format!("`{}` is left out of the stock: {why}", key(template)))
}

struct Sizes<'w> {
    world: &'w World,
    known: BTreeMap<Entity, Result<Size, Excess>>,
    /// The templates that led here.
    open: Vec<Entity>,
}

impl Sizes<'_> {
    /// Luck is taken to be as good as it can be.
    fn add(&mut self, so_far: Size, entry: &Stock) -> Result<Size, Excess> {
        let one = self.of(entry.template)?;
        match (so_far.things + one.things * u64::from(entry.count), so_far.depth.max(one.depth)) {
            (_, depth) if depth > DEEPEST => Err(Excess::Deep),
            (things, _) if things > MOST_THINGS => Err(Excess::Many),
            (things, depth) => Ok(Size { things, depth }),
        }
    }

    fn of(&mut self, template: Entity) -> Result<Size, Excess> {
        match self.known.get(&template) {
            Some(&size) => return size,
            None if self.open.contains(&template) => return Err(Excess::Endless(template)),
            None if self.open.len() == DEEPEST => return Err(Excess::Deep),
            None => self.open.push(template),
        }
        let stock = self.world.get::<Stocked>(template).unwrap_or_default().with;
        let inside =
            stock.iter().try_fold(Size { things: 0, depth: 0 }, |sum, it| self.add(sum, it));
        let size = inside.map(|it| Size { things: it.things + 1, depth: it.depth + 1 });
        self.open.pop();
        self.known.insert(template, size);
        size
    }
}
