//! Which of the exits 6 to 9 is which diagonal. Games that added them chose different orders.

use super::{Dialect, Set};
use crate::{
    Report,
    world::{DIRECTIONS, OPPOSITE, World},
};

/// The two steps that lead where each diagonal of [`DIRECTIONS`] does.
const STEPS: [[usize; 2]; 4] = [[0, 3], [0, 1], [2, 1], [2, 3]];
/// Where the data cannot tell: tbaMUD's order, and then the commonest other.
const USUAL: [[usize; 4]; 2] = [[6, 7, 8, 9], [7, 6, 8, 9]];

/// What speaks for each order. The indices count from 6.
#[derive(Default)]
struct Evidence {
    /// How often one exit leads back from another.
    returns: [[usize; 4]; 4],
    /// How often an exit leads where a diagonal would, or its description names that diagonal.
    fits: [[usize; 4]; 4],
}

impl Evidence {
    fn of(world: &World) -> Self {
        let mut evidence = Self::default();
        let step = |room, way| world.beyond(world.rooms.get(&room)?.exits.get(&way)?);
        for (&from, room) in &world.rooms {
            for (&way, exit) in room.exits.range(6..10) {
                let (to, text) = (world.beyond(exit), exit.text.to_lowercase().replace('-', ""));
                for (other, [a, b]) in STEPS.into_iter().enumerate() {
                    let by = |a, b| to.is_some() && step(from, a).and_then(|it| step(it, b)) == to;
                    let fits = by(a, b) || by(b, a) || text.contains(DIRECTIONS[6 + other]);
                    evidence.fits[way - 6][other] += usize::from(fits);
                    let back = to.and_then(|it| step(it, 6 + other));
                    evidence.returns[way - 6][other] += usize::from(back == Some(from));
                }
            }
        }
        evidence
    }

    fn weigh(&self, order: [usize; 4]) -> usize {
        let back = |at: usize| order.iter().position(|&it| it == OPPOSITE[order[at]]).unwrap_or(at);
        (0..4).map(|at| self.returns[at][back(at)] + self.fits[at][order[at] - 6]).sum()
    }
}

impl Dialect {
    pub(super) fn guess_diagonals(&mut self, world: &World, report: &mut Report) {
        let is_named = |&way: &usize| self.names[0].0.contains_key(&(Set::Exit, way as i32));
        let mut used = world.rooms.values().flat_map(|it| it.exits.range(6..10)).map(|it| *it.0);
        if used.all(|it| is_named(&it)) {
            return;
        }
        let evidence = Evidence::of(world);
        let is_told = |order: &[usize; 4]| {
            let told =
                |at: usize| Set::Exit.number_of(self.names[0].0.get(&(Set::Exit, at as i32 + 6))?);
            (0..4).all(|at| told(at).is_none_or(|it| it > 9 || it as usize == order[at]))
        };
        let every = (0..256).map(|code: usize| [0, 2, 4, 6].map(|shift| 6 + (code >> shift & 3)));
        let orders =
            USUAL.into_iter().chain(every.filter(|it| (6..10).all(|way| it.contains(&way))));
        let best = orders.filter(is_told).min_by_key(|&it| std::cmp::Reverse(evidence.weigh(it)));
        let Some(best) = best else { return };
        let mut said = Vec::new();
        for way in Vec::from_iter((6..10).filter(|it| !is_named(it))) {
            let name = DIRECTIONS[best[way - 6]];
            self.name(Set::Exit, way as i32, &name.to_uppercase());
            said.push(format!("D{way} is {name}"));
        }
        report.assume(format!(
            "{}, {}. --meaning exit:6=NORTHEAST and the like overrule that.",
            said.join(", "),
            if evidence.weigh(best) > 0 {
                "as the return exits and the map suggest"
            } else {
                "as in tbaMUD"
            }
        ));
    }
}
