//! The fields that every value has.

use mudhost_pack_api::prelude::*;

use crate::language::words::{abbreviates, contains, first_word, flag, number};

/// The commands of a tbaMUD player, in the order in which abbreviations reach them.
const COMMANDS: &str = "north east south west up down northwest northeast southeast southwest alias \
    afk areas assist ask auction backstab bandage balance bash brief buy bug cast check close clear \
    consider commands compact credits deposit diagnose display donate drink drop eat emote enter \
    equipment exits examine fill flee follow get give gold gossip group grab grats gsay gtell help \
    hide history hit hold holler house inventory identify idea info junk kill kick look leave levels \
    list lock motd mail map news open order offer put pick practice page policy pour prompt quaff \
    quest quit reply rest read recite receive remove rent report rescue return sacrifice say score \
    scan sit save sell shout sip sleep sneak socials split stand steal tell take taste title time \
    toggle track typo unlock unfollow use value version visible wake wear weather who whois whoami \
    where whirlwind whisper wield withdraw write";

pub fn field(value: &str, field: &str, argument: &str) -> Option<String> {
    Some(match field {
        "strlen" => value.chars().count().to_string(),
        "toupper" => capitalized(value),
        "trim" => value.trim().into(),
        "contains" => flag(contains(value, argument)),
        "car" => first_word(value).0.into(),
        "cdr" => first_word(value).1.into(),
        "charat" => {
            let at = usize::try_from(number(argument) - 1).ok();
            at.and_then(|at| value.chars().nth(at)).into_iter().collect()
        }
        _ => return None,
    })
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The command that a word means in tbaMUD, or else here, as a word of another language may.
pub fn diku_command(world: &World, word: &str) -> String {
    let mut known = COMMANDS.split_whitespace().filter(|it| abbreviates(word, it));
    let own = || Some(world.command_for(word)?.split_once(':')?.1.to_string());
    match word {
        "ne" | "nw" | "se" | "sw" => own(),
        _ => known.next().map(Into::into).or_else(own),
    }
    .unwrap_or_default()
}
