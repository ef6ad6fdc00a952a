//! Keeps clients told of their views. Nothing here is saved: it follows from the stored world and
//! the gateway's watches.
//!
//! Each run of a view notes what it read, and it runs again only after a write to one of those
//! places. So a batch costs by what it wrote, and not by how many players there are.

use std::{collections::BTreeSet, rc::Rc};

use foldhash::HashMap;
use mudhost_pack_api::Entity;
use mudhost_runtime::{Game, LoadedRegistry};
use mudhost_wire::{Catalogue, Output, SessionId, Update, Watch};
use mudhost_world::{Place, Reads, World};

/// A session with one of the registry's views, or with `None` for who the session is.
type Reader = (SessionId, Option<usize>);

#[derive(Default)]
pub struct Watchers {
    watchers: HashMap<SessionId, Watcher>,
    /// Who has read each place, with the mask of its rows.
    readers: HashMap<Place, HashMap<Reader, u64>>,
    reads: HashMap<Reader, Reads>,
    stale: BTreeSet<Reader>,
    /// The one whose views the readers are of.
    registry: Rc<LoadedRegistry>,
}

struct Watcher {
    watch: Watch,
    player: Option<Entity>,
    views: Vec<usize>,
    /// What the gateway has.
    catalogue: Option<Catalogue>,
    shown: HashMap<String, String>,
}

impl Watchers {
    pub fn watch(&mut self, watch: Watch) {
        let session = watch.session;
        self.remove(session);
        if !watch.wanted.is_nothing() {
            let shown = HashMap::default();
            let watcher = Watcher { watch, player: None, views: vec![], catalogue: None, shown };
            self.watchers.insert(session, watcher);
            self.stale.insert((session, None));
        }
    }

    /// For just before a commit.
    pub fn note_writes(&mut self, world: &World) {
        if !self.readers.is_empty() {
            let writes = world.writes(|place| self.readers.contains_key(place));
            writes.into_iter().for_each(|(place, mask)| self.spoil(place, mask));
        }
    }

    pub fn note_tick(&mut self) {
        self.spoil(Place::Outside, u64::MAX);
    }

    fn spoil(&mut self, place: Place, written: u64) {
        let readers = self.readers.get(&place).into_iter().flatten();
        self.stale.extend(readers.filter(|(_, read)| *read & written != 0).map(|(who, _)| who));
    }

    /// Runs the stale views, on a world with no open changes, and says what came out differently.
    pub fn refresh(&mut self, game: &mut Game) -> Vec<Output> {
        if !Rc::ptr_eq(&self.registry, &game.registry) {
            self.registry = game.registry.clone();
            self.stale.extend(self.watchers.keys().map(|&session| (session, None)));
        }
        let stale = Vec::from_iter(std::mem::take(&mut self.stale));
        let mut outputs = Vec::new();
        for readers in stale.chunk_by(|a, b| a.0 == b.0) {
            let session = readers[0].0;
            let update = match readers.iter().map(|(_, view)| *view).collect() {
                Some(views) => self.changes(game, session, views),
                None => self.start_over(game, session),
            };
            outputs.extend(update.map(|update| Output::Update { session, update }));
        }
        outputs
    }

    /// Finds out who the session is and what it may see, and runs all of that.
    fn start_over(&mut self, game: &mut Game, session: SessionId) -> Option<Update> {
        let mut watcher = self.remove(session)?;
        game.world.track_reads();
        let found = game.player(watcher.watch.account, session).map(|it| (it, game.role(it)));
        let (reads, (player, role)) = (game.world.take_reads(), found?);
        self.file((session, None), reads);

        let (registry, catalogue) = (self.registry.clone(), self.registry.catalogue(role));
        let entry = |view: usize| &registry.offers.views[view].entry;
        let mut views = registry.views_for(role);
        views.retain(|&view| watcher.watch.wanted.covers(entry(view)));
        let is_same = watcher.catalogue.replace(catalogue.clone()).as_ref() == Some(&catalogue);
        if !is_same {
            watcher.shown.clear();
        }
        (watcher.player, watcher.views) = (Some(player), views.clone());
        self.watchers.insert(session, watcher);
        let views = match self.changes(game, session, views) {
            changes if is_same => return changes,
            Some(Update::Views(views)) => views,
            _ => vec![],
        };
        let views = views.into_iter().filter_map(|(name, json)| Some((name, json?))).collect();
        Some(Update::Snapshot { catalogue, views })
    }

    fn changes(
        &mut self,
        game: &mut Game,
        session: SessionId,
        views: Vec<usize>,
    ) -> Option<Update> {
        let (registry, player) = (self.registry.clone(), self.watchers.get(&session)?.player?);
        let mut changed = Vec::new();
        for index in views {
            let view = &registry.offers.views[index];
            game.world.track_reads();
            let json = game.show(view, player);
            self.file((session, Some(index)), game.world.take_reads());
            let (shown, name) = (&mut self.watchers.get_mut(&session)?.shown, &view.entry.name);
            if shown.get(name) != json.as_ref() {
                shown.remove(name);
                shown.extend(json.clone().map(|json| (name.clone(), json)));
                changed.push((name.clone(), json));
            }
        }
        (!changed.is_empty()).then_some(Update::Views(changed))
    }

    /// A view reads much the same each time, so only the difference is filed.
    fn file(&mut self, reader: Reader, reads: Reads) {
        let mut before = self.reads.remove(&reader).unwrap_or_default();
        for (place, &mask) in &reads {
            if before.remove(place) != Some(mask) {
                self.readers.entry(*place).or_default().insert(reader, mask);
            }
        }
        self.unfile(reader, before);
        self.reads.insert(reader, reads);
    }

    fn unfile(&mut self, reader: Reader, reads: Reads) {
        for place in reads.into_keys() {
            let readers = self.readers.entry(place).or_default();
            readers.remove(&reader);
            if readers.is_empty() {
                self.readers.remove(&place);
            }
        }
    }

    fn remove(&mut self, session: SessionId) -> Option<Watcher> {
        let watcher = self.watchers.remove(&session)?;
        for view in watcher.views.iter().copied().map(Some).chain([None]) {
            let reads = self.reads.remove(&(session, view)).unwrap_or_default();
            self.unfile((session, view), reads);
            self.stale.remove(&(session, view));
        }
        Some(watcher)
    }
}
