//! From a player's `ask` to the creature's answer.

use mudhost_classic_rpg_types::{AnswerFromDialogue, Dialogue};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health, RoomOf, TalkedTo, Utterance};

use crate::{
    Options, calls,
    memory::{self, Conversation, Exchange},
    mind::{self, mind_of},
    plain::plain,
    prompt,
    service::{Think, Thought, Verdict},
};

const LONGEST_QUESTION: usize = 300;

/// What a player has put to a creature.
#[derive(Data, Serialize, Deserialize, Clone)]
pub struct Query {
    pub player: Entity,
    pub creature: Entity,
    /// The id of their conversation.
    pub conversation: String,
    pub words: String,
    /// For the creature's `Dialogue`.
    pub topic: String,
}

/// May the player's words leave the server? It is a question, and not a command, since nothing but
/// the player's own keyboard can answer one.
#[derive(Question, Serialize, Deserialize)]
#[data(private, yields)]
struct MaySendWords {
    query: Query,
}

pub fn register(pack: &mut Pack) {
    // After the creature's trees, so that its quests come first.
    pack.on(listen).priority(Priority::Lowest).before("classic-rpg:answer").reads_only();
    pack.question(agree);
    pack.on(|world, thought: &mut Event<Thought>| {
        answer(world, &thought.query, thought.verdict.clone())
    });
    pack.on(|world, failed: &mut Event<JobFailed>| match world.job_request(failed.id) {
        Some(Think { query, .. }) => {
            answer(world, &query, Verdict::Failure { why: failed.reason.clone() })
        }
        None => Ok(()),
    });
}

fn listen(world: &mut World, talk: &mut Event<TalkedTo>) -> Outcome {
    let (player, creature) = (talk.speaker, talk.listener);
    // A tree may have altered the event, but not what was typed or to whom.
    let typed = world.get::<Utterance>(player).filter(|it| it.to == Some(creature));
    let Some(Utterance { words, .. }) = typed else { return Ok(()) };
    let is_greeting = words.is_empty();
    if world.settings::<Options>().endpoint.is_empty()
        || is_greeting && world.has::<Dialogue>(creature)
    {
        return Ok(());
    }
    let words = if is_greeting { msg!(world, "model-greeting").into() } else { words };
    let words = plain(&words, usize::MAX);
    let conversation = conversation_id(world, creature)?;
    if put(world, Query { player, creature, conversation, words, topic: talk.topic.clone() })? {
        talk.cancel();
    }
    Ok(())
}

/// It outlasts a respawn. A creature that is renamed, as by a builder, is a stranger again.
fn conversation_id(world: &mut World, creature: Entity) -> Outcome<String> {
    let key = mind::key_of(world, creature).unwrap_or_else(|| creature.to_string());
    let endpoint = world.settings::<Options>().endpoint;
    Ok(format!("{key} {} {endpoint}", prompt::name(world, creature)?))
}

/// Calls the model, or asks the player whether it may. False if the `Dialogue` is to answer. It never
/// refuses, as that would undo what the creature's trees have done.
fn put(world: &mut World, query: Query) -> Outcome<bool> {
    let (player, options) = (query.player, world.settings::<Options>());
    let Some((_, mind)) = mind_of(world, query.creature) else { return Ok(false) };
    let known = memory::recall(world, player, &query.conversation);
    let has_declined = known.as_ref().is_some_and(|it| !it.has_agreed);
    if has_declined || query.words.is_empty() || !are_together(world, &query) {
        return Ok(false);
    }
    if let Err(why) = options.extra_fields() {
        calls::note_failure(world, &why)?;
        return Ok(false);
    } else if calls::is_waiting(world, player) {
        world.tell(player, msg!(world, "still-waiting"));
    } else if let Some(obstacle) = calls::obstacle(world, player) {
        world.tell(player, obstacle);
        return Ok(false);
    } else if query.words.chars().count() > LONGEST_QUESTION {
        world.tell(player, msg!(world, "too-long", most = LONGEST_QUESTION));
    } else if let Some(Conversation { exchanges: mut earlier, .. }) = known {
        earlier.drain(..earlier.len().saturating_sub(options.remembered_exchanges as usize));
        show(world, &query, msg!(world, "think"), "")?;
        let instructions = prompt::instructions(world, &query, &mind)?;
        let (endpoint, deeds) = (options.endpoint, mind.deeds.into_keys().collect());
        calls::start(world, Think { query, endpoint, instructions, earlier, deeds })?;
    } else {
        let (name, provider) = (prompt::name(world, query.creature)?, options.provider(world));
        let notice = msg!(world, "consent", name, provider);
        world.tell(player, notice.in_style(Color::Cyan));
        let (yes, no) = (world.words("host:input-yes"), world.words("host:input-no"));
        let prompt = msg!(world, "consent-question", yes = yes.first(), no = no.first());
        let prompt = prompt.with_choices([yes.first(), no.first()]);
        world.ask(player, prompt, MaySendWords { query })?;
    }
    Ok(true)
}

fn agree(world: &mut World, answer: Answer<MaySendWords>) -> Outcome {
    let (player, query) = (answer.player, answer.question.query);
    let has_agreed = match &answer.line {
        line if world.words("host:input-no").contains(line) => false,
        line if world.words("host:input-yes").contains(line) => true,
        // The player has moved on to a command, whose refusal would keep the question open.
        _ => {
            world.tell(player, msg!(world, "consent-skipped"));
            return match world.perform(player, &answer.line) {
                Err(Stop::Refusal(reason)) => {
                    world.tell(player, reason);
                    Ok(())
                }
                other => other,
            };
        }
    };
    let id = query.conversation.clone();
    memory::keep(world, player, Conversation { id, has_agreed, exchanges: vec![] })?;
    if !are_together(world, &query) {
        world.tell(player, msg!(world, "nobody-here"));
        return Ok(());
    }
    // The endpoint may have changed while the question was open.
    let is_same = conversation_id(world, query.creature)? == query.conversation;
    if is_same && put(world, query.clone())? { Ok(()) } else { fall_back(world, &query) }
}

fn are_together(world: &mut World, &Query { player, creature, .. }: &Query) -> bool {
    let is_alive = |it| world.exists(it) && world.get(it).is_none_or(|it: Health| it.current > 0.0);
    if !(world.has::<InPlay>(player) && is_alive(player) && is_alive(creature)) {
        return false;
    }
    let [here, there] = [player, creature].map(|entity| world.call(RoomOf { entity }).ok());
    here.is_some() && here == there
}

fn answer(world: &mut World, query: &Query, verdict: Verdict) -> Outcome {
    let &Query { player, creature, .. } = query;
    if let Verdict::Failure { why } = &verdict {
        calls::note_failure(world, why)?;
    }
    // The player may have asked to be forgotten in the meantime.
    let known = memory::recall(world, player, &query.conversation).filter(|it| it.has_agreed);
    let Some(mut conversation) = known else { return Ok(()) };
    if !are_together(world, query) || world.has::<Frozen>(player) {
        world.tell(player, msg!(world, "unanswered"));
        return Ok(());
    }
    let Verdict::Reply { mut words, mut deed } = verdict else { return fall_back(world, query) };
    // The words stand or fall with the deed, so that they claim no gift which its tree refuses.
    let done = world.attempt(|world| {
        let mut speech = msg!(world, "say").in_style(Color::Yellow);
        speech.append(&msg!(world, "say.words"));
        show(world, query, speech, &words)?;
        deed.as_ref().map_or(Ok(()), |deed| mind::perform(world, creature, player, deed))
    });
    match &done {
        Ok(()) => {}
        Err(Stop::Refusal(reason)) if !reason.is_empty() => world.tell(player, reason),
        Err(Stop::Refusal(_)) => show(world, query, msg!(world, "deed-failed"), "")?,
        Err(fault) => {
            calls::note_failure(world, &format!("a deed went wrong: {fault}"))?;
            return fall_back(world, query);
        }
    }
    if done.is_err() {
        (words, deed) = (msg!(world, "model-deed-failed").into(), None);
    }
    conversation.exchanges.push(Exchange { words: query.words.clone(), reply: words, deed });
    memory::keep(world, player, conversation)
}

fn fall_back(world: &mut World, query: &Query) -> Outcome {
    let (listener, speaker, topic) = (query.creature, query.player, query.topic.clone());
    if world.has::<Dialogue>(listener) {
        world.call(AnswerFromDialogue { listener, speaker, topic })
    } else {
        show(world, query, msg!(world, "silent"), "")
    }
}

/// Only the player who asked is told.
fn show(world: &mut World, query: &Query, text: Text, words: &str) -> Outcome {
    world.call(Act::new(query.creature, text).target(query.player).words(words).to_others(""))
}
