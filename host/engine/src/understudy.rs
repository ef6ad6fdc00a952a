//! An engine that takes its inputs from the journal, and stores and sends nothing.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use mudhost_config::Config;
use mudhost_console::Pace;
use mudhost_deploy::{Hooks, Packs, Shelf, Survey};
use mudhost_journal::{Cause, Turn};
use mudhost_model::{Clock, Fault};
use mudhost_pack_api::Account;
use mudhost_runtime::{Game, Jobs};
use mudhost_wire::{Input, Output, SessionId};
use mudhost_world::World;

use super::{Engine, recording::Memory};
use crate::new_game;

pub struct Understudy {
    engine: Engine,
    /// For the settings that the journal withholds.
    today: Config,
    names: HashMap<SessionId, String>,
}

/// How a transaction came out this time.
pub struct Played {
    pub turn: Turn,
    pub outputs: Vec<Output>,
    /// The callback of each of the turn's legs.
    pub actors: Vec<String>,
}

impl Understudy {
    fn new(game: Game, config: Config, today: &Config, shelf: &Shelf) -> Self {
        let packs = Packs::new(Rc::new(config), shelf.builds.clone(), Hooks::Resume);
        let engine = Engine::new(game, packs, Jobs::new(Arc::new(drop)));
        let mut understudy = Self { engine, today: today.clone(), names: HashMap::new() };
        understudy.learn_names();
        understudy
    }

    /// Stands exactly where the engine stood at an anchor.
    pub fn at_anchor(
        world: World,
        clock: Clock,
        anchor: &str,
        shelf: &mut Shelf,
        today: &Config,
    ) -> Result<Self, String> {
        let Memory { seed, config, packs, faults_in_a_row, assets, is_in_outage } =
            shelf.read(anchor)?;
        let mut game = new_game(world, clock, shelf.activity, seed);
        (game.faults_in_a_row, game.assets) = (faults_in_a_row.into_iter().collect(), assets);
        game.witness.is_wanted = true;
        let mut understudy = Self::new(game, config.complete(today)?, today, shelf);
        let engine = &mut understudy.engine;
        engine.outage = is_in_outage.then(Vec::new);
        engine.packs.recall(&mut engine.game, packs, shelf)?;
        Ok(understudy)
    }

    /// Loads what a world last ran, as far as that is kept, to be replaced by
    /// [`Understudy::impose`]. Nothing else then changes its builds.
    pub fn pinned(world: World, clock: Clock, shelf: &Shelf, today: &Config) -> Self {
        let mut config = today.clone();
        (config.packs.auto_reload, config.packs.probation_seconds) = (true, 0.0);
        let mut understudy =
            Self::new(new_game(world, clock, shelf.activity, [0; 32]), config, today, shelf);
        let engine = &mut understudy.engine;
        for (_, found, _) in Packs::last_run(&engine.game) {
            found.library.iter().flatten().for_each(|it| _ = shelf.fetch_build(&it.hash));
        }
        engine.is_pinned = true;
        engine.play(Cause::Restore, Engine::act);
        understudy.commit();
        understudy
    }

    /// Swaps in other packs. Returns the faults that did not stop that, or why it failed.
    pub fn impose(&mut self, survey: &Survey) -> Result<Vec<Fault>, String> {
        self.engine.game.assets = Some(survey.assets());
        let ((), turn) = self
            .engine
            .play(Cause::Files, |engine, _| engine.packs.impose(&mut engine.game, survey.clone()));
        self.commit();
        let troubles = self.engine.packs.troubles.iter();
        let troubles: Vec<_> =
            troubles.map(|(name, it)| format!("{name}: {}", it.message())).collect();
        if troubles.is_empty() { Ok(turn.faults) } else { Err(troubles.join("\n")) }
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.engine.game
    }

    pub fn config(&self) -> &Config {
        &self.engine.config
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.engine.packs.survey.as_ref()
    }

    pub fn set_survey(&mut self, survey: Survey) {
        self.engine.set_survey(survey);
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
    pub fn perform(&mut self, recorded: &Turn) -> Result<Played, String> {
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

    /// As [`Understudy::perform`], when pinned, and commits. `None` for what concerns only the
    /// builds that ran then.
    pub fn improvise(&mut self, recorded: &Turn) -> Option<Played> {
        let played = match recorded.cause {
            Cause::Gateway { rescanned: false, condemned: None, .. }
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
                Pace::forget(&mut engine.game);
            }),
            Cause::Sentences => self.play(recorded, |engine, _| engine.game.lose_forgotten_links()),
            _ => return None,
        };
        self.commit();
        Some(played)
    }

    fn play(&mut self, recorded: &Turn, work: impl FnOnce(&mut Engine, &mut Cause)) -> Played {
        let game = self.game();
        let said = game.outputs.len();
        game.clock = Clock { input: recorded.clock.input - 1, ..recorded.clock };
        game.witness.recalled = recorded.measured.clone().into();
        game.witness.actors = Some(Vec::new());
        let ((), turn) = self.engine.play(recorded.cause.clone(), work);
        if let Cause::Gateway { input: Input::Arrive { .. } | Input::Account { .. }, .. } =
            turn.cause
        {
            self.learn_names();
        }
        let game = self.game();
        let actors = game.witness.actors.take().unwrap_or_default();
        Played { turn, outputs: game.outputs[said..].to_vec(), actors }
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
        engine.open.clear();
        engine.want_rescan.clear();
        engine.packs.news.clear();
    }
}
