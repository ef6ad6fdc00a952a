//! Commands that the host or a stock pack has gained since 1.0. A game may have had the word
//! first, so such a command gives way, and can always be reached as `PACK:NAME`.

use mudhost_model::Rank;

use crate::{Command, Commands, Origin};

/// It never grows: any other staff command of the host's gives way.
const HOST_WORDS_OF_1_0: &str = "@alias @announce @audit @backup @ban @config @create @delete \
    @destroy @edits @examine @find @force @freeze @grant @history @json @kick @load @log @mute \
    @notice @packs @password @poke @preview @purge @reload @rename @restart @resume @revoke @role \
    @rollback @select @set @spawn @systems @tag @template @tick @trace @tree @unban @undo \
    @unfreeze @unload @unmute @unset @users @why";

pub(crate) fn is_new_host_word(name: &str) -> bool {
    name.starts_with('@') && !HOST_WORDS_OF_1_0.split(' ').any(|word| word == name)
}

impl Commands {
    /// A command that gives way, by a name such as `host:@restore`.
    pub fn by_full_name(&self, word: &str, rank: &Rank) -> Option<&Command> {
        let command = self.full_names.get(word)?;
        // A grant of the name is for the command that has the name.
        let has_name = || {
            self.exactly(&command.name, rank, Origin::Program)
                .is_some_and(|it| it.target == command.target)
        };
        (command.role <= rank.role || has_name()).then_some(command)
    }

    /// A note for each command that has given way to another.
    pub fn displaced(&self) -> Vec<String> {
        let note = |(full_name, command): (&String, &Command)| {
            let other = self.resolve(command.shown(), &command.role.into(), Origin::Player)?;
            (other.target != command.target).then(|| {
                format!(
                    "`{}` runs this game's `{}`; type `{full_name}` for the newer command",
                    command.shown(),
                    other.name
                )
            })
        };
        self.full_names.iter().filter_map(note).collect()
    }
}
