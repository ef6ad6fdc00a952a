//! Answers a test's requests, on the game's thread.

use std::{
    sync::mpsc::{Receiver, Sender},
    time::Duration,
};

use mudhost_confined::CheckedGame;
use mudhost_pack_api::{Entity, Role};
use mudhost_runtime::Game;
use serde_json::Value as Json;

use super::{Message, Tests};
use crate::{
    Plain,
    failure::{Answer, Failure},
    machine::{Entry, Output, Outside},
    run::{Arguments, Call, Run, Who},
};

/// Every tick is run, so a slip such as `math.huge` would never end.
const MAX_PASS: Duration = Duration::from_secs(31 * 24 * 3600);

pub type Transaction<'a> = &'a mut dyn FnMut(&mut Game);

/// The game that one test plays in. An error fails the test, unless a `pcall` catches it.
pub trait TestGame {
    fn join(&mut self, name: &str, role: Role) -> Result<Entity, String>;
    fn run(&mut self, player: Entity, line: &str) -> Result<String, String>;
    fn read(&mut self, player: Entity) -> Result<String, String>;
    fn prompt(&mut self, player: Entity) -> Result<Option<String>, String>;
    fn view(&mut self, player: Entity, path: &str) -> Result<Json, String>;
    fn drop_link(&mut self, player: Entity) -> Result<(), String>;
    fn admin(&mut self, line: &str) -> Result<String, String>;
    fn check(&mut self, transcript: &str) -> Result<(), String>;
    fn pass(&mut self, time: Duration) -> Result<(), String>;
    fn restart(&mut self) -> Result<(), String>;
    fn configure(&mut self, toml: &str) -> Result<(), String>;
    fn transact(&mut self, work: Transaction) -> Result<(), String>;
    /// The first fault of any pack.
    fn fault(&mut self) -> Option<String>;
}

/// Goes on until the test has ended. Returns the game's first fault.
pub fn serve(
    tests: &Tests,
    game: &mut dyn TestGame,
    messages: Receiver<Message>,
    answers: Sender<Answer>,
) -> Option<String> {
    while let Ok(message) = messages.recv() {
        let answer = match message {
            Message::Request("begin world", _) => transact(tests, game, &mut |run| {
                let _ = answers.send(Ok(Plain::Nil));
                serve_world(run, &messages, &answers)
            }),
            Message::Request(name, arguments) if name.starts_with("game:") => {
                play(game, &mut Arguments::new(name, &arguments))
            }
            Message::Request(name, arguments) => {
                transact(tests, game, &mut |run| run.answer_at_once(name, &arguments))
            }
            // What a player has done is not undone.
            Message::BeginAttempt | Message::EndAttempt { .. } => Ok(Plain::Nil),
        };
        let _ = answers.send(game.fault().map_or(answer, |fault| Err(Failure::Fatal(fault))));
    }
    game.fault()
}

fn play(game: &mut dyn TestGame, given: &mut Arguments) -> Answer {
    let player = |given: &mut Arguments| {
        given.take("a player", |it| if let Plain::Entity(it) = it { Some(*it) } else { None })
    };
    let answer = match given.request {
        "game:join" => {
            let name = given.string()?;
            let role =
                given.take("\"player\", \"builder\" or \"admin\"", |it| match it.as_str() {
                    None if *it == Plain::Nil => Some(Role::Player),
                    Some("player") => Some(Role::Player),
                    Some("builder") => Some(Role::Builder),
                    Some("admin") => Some(Role::Admin),
                    _ => None,
                })?;
            game.join(name, role)?.into()
        }
        "game:run" => game.run(player(given)?, given.string()?)?.into(),
        "game:read" => game.read(player(given)?)?.into(),
        "game:prompt" => game.prompt(player(given)?)?.into(),
        "game:view" => from_json(game.view(player(given)?, given.string()?)?),
        "game:drop_link" => game.drop_link(player(given)?)?.into(),
        "game:admin" => game.admin(given.string()?)?.into(),
        "game:check" => game.check(given.string()?)?.into(),
        "game:pass" => match Duration::from_micros(given.micros()?) {
            time if time > MAX_PASS => return Err("`game:pass` takes at most 31 days".into()),
            time => game.pass(time)?.into(),
        },
        "game:restart" => game.restart()?.into(),
        "game:configure" => game.configure(given.string()?)?.into(),
        other => return Err(Failure::Fatal(format!("the host has no `{other}`"))),
    };
    given.end().map(|()| answer)
}

fn from_json(json: Json) -> Plain {
    match json {
        Json::Null => Plain::Nil,
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => number.as_f64().into(),
        Json::String(text) => text.into(),
        Json::Array(items) => Plain::list(items.into_iter().map(from_json)),
        Json::Object(fields) => {
            Plain::Table(fields.into_iter().map(|(k, v)| (k.into(), from_json(v))).collect())
        }
    }
}

/// Runs `work` as if it were a callback of the pack. An error undoes it.
fn transact(
    tests: &Tests,
    game: &mut dyn TestGame,
    work: &mut dyn FnMut(&mut Run) -> Answer,
) -> Answer {
    let mut answer = Err(format!("the pack {} is not running", tests.pack).into());
    game.transact(&mut |game| {
        let registry = game.registry.clone();
        let Some(pack) = registry.pack(&tests.pack) else { return };
        let who = Who { registry: &registry, pack, callback: None, key: "test" };
        let call = Call {
            program: &tests.program,
            entry: Entry { file: 0, number: 0 },
            form: 0,
            arguments: vec![],
            output: Output::Nothing,
            cannot_wait: Some("a test"),
            can_cancel: false,
        };
        let game = &mut CheckedGame::new(game, None);
        let mut run = Run::new(game, who, &call);
        run.begin_attempt();
        answer = work(&mut run);
        run.end_attempt(answer.is_ok());
        run.announce_created();
    })?;
    answer
}

/// Answers the function that was given to `game:world`. It is an error if that ends in one.
fn serve_world(run: &mut Run, messages: &Receiver<Message>, answers: &Sender<Answer>) -> Answer {
    let mut attempts = 0;
    loop {
        let answer = match messages.recv() {
            Ok(Message::Request("end world", _)) => return Ok(Plain::Nil),
            Ok(Message::Request(name, _)) if name.starts_with("game:") || name == "begin world" => {
                Err("`game` cannot be used inside `game:world`, which is one transaction".into())
            }
            Ok(Message::Request(name, arguments)) => run.answer_at_once(name, &arguments),
            Ok(Message::BeginAttempt) => {
                attempts += 1;
                run.begin_attempt();
                Ok(Plain::Nil)
            }
            Ok(Message::EndAttempt { is_kept }) if attempts > 0 => {
                attempts -= 1;
                run.end_attempt(is_kept);
                Ok(Plain::Nil)
            }
            // The test has ended, or a `pcall` around `game:world` has caught its error.
            _ => {
                (0..attempts).for_each(|_| run.end_attempt(false));
                return Err("it was undone".into());
            }
        };
        let _ = answers.send(answer);
    }
}
