//! `mudhost replay --verify`.

use std::{collections::BTreeSet, fmt::Write, ops::ControlFlow};

use mudhost_engine::{ReplayEngine, Replayed};
use mudhost_journal::{Cause, Turn};
use mudhost_model::Clock;
use mudhost_runtime::MAX_PACK_CHECKSUMS;
use mudhost_wire::Output;

use super::{
    ReplayContext, Report, count, describe,
    rerun::{Batch, Mismatch, Observer, rerun},
    when,
};

#[derive(Default)]
struct Verifier {
    span: Option<(Clock, Clock)>,
    transactions: usize,
    starts: usize,
    builds: BTreeSet<String>,
    finding: Option<Finding>,
}

struct Finding {
    details: String,
    /// None where the host itself acted differently.
    packs: Vec<String>,
}

pub fn verify(context: &ReplayContext) -> Result<Report, String> {
    let (mut history, mut text) = (context.history("stage")?, String::new());
    // A static counts the same in any one run from the world's beginning, but not in a second.
    for pass in [0.0, 0.5] {
        let mut verifier = Verifier::default();
        let progress = |done| (context.progress)(pass + done / 2.0);
        let ending = rerun(context, &mut history, 0, &mut verifier, progress)?;
        if let Some(Finding { details, packs }) = verifier.finding {
            let failure = match (&packs[..], pass == 0.0) {
                ([], _) => "the replay differs, though no pack acted differently".into(),
                ([pack], true) => format!(
                    "{pack} is not deterministic: it may read the clock, a file or a changed \
                     secret, keep a static, or walk a HashMap"
                ),
                ([pack], false) => format!(
                    "{pack} is not deterministic: it replays once but not twice, so it probably \
                     keeps a static"
                ),
                _ => format!("one of these is not deterministic: {}", packs.join(", ")),
            };
            return Ok(Report { text: details, failure: Some(failure) });
        }
        let Verifier { span, transactions, starts, builds, .. } = verifier;
        let (first, last) = span.ok_or(super::rerun::NOTHING_RECORDED)?;
        text = format!(
            "The same state and output: {}, {} and {}, from {} to {}.",
            count(transactions, "transaction"),
            count(builds.len(), "build"),
            count(starts, "start"),
            when(first),
            when(last)
        );
        if ending.unreached > 0 {
            let unreached = count(ending.unreached, "transaction");
            let _ = write!(text, "\nNot run, as what came before them is not kept: {unreached}.");
        }
    }
    Ok(text.into())
}

impl Observer for Verifier {
    fn after(&mut self, replay_engine: &mut ReplayEngine, batch: &Batch) -> ControlFlow<()> {
        for (turn, _) in &batch.turns {
            self.span.get_or_insert((turn.clock, turn.clock)).1 = turn.clock;
            self.transactions += 1;
            self.starts += usize::from(matches!(turn.cause, Cause::Start { .. }));
        }
        for hash in replay_engine.game().registry.packs.iter().filter_map(|it| it.revision.hash()) {
            if !self.builds.contains(hash) {
                self.builds.insert(hash.into());
            }
        }
        let Some(mismatch) = &batch.mismatch else { return ControlFlow::Continue(()) };
        self.finding = Some(examine(replay_engine, batch, mismatch));
        ControlFlow::Break(())
    }
}

fn examine(replay_engine: &mut ReplayEngine, batch: &Batch, mismatch: &Mismatch) -> Finding {
    let registry = replay_engine.game().registry.clone();
    let pack_at =
        |index: u16| registry.packs.get(usize::from(index)).map(|it| it.name().to_string());
    let parted = batch.turns.iter().find_map(|(turn, played)| {
        Some((
            turn,
            match divergence(turn, played)? {
                Divergence::Replayed(pack_checksum) => vec![played.actors[pack_checksum].clone()],
                Divergence::Recorded(pack) => Vec::from_iter(pack_at(pack)),
            },
        ))
    });
    let overlong = || {
        let (turn, played) =
            batch.turns.iter().find(|it| it.0.pack_checksums.len() >= MAX_PACK_CHECKSUMS)?;
        Some((turn, played.actors.get(MAX_PACK_CHECKSUMS..)?.to_vec()))
    };
    let last = || Some((&batch.turns.last()?.0, vec![]));
    let (turn, actors) = parted.or_else(overlong).or_else(last).unzip();
    let actors = actors.unwrap_or_default();
    let what = turn.map_or("not in the journal".into(), |turn| describe(turn, Some(replay_engine)));
    let mut details = format!("The first transaction that differs is {what}.");
    if let [actor] = &actors[..] {
        let _ = write!(details, "\n  First to act differently: {actor}");
    }
    if !mismatch.stores.is_empty() {
        let _ = write!(details, "\n  State that differs: {}", mismatch.stores.join(", "));
    }
    let texts = |outputs: &[Output]| -> Vec<String> {
        let text = |output: &Output| match output {
            Output::Text { text, .. } | Output::ConsoleText { text, .. } => Some(text.to_string()),
            _ => None,
        };
        outputs.iter().filter_map(text).collect()
    };
    let now = texts(&replay_engine.game().outputs);
    if let Some(then) = mismatch.said.as_deref().map(texts)
        && let Some(at) = (0..then.len().max(now.len())).find(|&at| then.get(at) != now.get(at))
    {
        for (heading, text) in [("Said then", then.get(at)), ("Said now", now.get(at))] {
            let text = text.map_or("nothing".into(), |text| format!("{text:?}"));
            let _ = write!(details, "\n  {heading}: {text}");
        }
    }
    let packs: BTreeSet<_> = actors.iter().filter_map(|key| key.split(':').next()).collect();
    Finding { details, packs: packs.into_iter().map(Into::into).collect() }
}

enum Divergence {
    /// At this checksum of the replay.
    Replayed(usize),
    /// This pack did something then, and nothing now.
    Recorded(u16),
}

fn divergence(turn: &Turn, played: &Replayed) -> Option<Divergence> {
    let (then, now) = (&turn.pack_checksums, &played.turn.pack_checksums);
    let at = (0..then.len().max(now.len()).min(MAX_PACK_CHECKSUMS))
        .find(|&at| then.get(at) != now.get(at))?;
    match (then.get(at), now.get(at)) {
        (Some(then), now) if now.is_none_or(|now| then.step < now.step) => {
            Some(Divergence::Recorded(then.pack))
        }
        _ => Some(Divergence::Replayed(at)),
    }
}
