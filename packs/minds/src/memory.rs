//! What each player has agreed to, and has said to each creature. It is kept on the character, so
//! it goes when that does.

use mudhost_pack_api::prelude::*;

use crate::{Options, calls};

/// How many creatures' conversations are kept, and of how many more the player's yes or no.
const MOST_REMEMBERED: usize = 10;
const MOST_ANSWERS: usize = 100;

/// A player's conversations, the latest first.
#[derive(Component, Serialize, Deserialize, Default)]
#[data(private, reserved, incidental, yields)]
struct Conversations {
    all: Vec<Conversation>,
}

#[derive(Data, Serialize, Deserialize)]
pub struct Conversation {
    /// Who it is with, and through which endpoint. If either changes, the player is asked again.
    pub id: String,
    pub has_agreed: bool,
    pub exchanges: Vec<Exchange>,
}

#[derive(Data, Serialize, Deserialize)]
pub struct Exchange {
    pub words: String,
    pub reply: String,
    pub deed: Option<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Conversations>();
    pack.typed_command("minds", explain).yields();
    pack.typed_command("minds forget", forget);
}

pub fn recall(world: &World, player: Entity, id: &str) -> Option<Conversation> {
    world.get::<Conversations>(player)?.all.into_iter().find(|it| it.id == id)
}

pub fn keep(world: &mut World, player: Entity, mut conversation: Conversation) -> Outcome {
    let most = world.settings::<Options>().remembered_exchanges as usize;
    conversation.exchanges.drain(..conversation.exchanges.len().saturating_sub(most));
    let Conversations { mut all } = world.get(player).unwrap_or_default();
    all.retain(|it| it.id != conversation.id);
    all.insert(0, conversation);
    all.truncate(MOST_ANSWERS);
    all.iter_mut().skip(MOST_REMEMBERED).for_each(|it| it.exchanges.clear());
    world.insert(player, Conversations { all })
}

fn explain(world: &mut World, player: Entity) -> Outcome {
    let options: Options = world.settings();
    if options.endpoint.is_empty() {
        return refuse(msg!(world, "idle"));
    }
    let left = calls::left_for(world, player);
    let status = msg!(world, "status", provider = options.provider(world), left);
    world.tell(player, status);
    Ok(())
}

fn forget(world: &mut World, player: Entity) -> Outcome {
    world.remove::<Conversations>(player);
    world.tell(player, msg!(world, "forgotten"));
    Ok(())
}
