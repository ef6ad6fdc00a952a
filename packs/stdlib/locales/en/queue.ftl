# The commands that do not wait for a run to end, by their English names in every language.
input-never-wait =
    say, sayto, emote, tell, reply, whisper, shout, holler, gossip, grats, gtell, channels, history, afk
    who, whois, score, inventory, equipment, map, alias, unalias, ignore, toggle, stop, queue
chain-most-commands = A line can have { $most } commands at most.
queue-alone = Type `{ $word }` on a line of its own.
queue-full = Only { $most } commands can wait. `stop` drops them.
queue-added = After the run: { $command }
queue-list = { $count ->
        [0] No command is waiting.
       *[other] Waiting: { $commands }
    }
queue-idle = You are not running, and no command is waiting.
queue-dropped = { $count ->
        [one] The command that was waiting is dropped.
       *[other] The { $count } commands that were waiting are dropped.
    }

preference-chain = Lets `;` separate the commands of one line, as in `n;e;look`.
    .words = chain
    .on = A `;` now separates commands, as in `n;e;look`. For the mark itself, type `\;`.
    .off = A `;` is now a mark like any other.
command-queue =
    Lists the commands that are waiting, or adds one.
    What you type during a `run` waits for its end, but for talk and the like of `score`. If the run is blocked, a fight starts or a command fails, the rest are dropped.
    .words = queue
    .usage = queue [COMMAND]
command-stop = Ends a run, and drops the commands that are waiting.
    .words = stop
