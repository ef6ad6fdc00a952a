//! Runs pack code on the world, inside transactions. Nothing here reads a clock or entropy
//! that a pack could observe, or touches a file.

mod accounts;
mod audit;
mod authority;
mod authorship;
mod behaviour;
mod budgets;
mod charges;
mod clients;
mod code;
mod commands;
mod delayed;
mod determinism;
mod dry_run;
mod entities;
mod events;
mod faults;
mod frame;
mod heirs;
mod help;
mod inheritance;
mod jobs;
mod lineage;
mod names;
mod new_words;
mod observers;
mod passwords;
mod periods;
mod players;
mod privacy;
mod questions;
mod run;
mod snooping;
mod staff;
mod stores;
mod suspended;
mod tick;
mod timers;
mod tool_sessions;
mod waiting;
mod worlds;
mod zones;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    rc::{Rc, Weak},
};

use determinism::DeterminismLog;
use mudhost_link::{CallbackId, Origin};
use mudhost_model::{Clock, Fault};
use mudhost_pack_api::{Entity, Outcome, Text};
use mudhost_platform::activity::Activity;
use mudhost_wire::{AccountId, InputId, Order, Output, Readings};
use mudhost_world::{Place, Savepoint, World};
use tick::Timing;

pub use audit::{Audited, Use};
pub use budgets::{Budget, Metered, Spending, cost};
pub use code::{LoadedRegistry, PackCode};
pub use commands::{Line, Typed};
pub use determinism::{CutOff, MAX_PACK_CHECKSUMS};
pub use frame::{Frame, MAX_ROW_BYTES};
pub use heirs::{Classes, Heirs};
pub use inheritance::field_bit;
pub use jobs::Jobs;
pub use mudhost_link::Stores;
pub use mudhost_model::{
    Ending, Step, Trace, Traced,
    delayed::{DelayedCall, Resumption, Suspended},
};
pub use observers::Changed;
pub use snooping::Snoop;
pub use staff::{CommandError, NoStaffTools, StaffTools};
pub use stores::NamedStore;
pub use suspended::WAIT_CALLBACK;
pub use waiting::Waiting;
pub use zones::pack_grant;

/// For one input, or one tick.
const MAX_OUTPUT_BYTES: usize = 64 << 20;

pub struct Game {
    pub world: World,
    pub stores: Stores,
    pub registry: Rc<LoadedRegistry>,
    pub staff_tools: &'static dyn StaffTools,
    /// What the open batch has said so far. It rolls back with the world.
    pub outputs: Vec<Output>,
    pub clock: Clock,
    pub activity: Activity,
    /// Faults that the engine has yet to deal with. They outlive a rollback.
    pub faults: Vec<Fault>,
    /// The actor of lines from `mudhost ctl`.
    pub operator: Entity,
    /// The world that entities are in unless they are in another.
    pub main: Entity,
    /// By system's key and by pack's name, since the build started.
    pub timings: HashMap<String, Timing>,
    /// What has been counted since the gateway was last told.
    pub readings: Readings,
    /// By the key under which a system would be paused.
    pub faults_in_a_row: HashMap<String, u32>,
    /// Each event's type and row, while a test wants them.
    pub recorded_events: Option<Vec<(String, Vec<u8>)>>,
    /// What admins have been warned of, while a test wants it.
    pub recorded_notices: Option<Vec<String>>,
    /// Each as `PACK:PATH`, once the folder has been looked at.
    pub assets: Option<BTreeSet<String>>,
    pub determinism: DeterminismLog,
    pub seed: [u8; 32],
    /// When each system with a period last came due, since this process started.
    came_due: HashMap<String, u64>,
    /// The scripts that have passed a limit in this input, or in a view after it.
    runaways: Vec<CallbackId>,
    turn: InputState,
    charges: charges::Charges,
    heir_index: RefCell<heirs::HeirIndex>,
    /// Who made the open batch's writes.
    spans: Vec<authorship::Span>,
    /// The one under which the world's results were made.
    results_registry: Weak<LoadedRegistry>,
}

/// What lasts for one input.
#[derive(Default)]
struct InputState {
    /// Who hears refusals.
    actor: Option<Entity>,
    /// Whose earlier line caused what is running.
    payer: Option<AccountId>,
    /// The current world; `None` for the main one.
    world: Option<Entity>,
    answered_apart: Option<(InputId, Entity)>,
    tool_session: Option<mudhost_wire::SessionId>,
    /// The pack of a draft on trial, which has no callback to be known by.
    trial_pack: Option<String>,
    /// The running callbacks, outermost first.
    stack: Vec<CallbackId>,
    /// A limit was passed: every callback on the stack fails, whatever it does about it.
    abort_reason: Option<String>,
    /// The faults that the innermost callback has been given by those that it called.
    handed_faults: Vec<String>,
    /// Those of the innermost function whose pack does not know all their fields.
    whole_arguments: Option<Vec<u8>>,
    /// How many numbers each stream of dice has given. A load has a stream for each entry.
    draws: BTreeMap<String, u64>,
    output_bytes: usize,
    /// A handler's fault stopped what the actor tried, without the command knowing why.
    owes_apology: bool,
    /// Entities whose `EntityDestroyed` is being handled.
    destroying: Vec<Entity>,
    /// Entities whose indices are to be held as they are destroyed.
    holding: HashSet<Entity>,
    /// The running line was performed or rewritten, and so carries no role.
    is_secondhand: bool,
    /// Who wrote the running line.
    origin: Origin,
    /// The running command was reached by an English word.
    is_english: bool,
    /// The line that a question has been given.
    answer: Option<String>,
    /// For the audit log: who, how and what.
    uses: Vec<(String, audit::Use, String)>,
    privacy: privacy::Privacy,
    has_edited: bool,
    has_zone_access_changed: bool,
    is_lasting: bool,
    /// What the line leaves for the gateway to do.
    order: Option<Order>,
    /// While it is a dry run: how many more callbacks may run.
    steps_left: Option<u32>,
    /// The depth in the stack of a system whose queries a preview confines.
    confined_depth: Option<usize>,
    trace: Option<Trace>,
    start: Savepoint,
    meters: budgets::Meters,
    /// Of the interpreted handler that ended last.
    has_handler_succeeded: bool,
    /// What builders are to be told of their trees.
    denials: Vec<(Entity, String)>,
}

/// A savepoint of the world and of its output.
#[derive(Clone, Copy)]
pub struct Mark {
    world: Savepoint,
    outputs: usize,
    events: usize,
}

impl Game {
    /// `seed` is used only by a world that has none yet.
    pub fn new(
        mut world: World,
        clock: Clock,
        activity: Activity,
        seed: [u8; 32],
        staff_tools: &'static dyn StaffTools,
    ) -> Self {
        let stores = Stores::define(&mut world);
        let mut game = Self {
            world,
            stores,
            registry: Rc::default(),
            staff_tools,
            outputs: Vec::new(),
            clock,
            activity,
            faults: Vec::new(),
            operator: Entity::from_bits(0),
            main: Entity::from_bits(0),
            timings: HashMap::new(),
            readings: Readings::default(),
            faults_in_a_row: HashMap::new(),
            recorded_events: None,
            recorded_notices: None,
            assets: None,
            determinism: DeterminismLog::default(),
            seed,
            came_due: HashMap::new(),
            runaways: Vec::new(),
            turn: InputState::default(),
            charges: Default::default(),
            heir_index: RefCell::default(),
            spans: Vec::new(),
            results_registry: Weak::new(),
        };
        let origin = game.load(stores.meta, b"origin");
        (game.seed, game.operator, game.main) =
            origin.unwrap_or_else(|| (seed, game.spawn("console"), game.spawn("main")));
        if origin.is_none() {
            game.save(stores.meta, b"origin", &(game.seed, game.operator, game.main));
            game.found_world(game.main).expect("there is room for a first world");
        }
        game
    }

    /// Starts the next input.
    pub fn begin_turn(&mut self) {
        self.close_span();
        self.clock.input += 1;
        self.runaways.clear();
        self.turn = InputState { start: self.world.savepoint(), ..InputState::default() };
    }

    pub fn mark(&self) -> Mark {
        let events = self.recorded_events.as_ref().map_or(0, Vec::len);
        Mark { world: self.world.savepoint(), outputs: self.outputs.len(), events }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.world.roll_back(mark.world);
        self.forget_spans_after(mark.world);
        self.outputs.truncate(mark.outputs);
        self.charges.forget_after(mark.outputs);
        self.determinism.rewind(mark);
        self.recorded_events.iter_mut().for_each(|events| events.truncate(mark.events));
    }

    pub fn note_edit(&mut self) {
        self.turn.has_edited = true;
    }

    /// Whether the current input has edited a pack's data.
    pub fn has_edited(&self) -> bool {
        self.turn.has_edited
    }

    /// The size of what the current input has said.
    pub fn output_bytes(&self) -> usize {
        self.turn.output_bytes
    }

    pub fn tell(&mut self, entity: Entity, text: impl Into<Text>) {
        let text = text.into();
        let size = text.as_encoded().len() + size_of::<Output>();
        let output = match (self.session(entity), self.turn.answered_apart) {
            (_, Some((input, asker))) if entity == asker => Output::ConsoleText { input, text },
            (Some(session), _) => Output::Text { session, text },

            _ => match self.linkless_account(entity) {
                Some(account) => Output::Missed { account, text },
                None => return,
            },
        };
        self.turn.output_bytes += size;
        self.spend(cost::of_text(size));
        self.outputs.push(output);
    }

    /// As [`Game::tell`], for pack code, which may never stop.
    pub fn tell_within_limit(&mut self, entity: Entity, text: Text) -> Outcome {
        self.check_room_for(text.as_encoded().len()).map(|()| self.tell(entity, text))
    }

    fn check_room_for(&mut self, bytes: usize) -> Outcome {
        if self.turn.output_bytes + bytes > MAX_OUTPUT_BYTES {
            // What follows in this turn starts afresh, since this output is about to be undone.
            self.turn.output_bytes = 0;
            self.turn.abort_reason =
                Some(format!("it sent more than {} MiB of text at once", MAX_OUTPUT_BYTES >> 20));
        }
        self.check_not_aborted()
    }

    /// The clock, for whatever a view may come to depend on.
    pub fn read_clock(&self) -> Clock {
        self.world.note(|| Place::Outside);
        self.clock
    }

    /// The next random bits of a named stream. They depend on the world's seed, the input's
    /// number and that name alone.
    pub fn draw(&mut self, stream: &str) -> u128 {
        let input = self.read_clock().input;
        // No callback's key starts with a space.
        let of_dry_run = self.is_dry_run().then(|| format!(" pretended {stream}"));
        let stream = of_dry_run.as_deref().unwrap_or(stream);
        let drawn = self.turn.draws.entry(stream.into()).or_default();
        *drawn += 1;
        let mut hasher = blake3::Hasher::new_keyed(&self.seed);
        hasher.update(&input.to_le_bytes()).update(&drawn.to_le_bytes());
        u128::from_le_bytes(hasher.update(stream.as_bytes()).finalize().as_bytes().as_chunks().0[0])
    }
}
