//! Slow work on threads of its own. A job's request is a row in the world until its result has
//! been handled, so a swap or a restart loses neither.

use std::{sync::Arc, time::Duration};

use abi_stable::std_types::RStr;
use mudhost_link::{Binding, CallbackId};
use mudhost_model::{JobResult, Suspect};
use mudhost_pack_api::{
    Entity, JobFailed,
    abi::{
        Found, Host,
        description::{Kind, Purpose},
    },
};
use mudhost_platform::{
    activity::Slot,
    job_threads::{PER_PACK, Threads},
};
use mudhost_world::StoreId;

use super::{Game, frame::checked_row, stores::key_part, tick::part};

/// The jobs that have a thread.
pub struct Jobs {
    threads: Threads,
    deliver: Arc<dyn Fn(JobResult) + Send + Sync>,
}

/// A job's view of the host: settings, by its pack's numbering of types.
struct SettingsOnly(Vec<Option<Vec<u8>>>);

impl Host for SettingsOnly {
    fn record(&mut self, ty: u32, _: RStr<'_>, out: &mut Vec<u8>) -> Found {
        Ok(self.0.get(ty as usize).and_then(Option::as_ref).map(|row| out.extend(row)).is_some())
    }
}

impl Jobs {
    pub fn new(deliver: Arc<dyn Fn(JobResult) + Send + Sync>) -> Self {
        Self { threads: Threads::default(), deliver }
    }

    pub fn running(&self) -> usize {
        self.threads.running()
    }

    pub fn is_running(&self, id: u64) -> bool {
        self.threads.has(id)
    }

    /// Whether jobs that never ended hold so many threads that only a new process can free them.
    pub fn need_new_process(&self) -> bool {
        self.threads.are_used_up()
    }

    /// Starts waiting jobs: the oldest of the pack that has the fewest running, and so on.
    /// Everything in the world must have been stored. Each thread first calls `wait_for_disk`, so
    /// that no work is done for a request that a power cut then undoes.
    pub fn start_waiting(
        &mut self,
        game: &Game,
        wait_for_disk: impl FnOnce() + Clone + Send + 'static,
        deadline: Duration,
    ) {
        let mut waiting = Vec::new();
        for ty in game.registry.jobs.iter().map(|&ty| &game.registry.types[ty]) {
            let Some(callback) =
                ty.provider.filter(|&id| !game.is_paused(&game.registry.callbacks[id].key))
            else {
                continue;
            };
            let rows = game.world.records(ty.store, &[]).take(PER_PACK);
            waiting.extend(rows.map(|(key, row)| (key_part(key, part::SERIAL), callback, row)));
        }
        waiting.retain(|&(id, ..)| !self.threads.has(id));
        while !waiting.is_empty()
            && let Some(slot) = self.threads.free_slot()
        {
            let load = |callback| self.threads.running_for(game.registry.owner(callback).name());
            let turns = waiting.iter().enumerate().map(|(at, job)| (load(job.1), job.0, at));
            let Some((..PER_PACK, _, next)) = turns.min() else { break };
            let (id, callback, row) = waiting.swap_remove(next);
            self.start(game, slot, id, callback, row, (wait_for_disk.clone(), deadline));
        }
    }

    fn start(
        &mut self,
        game: &Game,
        slot: usize,
        id: u64,
        callback: CallbackId,
        row: &[u8],
        timing: (impl FnOnce() + Send + 'static, Duration),
    ) -> Option<()> {
        let registry = &game.registry;
        let (pack, binding) = (registry.owner(callback), registry.subject(callback)?);
        let Purpose::Job { returns, .. } = registry.declaration(callback).purpose else {
            return None;
        };
        let view = |binding: &Binding, row: &[u8]| {
            let mut out = Vec::new();
            binding.to_pack(row, &mut out).ok().map(|()| out)
        };
        let setting = |binding: &Option<Binding>| {
            let ty = &registry.types[binding.as_ref()?.ty];
            view(binding.as_ref().filter(|_| ty.kind == Kind::Settings)?, &ty.configured)
        };
        let mut settings = SettingsOnly(pack.bindings.iter().map(setting).collect());
        let (input, index, code) = (
            view(binding, row)?,
            registry.callbacks[callback].index,
            registry.code(callback).clone(),
        );
        let (job, suspect) = (
            registry.types[binding.ty].name.clone(),
            Suspect { job: Some(id), ..pack.revision.suspect(&registry.callbacks[callback].key) },
        );
        let returns = pack.revision.description().types.get(returns as usize)?.clone();
        let (activity, note, deliver) = (game.activity, suspect.note(), self.deliver.clone());
        let work = move || {
            let mut result = Vec::new();
            activity.set(Slot::Job(slot), Some(&note));
            let outcome = code.run_job(&mut settings, index, &input, &mut result);
            activity.set(Slot::Job(slot), None);
            outcome.map(|_| result).map_err(|stop| stop.to_string())
        };
        let deliver = move |outcome| deliver(JobResult { job, id, suspect, returns, outcome });
        self.threads.start(slot, (pack.name(), id), timing, work, deliver);
        Some(())
    }

    /// Hands a result to the builds running now. Where they cannot read it, the request stays,
    /// and they do the work again.
    pub fn finish(&mut self, game: &mut Game, result: JobResult) -> Option<()> {
        self.threads.release(result.id);
        let registry = game.registry.clone();
        let requests = registry.type_named(&result.job).filter(|ty| ty.kind == Kind::Job)?.store;
        let key = game.job_key(requests, result.id)?;
        let world = Some(Entity::from_bits(key_part(&key, part::WORLD)))
            .filter(|&world| game.is_world(world));
        let view = &result.returns;
        let event = match (&result.outcome, registry.type_named(&view.full_name())) {
            (Ok(row), Some(ty)) => {
                let row = checked_row(ty, &Binding::new(0, ty, view).ok()?, row, || None);
                row.map(|row| (ty, row.into_owned())).map_err(|stop| stop.to_string())
            }
            (Ok(_), None) => Err(format!("no running pack has the event {}", view.full_name())),
            (Err(reason), _) => Err(reason.clone()),
        };
        match event {
            Ok((ty, mut payload)) => {
                _ = game.within(world.unwrap_or(game.main), |game| {
                    game.charged_as(&key, |game| game.dispatch(&registry, ty, &mut payload))
                })
            }
            Err(reason) => {
                // Slow work fails for outside reasons, so it counts against no build.
                game.notify_admins(&format!("{} failed: {reason}", result.suspect.doing));
                game.announce(&JobFailed::new(result.job, result.id, reason));
            }
        }
        // Only now, so that the handlers can read the request.
        game.world.remove_record(requests, &key);
        Some(())
    }
}

impl Game {
    pub(super) fn job_key(&self, requests: StoreId, id: u64) -> Option<Vec<u8>> {
        let prefix = u128::from(id).to_be_bytes();
        self.world.records(requests, &prefix).next().map(|(key, _)| key.to_vec())
    }

    /// Ends a job that keeps ending the world host, if it is still waiting.
    pub fn give_up_job(&mut self, id: u64, cause: String) {
        if self.fail_job(id, &cause) {
            self.notify_admins(&format!("a job was given up after two tries: {cause}"));
        }
    }

    /// Tells the packs that a job has failed, and drops any result. False if it is not waiting.
    pub fn fail_job(&mut self, id: u64, cause: &str) -> bool {
        let registry = self.registry.clone();
        let mut types = registry.stored_types().filter(|ty| ty.kind == Kind::Job);
        let found = types.find_map(|ty| Some((ty, self.job_key(ty.store, id)?)));
        let Some((ty, key)) = found else { return false };
        self.announce(&JobFailed::new(ty.name.clone(), id, cause.into()));
        self.world.remove_record(ty.store, &key)
    }
}
