//! The order of systems and handlers: priority, then pack, then registration, except where a
//! `before` or `after` says otherwise.

use std::{cmp::Reverse, collections::BinaryHeap};

use mudhost_model::spelling;
use mudhost_pack_api::abi::description::{Kind, Purpose, Setting};
use petgraph::{algo, graphmap::DiGraphMap};

use super::{CallbackId, LiveType, Problem, Registry};

/// Orders `0..count` so that each edge's start precedes its end, taking the lowest number
/// whenever there is a choice. The error is a cycle, in the direction of the edges.
pub fn sort(count: usize, edges: &[(usize, usize)]) -> Result<Vec<usize>, Vec<usize>> {
    if edges.is_empty() {
        return Ok((0..count).collect());
    }
    let graph = DiGraphMap::<usize, ()>::from_edges(edges);
    let mut waiting_on = vec![0; count];
    graph.all_edges().for_each(|(_, end, ())| waiting_on[end] += 1);
    let mut ready: BinaryHeap<_> =
        (0..count).filter(|&node| waiting_on[node] == 0).map(Reverse).collect();
    let mut sorted = Vec::with_capacity(count);
    while let Some(Reverse(node)) = ready.pop() {
        sorted.push(node);
        for next in graph.neighbors(node) {
            waiting_on[next] -= 1;
            ready.extend((waiting_on[next] == 0).then_some(Reverse(next)));
        }
    }
    if sorted.len() == count {
        return Ok(sorted);
    }
    let path = |from, to| algo::astar(&graph, from, |node| node == to, |_| 1, |_| 0);
    Err(edges
        .iter()
        .find_map(|&(start, end)| path(end, start))
        .map(|(_, cycle)| cycle)
        .unwrap_or_default())
}

impl Registry {
    /// Gives each type its callbacks, and orders them and the systems.
    pub(crate) fn order_callbacks(&mut self) -> Result<(), Problem> {
        let (mut systems, mut handlers) = (Vec::new(), vec![Vec::new(); self.types.len()]);
        for id in 0..self.callbacks.len() {
            match (&self.declaration(id).purpose, self.subject(id).map(|binding| binding.ty)) {
                (Purpose::System, _) => systems.push(id),
                (purpose, Some(ty)) if purpose.is_handler() => handlers[ty].push(id),
                (Purpose::Function { .. }, Some(ty)) if self.is_replacement(id, ty)? => {
                    self.types[ty].replacements.push(id)
                }
                (_, Some(ty)) => self.types[ty].provider = Some(id),
                _ => {}
            }
        }
        self.systems = self.ordered(systems)?;
        for (ty, handlers) in handlers.into_iter().enumerate() {
            self.types[ty].handlers = self.ordered(handlers)?;
        }
        Ok(())
    }

    fn priority(&self, id: CallbackId) -> i32 {
        let mut options = self.declaration(id).options.iter().rev();
        options
            .find_map(|option| if let Setting::Priority(p) = option { Some(*p) } else { None })
            .unwrap_or(0)
    }

    fn ordered(&self, mut group: Vec<CallbackId>) -> Result<Vec<CallbackId>, Problem> {
        // A pack's ids run by registration, and then by the order of its trees.
        group.sort_by_key(|&id| (self.priority(id), self.callbacks[id].pack, id));
        let edges = self.constraints(&group)?;
        let ids =
            |positions: Vec<usize>| positions.into_iter().map(|at| group[at]).collect::<Vec<_>>();
        sort(group.len(), &edges).map(ids).map_err(|cycle| {
            let cycle = ids(cycle);
            let steps: Vec<_> =
                cycle.iter().chain(cycle.first()).map(|&id| self.describe(id)).collect();
            self.contradiction(
                &cycle,
                format!("the order contradicts itself: {}", steps.join(" before ")),
            )
        })
    }

    /// Pairs of places in `group` of which the first must run before the second.
    fn constraints(&self, group: &[CallbackId]) -> Result<Vec<(usize, usize)>, Problem> {
        let mut edges = Vec::new();
        for (position, &id) in group.iter().enumerate() {
            for option in &self.declaration(id).options {
                let (Setting::Before(name) | Setting::After(name)) = option else { continue };
                let Some(other) = self.find_in(group, id, name)? else { continue };
                let (first, second) = if matches!(option, Setting::Before(_)) {
                    (position, other)
                } else {
                    (other, position)
                };
                if self.priority(group[first]) > self.priority(group[second]) {
                    let (a, b) = (self.describe(group[first]), self.describe(group[second]));
                    let message =
                        format!("{a} must run before {b}, but their priorities say the opposite");
                    return Err(self.contradiction(&[id, group[other]], message));
                }
                edges.push((first, second));
            }
        }
        Ok(edges)
    }

    /// Handlers from different packs that may alter one event, and whose order nobody has chosen.
    pub fn unordered_handlers(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let can_be_altered = |ty: &&LiveType| matches!(ty.kind, Kind::Event { cancellable } if cancellable || ty.owner() != "host");
        // Its handlers only add to lists.
        let can_be_altered = |ty: &&LiveType| can_be_altered(ty) && ty.name != "host:DataChecked";
        for ty in self.types.iter().filter(can_be_altered).filter(|ty| !ty.record.fields.is_empty())
        {
            let graph = DiGraphMap::<usize, ()>::from_edges(
                self.constraints(&ty.handlers).unwrap_or_default(),
            );
            let alters = |(_, id): &(usize, CallbackId)| {
                !self.declaration(*id).options.contains(&Setting::ReadsOnly)
            };
            let alterers: Vec<_> = ty.handlers.iter().copied().enumerate().filter(alters).collect();
            for (later, &(second, b)) in alterers.iter().enumerate() {
                for &(first, a) in &alterers[..later] {
                    let is_ordered = graph.contains_node(first)
                        && algo::has_path_connecting(&graph, first, second, None);
                    if self.priority(a) == self.priority(b)
                        && self.callbacks[a].pack != self.callbacks[b].pack
                        && !is_ordered
                    {
                        notes.push(format!(
                            "{} and {} may both alter {} at the same priority, and run in that order only because of \
                             the order of their packs; say `before` or `after`, or mark a Rust or Luau handler `reads_only`",
                            self.describe(a), self.describe(b), ty.name
                        ));
                    }
                }
            }
        }
        notes
    }

    /// A name in another pack may be absent, since that pack can change on its own.
    fn find_in(
        &self,
        group: &[CallbackId],
        asker: CallbackId,
        name: &str,
    ) -> Result<Option<usize>, Problem> {
        let own = self.owner(asker).name();
        let (pack, name) = name.split_once(':').unwrap_or((own, name));
        let name_of = |&id: &CallbackId| {
            (self.owner(id).name() == pack).then(|| self.declaration(id).name.as_str())
        };
        let found = group.iter().position(|id| name_of(id) == Some(name));
        if found.is_none() && pack == own {
            let hint = spelling::hint(name, group.iter().filter_map(name_of));
            let message = format!(
                "{} is ordered against `{name}`, but this pack has no such system, or no such handler of the same event{hint}",
                self.describe(asker)
            );
            return Err(Problem::of(own, message));
        }
        Ok(found)
    }

    pub(crate) fn describe(&self, id: CallbackId) -> String {
        let declaration = self.declaration(id);
        format!("{} ({})", self.callbacks[id].key.replacen(':', "'s ", 1), declaration.place)
    }

    fn contradiction(&self, sides: &[CallbackId], message: String) -> Problem {
        Problem {
            involved: sides.iter().map(|&id| self.owner(id).name().into()).collect(),
            message,
            is_wait: false,
        }
    }
}
