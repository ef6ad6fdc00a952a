//! Plays the zones' commands once, as the old server does when it boots.

use std::collections::BTreeMap;

use crate::{
    Report,
    world::{Reset, Vnum, World, vnum},
};

const DEEPEST_NESTING: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Mob(Vnum),
    Object(Vnum),
}

pub struct Thing {
    pub model: Model,
    pub worn: bool,
    /// Places in [`Placed::things`].
    pub holds: Vec<usize>,
    /// How likely it is to be there.
    pub percent: i32,
    pub attached: Attached,
    depth: usize,
}

/// What commands give one thing, beyond the scripts of its record.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attached {
    pub scripts: Vec<Vnum>,
    /// Each value, by its name and context.
    pub variables: BTreeMap<(String, i32), String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closure {
    #[default]
    Open,
    Closed,
    Locked,
}

/// The world just after a boot.
#[derive(Default)]
pub struct Placed {
    pub things: Vec<Thing>,
    pub in_room: BTreeMap<Vnum, Vec<usize>>,
    /// By room and direction.
    pub doors: BTreeMap<(Vnum, usize), Closure>,
    pub on_room: BTreeMap<Vnum, Attached>,
    pub instances: BTreeMap<Model, Vec<usize>>,
}

/// Whether a command did anything, or what it names that is not there.
type Outcome = Result<bool, &'static str>;

pub fn play(world: &World, report: &mut Report) -> Placed {
    let mut placed = Placed::default();
    for zone in world.zones.values() {
        let (mut last_ran, mut mob) = (false, None);
        for reset in &zone.resets {
            if reset.depends && !last_ran {
                continue;
            }
            last_ran = placed.run(world, reset, &mut mob).unwrap_or_else(|missing| {
                let place = format!("{}:{}: no such {missing}", zone.file, reset.line);
                report.note("zone commands that cannot run", place);
                false
            });
        }
    }
    placed
}

fn among<T>(
    all: &BTreeMap<Vnum, T>,
    number: i32,
    sort: &'static str,
) -> Result<Vnum, &'static str> {
    vnum(number).filter(|it| all.contains_key(it)).ok_or(sort)
}

impl Placed {
    fn run(&mut self, world: &World, reset: &Reset, mob: &mut Option<usize>) -> Outcome {
        let [first, second, third] = reset.args;
        let room = |number| among(&world.rooms, number, "room");
        let object = |number| among(&world.objects, number, "object").map(Model::Object);
        match reset.command {
            'M' => {
                *mob = None;
                let (model, room) = (among(&world.mobs, first, "creature")?, room(third)?);
                *mob = self.make(Model::Mob(model), reset, 0);
                self.in_room.entry(room).or_default().extend(*mob);
                Ok(mob.is_some())
            }
            'O' => {
                let (model, room) = (object(first)?, room(third)?);
                let made = self.make(model, reset, 0);
                self.in_room.entry(room).or_default().extend(made);
                Ok(made.is_some())
            }
            'G' | 'E' => {
                let holder = mob.ok_or("creature to give it to")?;
                Ok(self.give(holder, object(first)?, reset))
            }
            'P' => {
                let newest = self.instances.get(&object(third)?).and_then(|it| it.last().copied());
                let holder = newest.filter(|&it| self.things[it].depth < DEEPEST_NESTING);
                Ok(self.give(holder.ok_or("container")?, object(first)?, reset))
            }
            'D' => {
                let (room, way) = (room(first)?, second as usize);
                world.rooms[&room].exits.get(&way).ok_or("exit")?;
                let states = [Closure::Open, Closure::Closed, Closure::Locked];
                self.doors.insert((room, way), *states.get(third as usize).ok_or("door state")?);
                Ok(true)
            }
            'T' | 'V' => {
                let is_object = |&it: &usize| matches!(self.things[it].model, Model::Object(_));
                let object = self.things.len().checked_sub(1).filter(is_object);
                let attached = match (first, *mob, object) {
                    (0, Some(it), _) | (1, _, Some(it)) => &mut self.things[it].attached,
                    (2, ..) => self.on_room.entry(room(third)?).or_default(),
                    _ => return Err("owner for the script"),
                };
                match reset.variable.clone() {
                    Some((name, value)) => {
                        let context = if first == 2 { second } else { third };
                        attached.variables.insert((name, context), value);
                    }
                    None => attached.scripts.push(among(&world.scripts, second, "script")?),
                }
                Ok(true)
            }
            // `R` clears the way for an `O`, which `Stocked` has no need of.
            _ => Ok(true),
        }
    }

    /// Unless the world already has as many as the command allows.
    fn make(&mut self, model: Model, reset: &Reset, depth: usize) -> Option<usize> {
        let made = self.instances.get(&model).map_or(0, Vec::len);
        (made < usize::try_from(reset.args[1]).unwrap_or(0) && reset.percent > 0).then(|| {
            self.instances.entry(model).or_default().push(self.things.len());
            let (worn, percent, attached) =
                (reset.command == 'E', reset.percent, Attached::default());
            self.things.push(Thing { model, worn, holds: Vec::new(), percent, attached, depth });
            self.things.len() - 1
        })
    }

    fn give(&mut self, holder: usize, model: Model, reset: &Reset) -> bool {
        let Some(made) = self.make(model, reset, self.things[holder].depth + 1) else {
            return false;
        };
        self.things[holder].holds.push(made);
        true
    }
}
