//! An engine that takes its inputs from the journal, and stores and sends nothing.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use mudhost_config::Config;
use mudhost_console::TickControl;
use mudhost_deploy::{DeployError, FolderScan, HistoryReader, Hooks, Leniency, Packs, ReleasePlan};
use mudhost_journal::{Cause, Turn};
use mudhost_model::{Clock, Fault};
use mudhost_pack_api::Account;
use mudhost_runtime::{Game, Jobs};
use mudhost_wire::{Input, Output, SessionId};
use mudhost_world::World;

use super::{Engine, recording::EngineSnapshot};
use crate::new_game;

pub struct ReplayEngine {
    engine: Engine,
    /// For the settings that the journal withholds.
    today: Config,
    names: HashMap<SessionId, String>,
}

/// How a transaction came out this time.
pub struct Replayed {
    pub turn: Turn,
    pub outputs: Vec<Output>,
    /// The callback of each of the turn's pack checksums.
    pub actors: Vec<String>,
}

impl ReplayEngine {
    fn new(game: Game, config: Config, today: &Config, history: &HistoryReader) -> Self {
        let packs = Packs::new(Rc::new(config), history.builds.clone(), Hooks::Resume);
        let engine = Engine::new(game, packs, Jobs::new(Arc::new(drop)));
        let mut replay_engine = Self { engine, today: today.clone(), names: HashMap::new() };
        replay_engine.learn_names();
        replay_engine
    }

    /// Stands exactly where the engine stood at an anchor.
    pub fn at_anchor(
        world: World,
        clock: Clock,
        anchor: &str,
        history: &mut HistoryReader,
        today: &Config,
    ) -> Result<Self, String> {
        let EngineSnapshot { seed, config, packs, faults_in_a_row, assets, is_in_outage } =
            history.read(anchor)?;
        let mut game = new_game(world, clock, history.activity, seed);
        (game.faults_in_a_row, game.assets) = (faults_in_a_row.into_iter().collect(), assets);
        game.determinism.is_wanted = true;
        let mut replay_engine = Self::new(game, config.complete(today)?, today, history);
        let engine = &mut replay_engine.engine;
        engine.outage = is_in_outage.then(Vec::new);
        engine.packs.restore_snapshot(&mut engine.game, packs, history)?;
        Ok(replay_engine)
    }

    /// Loads what a world last ran, as far as that is kept, to be replaced by
    /// [`ReplayEngine::force_packs`]. Nothing else then changes its builds.
    pub fn pinned(world: World, clock: Clock, history: &HistoryReader, today: &Config) -> Self {
        let mut config = today.clone();
        (config.packs.auto_reload, config.packs.probation_seconds) = (true, 0.0);
        let mut replay_engine =
            Self::new(new_game(world, clock, history.activity, [0; 32]), config, today, history);
        let engine = &mut replay_engine.engine;
        for (_, found, _) in Packs::last_run(&engine.game) {
            found.library.iter().flatten().for_each(|it| _ = history.fetch_build(&it.hash));
        }
        engine.is_pinned = true;
        engine.play(Cause::Restore, Engine::act);
        replay_engine.commit();
        replay_engine
    }

    /// Swaps in other packs. Returns the faults that did not stop that, or why it failed.
    pub fn force_packs(&mut self, scan: &FolderScan) -> Result<Vec<Fault>, String> {
        self.engine.game.assets = Some(scan.assets());
        let ((), turn) = self.engine.play(Cause::Files, |engine, _| {
            engine.packs.force_packs(&mut engine.game, scan.clone())
        });
        self.commit();
        let troubles = self.engine.packs.troubles.iter();
        let troubles: Vec<_> =
            troubles.map(|(name, it)| format!("{name}: {}", it.message())).collect();
        if troubles.is_empty() { Ok(turn.faults) } else { Err(troubles.join("\n")) }
    }

    /// Swaps in a release as the game would. Also returns the faults that did not stop that.
    pub fn deploy(
        &mut self,
        scan: &FolderScan,
        leniency: Leniency,
    ) -> Result<(ReleasePlan, Vec<Fault>), DeployError> {
        self.engine.set_scan(scan.clone());
        let (plan, turn) = self.engine.play(Cause::Files, |engine, _| {
            engine.packs.deploy_with_plan(&mut engine.game, leniency)
        });
        self.commit();
        Ok((plan?, turn.faults))
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.engine.game
    }

    pub fn config(&self) -> &Config {
        &self.engine.config
    }

    pub fn scan(&self) -> Option<&FolderScan> {
        self.engine.packs.scan.as_ref()
    }

    pub fn set_scan(&mut self, scan: FolderScan) {
        self.engine.set_scan(scan);
    }

    pub fn into_world(self) -> World {
        self.engine.game.world
    }

    pub fn name(&self, session: SessionId) -> &str {
        self.names.get(&session).map_or("somebody", String::as_str)
    }

    pub fn names(&self) -> &HashMap<SessionId, String> {
        &self.names
    }

    pub fn sessions(&self) -> Vec<SessionId> {
        let game = &self.engine.game;
        game.world.entities_with(game.stores.session).filter_map(|it| game.session(it)).collect()
    }

    fn learn_names(&mut self) {
        let game = &self.engine.game;
        let named = |player| Some((game.session(player)?, game.get_host::<Account>(player)?.name));
        self.names.extend(game.world.entities_with(game.stores.session).filter_map(named));
    }

    /// Runs a transaction as it was recorded, and leaves the batch open.
    pub fn perform(&mut self, recorded: &Turn) -> Result<Replayed, String> {
        let config = recorded.config.as_ref().map(|it| it.complete(&self.today)).transpose()?;
        if let Cause::Configure { accepted: true } = recorded.cause {
            let config = config.unwrap_or_else(|| self.config().clone());
            return Ok(self.play(recorded, |engine, _| _ = engine.take_config(config)));
        }
        if let Some(config) = config.map(Rc::new) {
            (self.engine.packs.config, self.engine.config) = (config.clone(), config);
        }
        Ok(self.play(recorded, Engine::act))
    }

    /// As [`ReplayEngine::perform`], when pinned, and commits. `None` for what concerns only the
    /// builds that ran then.
    pub fn replay_pinned(&mut self, recorded: &Turn) -> Option<Replayed> {
        let played = match recorded.cause {
            Cause::Gateway { rescanned: false, poisoned: None, .. }
            | Cause::Tick { .. }
            | Cause::LinkLost(..) => self.play(recorded, Engine::act),
            Cause::Job(ref result) => {
                let mut is_awaited = false;
                let mut played = self.play(recorded, |engine, _| {
                    is_awaited = engine.jobs.finish(&mut engine.game, *result.clone()).is_some()
                });
                played.turn.flags.failed = !is_awaited;
                played
            }
            Cause::Start { resumed: false, .. } => self.play(recorded, |engine, _| {
                engine.game.forget_sessions();
                TickControl::forget(&mut engine.game);
            }),
            Cause::ApplyBlame => self.play(recorded, |engine, _| {
                engine.game.lose_forgotten_links();
                engine.game.keep_due_systems(engine.tick_period());
            }),
            _ => return None,
        };
        self.commit();
        Some(played)
    }

    fn play(&mut self, recorded: &Turn, work: impl FnOnce(&mut Engine, &mut Cause)) -> Replayed {
        let game = self.game();
        let said = game.outputs.len();
        game.clock = Clock { input: recorded.clock.input - 1, ..recorded.clock };
        game.determinism.replay(&recorded.measured);
        game.determinism.actors = Some(Vec::new());
        let ((), turn) = self.engine.play(recorded.cause.clone(), work);
        if let Cause::Gateway { input: Input::Arrive { .. } | Input::Account { .. }, .. } =
            turn.cause
        {
            self.learn_names();
        }
        let game = self.game();
        let actors = game.determinism.actors.take().unwrap_or_default();
        Replayed { turn, outputs: game.outputs[said..].to_vec(), actors }
    }

    /// Runs every view that a session may see, and returns their faults.
    pub fn show_views(&mut self, session: SessionId) -> Vec<Fault> {
        let game = self.game();
        let player = game
            .world
            .entities_with(game.stores.session)
            .find(|&it| game.session(it) == Some(session));
        let (Some(player), registry) = (player, game.registry.clone()) else { return vec![] };
        for view in registry.views_for(game.role(player)) {
            game.show(&registry.offers.views[view], player);
        }
        let mut faults = std::mem::take(&mut game.faults);
        faults.retain(|fault| !fault.passed_on);
        faults
    }

    pub fn commit(&mut self) {
        let engine = &mut self.engine;
        engine.game.take_authors();
        engine.game.world.commit();
        engine.game.outputs.clear();
        engine.game.take_charges();
        engine.open.clear();
        engine.want_rescan.clear();
        engine.past.waiting.clear();
        engine.packs.news.clear();
    }
}
