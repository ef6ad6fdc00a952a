//! The console's commands, with who may use each.

use mudhost_deploy::PackCommand;
use mudhost_link::StaffCommand;
use mudhost_pack_api::Role::{self, Admin, Builder};

use super::{
    Answer, ConsoleContext, as_json, changing, debug, edits, entry, examine, operating, query,
    restore, snoop, staff, things, ticking, trees, waiting, zones,
};

type Run = fn(&mut ConsoleContext, &str) -> Answer;

pub struct ConsoleCommand {
    pub about: StaffCommand,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// It is undone if it fails, and `@undo` can take it back.
    Transaction(Run),
    Packs(PackCommand),
    Restart,
    Notice,
}

const fn changes(role: Role, run: Run, usage: &'static str, help: &'static str) -> ConsoleCommand {
    ConsoleCommand {
        about: StaffCommand { role, only_reads: false, usage, help },
        action: Action::Transaction(run),
    }
}

const fn reads(role: Role, run: Run, usage: &'static str, help: &'static str) -> ConsoleCommand {
    ConsoleCommand {
        about: StaffCommand { role, only_reads: true, usage, help },
        action: Action::Transaction(run),
    }
}

const fn admin(action: Action, usage: &'static str, help: &'static str) -> ConsoleCommand {
    let only_reads = matches!(action, Action::Packs(PackCommand::Packs | PackCommand::History));
    ConsoleCommand { about: StaffCommand { role: Admin, only_reads, usage, help }, action }
}

#[rustfmt::skip]
pub static COMMANDS: &[ConsoleCommand] = &[
    admin(Action::Packs(PackCommand::Packs), "@packs [PACK]", "Shows the packs in load order, and why any is refused or waiting."),
    admin(Action::Packs(PackCommand::History), "@history PACK", "Lists a pack's builds and what became of each."),
    admin(Action::Packs(PackCommand::Reload), "@reload [PACK...]", "Loads packs from their files again.\nNaming a pack also retries a build that crashed or was rolled back."),
    admin(Action::Packs(PackCommand::Load), "@load PACK...", "Loads packs that @unload took out."),
    admin(Action::Packs(PackCommand::Unload), "@unload PACK...", "Takes packs out until @load, across restarts too. Their data stays."),
    admin(Action::Packs(PackCommand::Rollback), "@rollback PACK[@BUILD]...", "Returns packs to their previous builds, until new files arrive.\n@history lists the earlier builds that can be named."),
    admin(Action::Packs(PackCommand::Resume), "@resume [PACK]", "Restarts the systems, timers and other callbacks that faults have paused."),
    admin(Action::Packs(PackCommand::Accept), "@accept PACK CODE", "Lets a held change to a pack's data remove what play has touched. This cannot be undone.\n@packs shows what would be lost, and the code."),
    admin(Action::Packs(PackCommand::Purge), "@purge PACK", "Deletes all the data of a pack that is not running. This cannot be undone."),
    admin(Action::Restart, "@restart", "Moves the game to the mudhost binary now installed, and applies changed ports. Nobody is disconnected."),
    admin(Action::Notice, "@notice TEXT", "Tells every admin in the game."),
    reads(Builder, examine::examine, "@examine [WHAT]", "Shows every component of a thing, and which template each value comes from.\nWHAT is a key (`village:well`, or `well`), a character (`Ann`, or `*Ann`), `#12`, `me`, or `it` for your selection. `world` has the resources."),
    reads(Builder, query::find, "@find TERM...", "Lists what fits every term.\nA term is a component (`Health`), a comparison with = != < <= > >= or ~ for \"contains\" (`Health.max>50`, `Position=well`), `tag=TAG`, `is=TEMPLATE`, `zone=ZONE`, `sort=entity|template|character|world`, or a word to look for in keys and text. `!` before a term reverses it."),
    reads(Builder, query::select, "@select [WHAT... | where TERM... | none]", "Chooses what `it` means in other commands, or shows that.\nThe terms are those of @find."),
    changes(Builder, changing::set, "@set WHAT PATH VALUE", "Changes a field, a component or a link, as in `@set well Health.max 50`.\nThe value is written as in a data file, but text and names need no quotes. For a thing with a key it is an edit, which `mudhost export` writes to the thing's file."),
    changes(Builder, changing::unset, "@unset WHAT PATH", "Takes away a field, a component or a link, leaving what is inherited."),
    changes(Builder, changing::poke, "@poke WHAT (PATH VALUE | -PATH)", "As @set and @unset, but it is never an edit: the files will not hear of it."),
    changes(Builder, changing::tag, "@tag WHAT [-]TAG...", "Adds tags, or with `-` takes them away."),
    changes(Builder, things::spawn, "@spawn TEMPLATE [COUNT]", "Makes instances of a template, as play does, and selects them. They are not exported."),
    changes(Builder, things::create, "@create PACK:KEY [TEMPLATE... | TABLE]", "Adds an entity to a pack's data, and selects it.\nA table says all of it at once: `{ templates = [\"goblin\"], Health.max = 5 }`."),
    changes(Builder, things::template, "@template PACK:KEY [TEMPLATE... | TABLE]", "Adds a template to a pack's data, and selects it. @set changes it and all its instances."),
    changes(Builder, things::destroy, "@destroy WHAT", "Destroys things. One with a key is deleted from its pack's data too."),
    changes(Builder, things::remake, "@remake KEY", "Makes again, from its entry, a thing that play has destroyed."),
    changes(Builder, edits::edits, "@edits [KEY | keep KEY | drop KEY]", "Lists the edits that are not in the files yet, or shows one.\nWhere a file has changed the same value, `keep` chooses the edit. `drop` goes back to what the file says."),
    changes(Builder, entry::entry, "@entry (show KEY | types PACK | list REQUEST | check REQUEST | save REQUEST)", "Reads, checks and saves whole entries. It is for programs such as the world editor, under @json.\nA request is a JSON object."),
    changes(Builder, trees::tree, "@tree [ACTION ...]", trees::HELP),
    changes(Builder, trees::script, "@script [ACTION ...]", trees::SCRIPT_HELP),
    changes(Builder, zones::zone, zones::USAGE, zones::HELP),
    reads(Builder, debug::preview, "@preview [as WHO] LINE", "Lists the events and changes that a player's line would cause, and changes nothing."),
    changes(Builder, debug::trace, "@trace [as WHO] LINE", "Runs a player's line, and shows each event and handler in order, with what it altered or cancelled."),
    reads(Builder, debug::why, "@why WHAT (COMPONENT | tag=TAG)", "Lists the last changes to a component, link or tag, each with its cause and the value before."),
    changes(Builder, debug::undo, "@undo [NUMBER | NAME | skip | list [NAME | all]]", "Takes back your last change, unless something has since touched the same data.\n`@undo list me` numbers your changes. An admin can list anybody's, and undo one by its number, or the last of NAME's."),
    changes(Builder, staff::alias, "@alias [WORD [LINE]]", "Gives a line a word of your own, removes one, or lists them.\nWhat follows the word takes the place of `$*`, or else goes at the end."),
    changes(Builder, as_json, "@json COMMAND", "Runs one of the console's commands, or @packs, and answers with a line of JSON."),
    changes(Admin, staff::force, "@force WHO LINE", "Runs a line as somebody else, with no more than a player's rights."),
    changes(Admin, staff::grant, "@grant [CHARACTER [COMMAND | zone ZONE]]", "Lets a character use one command or edit one zone, or lists what has been granted.\nZONE is a zone's key, a whole pack, or PACK:PREFIX for the keys that start so and state no zone."),
    changes(Admin, staff::revoke, "@revoke CHARACTER (COMMAND | zone ZONE | all)", "Takes back what @grant gave."),
    reads(Admin, staff::audit, "@audit [COUNT] [WORD...]", "Shows the last uses of staff commands, or those that have all the words."),
    reads(Admin, ticking::systems, "@systems", "Shows the systems in running order, with the time that each and each pack takes."),
    changes(Admin, ticking::tick, "@tick [pause | resume | step [COUNT] | rate PER_SECOND | rate default]", "Stops, steps or paces the game's clock, until the game is next started. Commands still work."),
    changes(Admin, waiting::timers, "@timers [[NAME] [for WHAT] | cancel NUMBER... | cancel all [NAME] [for WHAT]]", "Lists or cancels timers, and the calls that trees have put off.\nNAME is any part of a timer's type or a tree's key. `for` finds those that name a thing."),
    changes(Admin, waiting::jobs, "@jobs [[NAME] [for WHAT] | cancel NUMBER... | cancel all [NAME] [for WHAT]]", "Lists or cancels the slow work that packs have asked for.\nThe pack is told that a cancelled job failed."),
    changes(Admin, restore::restore, "@restore [NAME (from WHEN [as OLD_NAME] | show [PART...] | apply [PART...] | cancel)]", restore::HELP),
    changes(Admin, snoop::snoop, "@snoop [NAME [private] | off]", "Shows you what a player types and is told, or lists who is snooping.\nPrivate lines, such as tells, are left out unless you ask for them. It is audited."),
    reads(Admin, operating::users, "@users", "Lists who is connected, with roles and addresses."),
    reads(Admin, operating::log, "@log [COUNT]", "Shows the last lines of the server's log, up to 500."),
    changes(Admin, operating::announce, "@announce TEXT", "Tells everybody in play."),
    changes(Admin, operating::kick, "@kick NAME [REASON]", "Disconnects a player, and takes the character out of play. They can log in again."),
    changes(Admin, operating::mute, "@mute [NAME [TERM] [REASON]]", "Stops a character from speaking, or lists the muted.\nA term is like 30m, 12h, 7d or 2w. Without one it lasts until @unmute."),
    changes(Admin, operating::unmute, "@unmute NAME", "Lets a muted character speak."),
    changes(Admin, operating::freeze, "@freeze [NAME [TERM] [REASON]]", "Refuses all that a character types but `help` and `quit`, or lists the frozen.\nA term is like 30m, 12h, 7d or 2w. Without one it lasts until @unfreeze."),
    changes(Admin, operating::unfreeze, "@unfreeze NAME", "Lets a frozen character play."),
    changes(Admin, operating::ban, "@ban [(account NAME | name PATTERN | address ADDRESS[/BITS]) [TERM] [REASON]]", "Keeps players out and disconnects those who are in, or lists the bans. Admins are exempt.\nIn a pattern, `*` stands for any letters. A term is like 30m, 12h, 7d or 2w."),
    changes(Admin, operating::unban, "@unban (account NAME | name PATTERN | address ADDRESS[/BITS])", "Lifts a ban."),
    changes(Admin, operating::role, "@role [NAME (player | builder | admin)]", "Changes an account's role at once, or lists the staff."),
    changes(Admin, operating::password, "@password NAME", "Gives an account a random password, shows it to you alone, and disconnects its player."),
    changes(Admin, operating::rename, "@rename NAME NEW_NAME", "Renames an account and its character, in play or not."),
    changes(Admin, operating::delete, "@delete NAME forever", "Deletes an account, its character and all that it has. This cannot be undone."),
    changes(Admin, operating::config, "@config", "Reads the config again, and says what changed and what needs a restart."),
    changes(Admin, operating::backup, "@backup", "Writes a backup to the folder of scheduled backups."),
];
