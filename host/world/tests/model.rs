//! Runs random operations on a world and on a plain model that rolls back by cloning itself.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_world::*;
use proptest::{prelude::*, test_runner::RngSeed};

const WIDTHS: [Option<usize>; 3] = [Some(0), Some(2), None];
const RULES: [LinkRules; 2] = [
    LinkRules { exclusive: true, acyclic: true, on_target_destroyed: OnTargetDestroyed::Unlink },
    LinkRules {
        exclusive: false,
        acyclic: false,
        on_target_destroyed: OnTargetDestroyed::DestroySource,
    },
];

#[derive(Clone, Debug)]
enum Op {
    Spawn(usize),
    Destroy(usize),
    Set(usize, usize, Vec<u8>),
    SetMany(usize, Vec<(usize, Vec<u8>)>),
    /// Adds to the first byte of the rows that a query finds.
    AddPacked(u8),
    Remove(usize, usize),
    Reset(usize),
    Link(usize, usize, usize, Vec<u8>),
    Unlink(usize, usize, usize),
    Record(Vec<u8>, Option<Vec<u8>>),
    Define(u8),
    Savepoint,
    RollBack,
    Commit,
}

fn op() -> impl Strategy<Value = Op> {
    let bytes = || prop::collection::vec(prop::sample::select(vec![0, 1, 255]), 0..4);
    let (who, near) = (0..200usize, 0..6usize);
    prop_oneof![
        3 => prop_oneof![Just(1), Just(70)].prop_map(Op::Spawn),
        3 => prop_oneof![who.clone(), near.clone()].prop_map(Op::Destroy),
        8 => (0..3usize, who.clone(), bytes()).prop_map(|(c, e, b)| Op::Set(c, e, b)),
        3 => (0..3usize, prop::collection::vec((who.clone(), bytes()), 0..90))
            .prop_map(|(c, rows)| Op::SetMany(c, rows)),
        3 => (0..2u8).prop_map(Op::AddPacked),
        4 => (0..3usize, who).prop_map(|(c, e)| Op::Remove(c, e)),
        1 => (0..3usize).prop_map(Op::Reset),
        8 => (0..2usize, near.clone(), near.clone(), bytes())
            .prop_map(|(r, a, b, row)| Op::Link(r, a, b, row)),
        2 => (0..2usize, near.clone(), near).prop_map(|(r, a, b)| Op::Unlink(r, a, b)),
        4 => (bytes(), prop::option::of(bytes())).prop_map(|(k, v)| Op::Record(k, v)),
        1 => (0..3u8).prop_map(Op::Define),
        4 => Just(Op::Savepoint),
        3 => Just(Op::RollBack),
        2 => Just(Op::Commit),
    ]
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    /// The generation at each index, and whether it lives.
    slots: Vec<(u32, bool)>,
    columns: [BTreeMap<Entity, Vec<u8>>; 3],
    relations: [BTreeMap<(Entity, Entity), Vec<u8>>; 2],
    table: BTreeMap<Vec<u8>, Vec<u8>>,
    defined: BTreeSet<String>,
}

impl Model {
    fn alive(&self, entity: Entity) -> bool {
        self.slots.get(entity.index() as usize) == Some(&(entity.generation(), true))
    }

    fn spawn(&mut self) -> Entity {
        let index = self.slots.iter().position(|slot| !slot.1).unwrap_or_else(|| {
            self.slots.push((0, false));
            self.slots.len() - 1
        });
        self.slots[index] = (self.slots[index].0 + 1, true);
        Entity::new(index as u32, self.slots[index].0)
    }

    fn link(&mut self, r: usize, a: Entity, b: Entity, row: &[u8]) -> bool {
        let links = &self.relations[r];
        let next = |&from: &Entity| links.keys().find(|link| link.0 == from).map(|link| link.1);
        let cycle = RULES[r].acyclic && std::iter::successors(Some(b), next).any(|e| e == a);
        let allowed = self.alive(a) && self.alive(b) && !cycle;
        if allowed {
            self.relations[r].retain(|link, _| !RULES[r].exclusive || link.0 != a);
            self.relations[r].insert((a, b), row.to_vec());
        }
        allowed
    }
}

struct Rig {
    world: World,
    model: Model,
    columns: [StoreId; 3],
    relations: [StoreId; 2],
    table: StoreId,
    /// Every handle ever given out, stale ones included.
    handles: Vec<Entity>,
    savepoints: Vec<(Savepoint, Model)>,
    committed: Model,
    /// Sees only the encoded write sets.
    replica: World,
}

fn fit(column: usize, bytes: &[u8]) -> Vec<u8> {
    let mut row = bytes.to_vec();
    row.resize(WIDTHS[column].unwrap_or(bytes.len()), 7);
    row
}

impl Rig {
    fn new() -> Self {
        let mut world = World::new();
        let columns =
            [0, 1, 2].map(|c| world.define(&format!("c{c}"), Layout::Column { width: WIDTHS[c] }));
        let relations = [0, 1].map(|r| world.define(&format!("r{r}"), Layout::Relation(RULES[r])));
        let table = world.define("t", Layout::Table);
        let mut replica = World::new();
        replica.apply(world.changes()).unwrap();
        world.commit();
        let (model, committed) = Default::default();
        let (handles, savepoints) = Default::default();
        Self { world, model, columns, relations, table, handles, savepoints, committed, replica }
    }

    fn pick(&self, n: usize) -> Entity {
        self.handles.get(n % self.handles.len().max(1)).copied().unwrap_or(Entity::new(9, 9))
    }

    fn run(&mut self, op: Op) {
        match op {
            Op::Spawn(count) => (0..count).for_each(|_| {
                let entity = self.world.spawn((self.handles.len() as u128) << 96);
                assert_eq!(entity, self.model.spawn());
                self.handles.push(entity);
            }),
            Op::Destroy(n) => self.destroy(self.pick(n)),
            Op::Set(c, n, bytes) => {
                let (entity, row) = (self.pick(n), fit(c, &bytes));
                assert_eq!(self.world.set(self.columns[c], entity, &row), self.model.alive(entity));
                if self.model.alive(entity) {
                    self.model.columns[c].insert(entity, row);
                }
            }
            Op::SetMany(c, rows) => {
                let mut rows: Vec<_> =
                    rows.iter().map(|(n, b)| (self.pick(*n), fit(c, b))).collect();
                self.world.set_many(self.columns[c], rows.iter().map(|(e, row)| (*e, &row[..])));
                rows.retain(|(entity, _)| self.model.alive(*entity));
                self.model.columns[c].extend(rows);
            }
            Op::AddPacked(amount) => self.add_packed(amount),
            Op::Remove(c, n) => {
                let entity = self.pick(n);
                let had = self.model.columns[c].remove(&entity).is_some();
                assert_eq!(self.world.remove(self.columns[c], entity), had);
            }
            Op::Reset(c) => {
                self.world.reset(self.columns[c], Layout::Column { width: WIDTHS[c] });
                self.model.columns[c].clear();
            }
            Op::Link(r, a, b, row) => {
                let (a, b) = (self.pick(a), self.pick(b));
                let linked = self.world.link(self.relations[r], a, b, &row).is_ok();
                assert_eq!(linked, self.model.link(r, a, b, &row));
            }
            Op::Unlink(r, a, b) => {
                let (a, b) = (self.pick(a), self.pick(b));
                let had = self.model.relations[r].remove(&(a, b)).is_some();
                assert_eq!(self.world.unlink(self.relations[r], a, b), had);
            }
            Op::Record(key, Some(row)) => {
                self.world.put_record(self.table, &key, &row);
                self.model.table.insert(key, row);
            }
            Op::Record(key, None) => {
                let had = self.model.table.remove(&key).is_some();
                assert_eq!(self.world.remove_record(self.table, &key), had);
            }
            Op::Define(n) => {
                self.world.define(&format!("extra{n}"), Layout::Table);
                self.model.defined.insert(format!("extra{n}"));
            }
            Op::Savepoint => self.savepoints.push((self.world.savepoint(), self.model.clone())),
            Op::RollBack => {
                let start = (Savepoint::START, self.committed.clone());
                let (savepoint, model) = self.savepoints.pop().unwrap_or(start);
                self.world.roll_back(savepoint);
                self.model = model;
            }
            Op::Commit => self.commit(),
        }
    }

    fn destroy(&mut self, entity: Entity) {
        let pointing = self.model.relations[1].keys().filter(|link| link.1 == entity);
        assert_eq!(self.world.dependents(entity), pointing.map(|l| l.0).collect::<Vec<_>>());
        if self.model.alive(entity) {
            self.model.slots[entity.index() as usize].1 = false;
            self.model.columns.iter_mut().for_each(|column| _ = column.remove(&entity));
            for relation in &mut self.model.relations {
                relation.retain(|link, _| link.0 != entity && link.1 != entity);
            }
        }
        self.world.destroy(entity);
    }

    fn add_packed(&mut self, amount: u8) {
        let filter = Filter { with: vec![self.columns[1]], without: vec![self.columns[0]] };
        let selections: Vec<_> =
            self.world.query(&filter, 0).map(|page| page.selection()).collect();
        for selection in selections {
            let (page, mut rows, mut generations) = (self.world.view(selection), vec![], vec![]);
            page.put_packed(self.columns[1], &mut rows);
            page.put_generations(&mut generations);
            let indices = selection.runs().flat_map(|[first, length]| first..first + length);
            let generations = generations.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            assert!(page.entities().eq(indices.zip(generations).map(|(i, g)| Entity::new(i, g))));
            rows.chunks_mut(2).for_each(|row| row[0] = row[0].wrapping_add(amount));
            assert!(!self.world.replace_packed(self.columns[1], selection, &rows[2..]));
            assert!(self.world.replace_packed(self.columns[1], selection, &rows));
        }
        let [without, with, _] = &mut self.model.columns;
        let found = with.iter_mut().filter(|(entity, _)| !without.contains_key(entity));
        found.for_each(|(_, row)| row[0] = row[0].wrapping_add(amount));
    }

    fn commit(&mut self) {
        let stored = postcard::to_stdvec(&self.world.changes()).unwrap();
        self.replica.apply(postcard::from_bytes(&stored).unwrap()).unwrap();
        self.world.commit();
        self.savepoints.clear();
        self.committed = self.model.clone();
        assert_eq!(self.replica.snapshot(), self.world.snapshot());
    }

    /// Checks a kept result against a fresh one, or keeps a new one. Says whether one was kept.
    fn recall(&mut self, (sort, n): (u8, usize)) -> bool {
        let (entity, near) = (self.pick(n), self.pick(n % 6));
        let (columns, relation, table) = (self.columns, self.relations[n % 2], self.table);
        let read = |world: &World| match sort {
            0 => format!("{:?}", world.get(columns[n % 3], entity)),
            1 => format!("{:?}", world.is_alive(entity)),
            2 => format!("{:?}", Vec::from_iter(world.targets(relation, near))),
            3 => format!("{:?}", Vec::from_iter(world.sources(relation, near))),
            4 => format!("{:?}", world.record(table, &[0, 1][..n % 3])),
            5 => format!("{:?}", Vec::from_iter(world.records(table, &[]))),
            6 => format!("{:?}", world.store(&format!("extra{}", n % 3))),
            _ => {
                let filter = Filter { with: vec![columns[1]], without: vec![columns[0]] };
                let pages = world.query(&filter, 0);
                let rows = pages.flat_map(|page| page.entities().zip(page.rows(columns[1])));
                format!("{:?}", Vec::from_iter(rows))
            }
        };
        let key = format!("{sort} {n} {entity} {near}");
        let kept = self.world.recall(key.as_bytes()).map(<[u8]>::to_vec);
        let open = self.world.begin_result();
        let fresh = read(&self.world).into_bytes();
        self.world.end_result(open, kept.is_none().then_some((key.as_bytes(), &fresh)));
        kept.inspect(|kept| assert_eq!(*kept, fresh, "{key}")).is_some()
    }

    fn compare(&self, world: &World) {
        let model = &self.model;
        for &entity in &self.handles {
            assert_eq!(world.is_alive(entity), model.alive(entity));
            let found = world.uuid(entity).and_then(|uuid| world.find_uuid(uuid));
            assert_eq!(found, model.alive(entity).then_some(entity));
        }
        for (id, column) in self.columns.iter().zip(&model.columns) {
            let rows = column.iter().map(|(e, row)| (RowKey::Entity(*e), row.clone()));
            let mut found = Vec::new();
            world.for_each_row(*id, |key, row| found.push((key, row.to_vec())));
            assert_eq!(found, rows.collect::<Vec<_>>());
            assert_eq!(world.len(*id), column.len());
        }
        let filter = Filter { with: vec![self.columns[1]], without: vec![self.columns[0]] };
        let found: Vec<_> = (world.query(&filter, 0))
            .flat_map(|page| page.entities().zip(page.rows(self.columns[2])))
            .collect();
        let expected: Vec<_> = (model.columns[1].keys())
            .filter(|entity| !model.columns[0].contains_key(entity))
            .map(|entity| (*entity, model.columns[2].get(entity).map(Vec::as_slice)))
            .collect();
        assert_eq!(found, expected);
        for (&id, links) in self.relations.iter().zip(&model.relations) {
            assert_eq!(world.len(id), links.len());
            for (&(source, target), row) in links {
                assert_eq!(world.link_row(id, source, target), Some(&row[..]));
                let sources = links.keys().filter(|link| link.1 == target).map(|link| link.0);
                assert!(world.sources(id, target).eq(sources));
            }
        }
        for prefix in [&[][..], &[1], &[255], &[0, 255]] {
            let records = model.table.iter().filter(|(key, _)| key.starts_with(prefix));
            assert!(world.records(self.table, prefix).eq(records.map(|(k, v)| (&k[..], &v[..]))));
        }
        for name in ["extra0", "extra1", "extra2"] {
            assert_eq!(world.store(name).is_some(), model.defined.contains(name));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_world_agrees_with_the_model(ops in prop::collection::vec(op(), 1..100)) {
        let mut rig = Rig::new();
        for op in ops {
            rig.run(op);
            rig.compare(&rig.world);
        }
        rig.commit();
        rig.compare(&rig.replica);
        let mut restored = World::new();
        restored.apply(rig.world.snapshot()).unwrap();
        rig.compare(&restored);
        prop_assert_eq!(restored.spawn(0), rig.world.spawn(0));
    }

    #[test]
    fn a_kept_result_is_never_stale(
        steps in prop::collection::vec((op(), any::<bool>()), 1..100),
        functions in prop::collection::vec((0..8u8, 0..200usize), 12),
    ) {
        let mut rig = Rig::new();
        for (op, is_asked) in steps {
            rig.run(op);
            for &function in functions.iter().filter(|_| is_asked) {
                rig.recall(function);
                prop_assert!(rig.recall(function));
            }
        }
    }
}

#[test]
fn a_value_changed_and_changed_back_is_not_in_the_write_set() {
    let mut rig = Rig::new();
    for op in [Op::Spawn(1), Op::Set(1, 0, vec![1]), Op::Commit] {
        rig.run(op);
    }
    rig.run(Op::Set(1, 0, vec![2]));
    assert!(!rig.world.changes().is_empty());
    rig.run(Op::SetMany(1, vec![(0, vec![1])]));
    assert!(rig.world.changes().is_empty());
}
