command-arena =
    Queues you for a duel with another player, or shows the rankings.
    You go from wherever you are and come back there, no worse for it. Leaving a match loses it.
    .words = arena
    .usage = arena [join|leave|rankings]
# It has the words of the `kill` that it replaces.
command-kill =
    Starts a fight, or turns on another foe.
    It goes on by itself until one of you dies or flees. In the arena, `kill` alone means your opponent.
    .usage = kill CREATURE

# What may follow `arena`. The start of a word is enough.
input-join = join, queue
input-leave = leave, yield
input-rankings = rankings, top

only-players = Only a player can do that.
arena-usage = Type `arena join`, `arena leave` or `arena rankings`.

queue-in-match = You are in a match. `arena leave` yields it.
queue-already = You are waiting for an opponent. `arena leave` stops that.
queue-join = You join the arena's queue. Play on: you will be fetched when there is an opponent.
queue-call = { $name } is looking for a duel. Type `arena` to answer.
queue-not-in = You are not in the queue.
queue-leave = You leave the arena's queue.
queue-failed = The arena could not be made ready. Type `arena` to queue again.

match-begins = A trumpet sounds. You are to fight { $name }!
match-no-stealing = Not with the whole crowd watching.
match-too-early = Wait for the bell!
match-bell = The bell rings. Type `kill` to fight!
match-absent =
    You win unless { $name } is back within { $seconds ->
        [one] { $seconds } second
       *[other] { $seconds } seconds
    }.
# The actor has lost.
match-won =
    { $how ->
       *[beaten] {actor} [are] beaten.
        [yielded] {actor} [yield].
        [quit] {actor} [have] left the game.
        [left] {actor} [have] left the arena.
        [link] {actor} [have] lost the link.
    } {target} [win] the match!
match-called-off = The match is called off.
match-drawn = Time is up. The match is drawn.
match-closing = The arena is closing. The match is called off.
# $change has its sign.
match-rating = Your rating is { $rating } ({ $change }).

ranking = { $place }. { $name }: { $rating } (won { $wins }, lost { $losses }, drawn { $draws })
rankings-empty = Nobody has fought in the arena yet.

pit =
    .name = The arena
    .description = Raked sand, a ring of benches, and a bronze bell. Nobody dies here. To yield, leave by the gate.
    .refusal = A steward hands it straight back. Nothing is left on the sand.
help-arena =
    .names = duels, pvp, rankings
    .text = Players can fight each other only in places marked for it, such as the arena. `arena` queues you for a duel with somebody of about your strength. You both start fresh, the bell rings, and `kill` begins it. The loser loses nothing but rating. `arena rankings` lists the best.
