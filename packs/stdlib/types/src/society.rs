//! What players say to each other, and to the things around them.

use mudhost_pack_api::prelude::*;

/// Somebody is about to say or write something to others. A handler may change the words.
/// It is private, as it carries tells and letters too.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, private)]
pub struct Speaking {
    /// Who.
    pub speaker: Entity,
    /// `say`, `whisper`, `shout`, `holler`, `tell`, `emote`, `social`, `title`, `afk`, `mail`,
    /// `board`, `write`, or a channel's name.
    pub how: String,
    /// What.
    pub words: String,
}

/// Somebody has spoken aloud in a room.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Said {
    /// Who.
    pub speaker: Entity,
    /// Where.
    #[data(has = crate::Room)]
    pub room: Entity,
    /// What, in lower case and without the punctuation around it.
    pub words: String,
}

/// Somebody talks to something. Whatever answers cancels it, so that nothing else does.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct TalkedTo {
    /// Who is talked to.
    #[data(builders(anywhere))]
    pub listener: Entity,
    /// Who talks.
    pub speaker: Entity,
    /// What they ask about, in lower case. It is empty for `talk` alone.
    pub topic: String,
}

/// On a speaker while `Said`, `Heard` or `TalkedTo` is handled: their words as they typed them. A
/// tree reads `$speaker.Utterance.words`. It is absent if a pack has emitted the event itself.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn echo(world: &mut World, talk: &mut Event<TalkedTo>) -> Outcome {
///     if let Some(Utterance { words, .. }) = world.get(talk.speaker) {
///         talk.cancel();
///         world.tell(talk.speaker, format!("An echo comes back: {words}"));
///     }
///     Ok(())
/// }
/// ```
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(incidental, yields, reserved)]
pub struct Utterance {
    /// All that follows `say`, or the listener's name: `Where is Ann?`, `about the Moon`. It is
    /// empty for `talk` with a name alone.
    pub words: String,
    /// Who was named, whatever a tree has since made of the event. `say` names nobody.
    pub to: Option<Entity>,
}

/// A line of talk that the whole game shares. Its name is a command.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct Channel {
    /// One word in lower case, which no command starts with.
    #[data(not_empty)]
    pub name: String,
    /// What it is for.
    #[data(default)]
    pub about: String,
    /// The least role that may hear and use it.
    #[data(default = Role::Player)]
    pub role: Role,
}

/// A gesture. Its name is a command, and its texts are those of an `Act`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct Social {
    /// One word in lower case, which no command starts with.
    #[data(not_empty)]
    pub name: String,
    /// With no target. If it is empty, a target is needed.
    #[data(default)]
    pub alone: String,
    /// With a target.
    pub at: String,
}

/// Something in a room that players pin notes to.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Board {
    /// The least role that may post.
    #[data(default = Role::Player)]
    pub role: Role,
}

/// Says whether a player has asked not to hear another.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = bool)]
pub struct Ignores {
    /// Who would hear.
    pub listener: Entity,
    /// Who speaks.
    pub speaker: Entity,
}

/// Sends a letter from the game itself, which waits for a player who is away. Fails if that is no
/// character, or their mailbox is full.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct SendMail {
    /// The character.
    pub to: Entity,
    /// Its signature, such as `the landlord`.
    #[data(not_empty, max_len = 80)]
    pub from: String,
    /// Its heading.
    #[data(not_empty, max_len = 80)]
    pub subject: String,
    /// The letter.
    #[data(max_len = 2000)]
    pub text: String,
}

/// Tells news to a player who is connected, and otherwise mails it. It never refuses, so a timer
/// can call it: news for a full mailbox waits for room, and that for a deleted character is dropped.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// # fn f(world: &mut World, tenant: Entity, rent: u64) -> Outcome {
/// world.call(TellOrMail::new(tenant, "Rent", format!("You owe {rent} coins.")))
/// # }
/// ```
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct TellOrMail {
    /// The character.
    pub to: Entity,
    /// The letter's heading, of which 80 letters are kept.
    pub subject: String,
    /// The news. What is too long for one letter goes in several.
    pub text: String,
}

impl TellOrMail {
    /// From any kinds of string.
    pub fn new(to: Entity, subject: impl Into<String>, text: impl Into<String>) -> Self {
        Self { to, subject: subject.into(), text: text.into() }
    }
}

/// A line of talk, for the chat window of a client. [`Relay`] sends it beside the text.
#[derive(Signal, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(gmcp = "Comm.Channel.Text", yields)]
pub struct ChannelText {
    /// `say`, `whisper`, `shout`, `holler`, `tell`, `group`, or a channel's name.
    pub channel: String,
    /// The speaker's name, if the listener can tell who it is.
    pub talker: String,
    /// The whole line, as the listener reads it.
    pub text: String,
}

/// Tells a line of talk to those listeners who do not ignore its speaker, as text and as a
/// [`ChannelText`]. Emit [`Speaking`] first, so that mutes and filters have their say.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Relay {
    /// Who speaks.
    pub speaker: Entity,
    /// Who is told, the speaker too if they are listed.
    pub listeners: Vec<Entity>,
    /// As in [`Speaking::how`].
    pub channel: String,
    /// The whole line.
    pub text: Text,
    /// It is for these listeners alone, and goes into the `history` of each.
    pub is_personal: bool,
}

/// The message of the day, which players read when they log in, and with `motd`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct Motd {
    /// The message.
    #[data(not_empty, max_len = 8000)]
    pub text: String,
}

/// An item of `news`. Players who have not read it are told so when they log in.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct News {
    /// Such as `"2030-01-31"`. It is shown as it is, and what sorts last is the newest.
    #[data(not_empty, max_len = 40)]
    pub date: String,
    /// Its heading.
    #[data(not_empty, max_len = 80)]
    pub title: String,
    /// The news.
    #[data(max_len = 8000)]
    pub text: String,
}

/// Makes what a player types wait for a time, and then run in order. Talk and the host's own commands
/// do not wait.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct HoldCommands {
    /// Whose.
    pub player: Entity,
    /// For how long from now. It replaces an earlier hold.
    pub time: Duration,
}
