# How an exit with this key is shown. The words that are typed are those of `command-north`.
direction-north = north
direction-east = east
direction-south = south
direction-west = west
direction-up = up
direction-down = down
direction-northeast = northeast
direction-northwest = northwest
direction-southeast = southeast
direction-southwest = southwest
# An exit with either key is also typed as any of its `.words`.
direction-in = in
    .words = in
direction-out = out
    .words = out

nowhere = You are nowhere at all.

go-where = Go where?
go-alone = To walk that way, type `{ $word }` alone. To speak, start with `say`.
# Mudlet's mapper knows a move that failed by `You can't go` or `You can't move` at a line's start.
go-no-exit = You can't go that way.
go-closed = You can't go that way: {the-item} [are] closed.
# May come before an exit or a direction. Two may come before an exit.
input-towards = to
follow-step = You follow {the-target}.
frozen = You can't move while you are frozen.
is-closed = {the-item} [are] closed.

exit-closed = {item} [are] closed.
exit-dark = It is dark that way.
# Mudlet's mapper looks for exactly this.
no-exits = There are no obvious exits.
search-nothing = You search, and find no other way out.
search-found = You search, and find a hidden way: {words}.
search = {actor} [search] the place.

footsteps = You hear footsteps.
# $direction - its key, such as `north`, `in` or `out`
leave-towards = {item} [go] { $label }.
leave-by = {item} [leave] by the { $exit }.
leave-secretly = {item} [slip] away.
leave-game = {item} [have] left the game.
vanish = {item} [vanish].
arrive-from = {item} [arrive] from { $direction ->
        [up] above
        [down] below
       *[other] the { $label }
    }.
arrive = {item} [arrive].
enter-game = {item} [have] entered the game.
appear = {item} [appear].
room-fades = The place fades from around you.

path-none = There is no way there from here.
path-too-far = It is too far to find the way there.

zone-not-open = You can't go there: that place is not open yet.
zone-closed = This place has been closed, and you find yourself elsewhere.

run-where = Run where? For example: run 3n 2e up
run-how = Give directions like this: run 3n 2e up
run-too-long = A run is from 1 to { $most } steps long.
run-stop = You stop running.

follow-nobody = You aren't following anybody.
follow-thing = {the-item} [are] going nowhere.
follow-unwanted = {the-item} [don't] want your company.
follow-circle = {the-item} [are] following you, so you would go in circles.
follow-start = {actor} [start] to follow {the-target}.
follow-stop = {actor} [stop] following {the-target}.
lose-whom = Lose whom?
lose-nobody = Nobody of that name is following you.

map-legend =
    @ you  ? unexplored  + closed door
    ^ up  v down  = both
# A line of the map, for a screen reader.
map-spoken = { $way }: { $place }.
map-unexplored = unexplored

input-around = around, here
input-inside = in, into, inside
# As in `read letter 2`.
input-letter = letter, mail
input-note = note
examine-what = Examine what?
look-no-exit = There is no way to go there.
darkness = Darkness
# Mudlet's mapper looks for `It is too dark`.
darkness-description = It is too dark here to see without a light.
darkness-exits = You can feel your way: { $exits }.
darkness-no-exits = You can feel no way out.
look-exits = Exits: { $exits }.
look-exit-closed = { $exit } (closed)
look-here = {item} [are] here.
look-more = Other things lie about too: { $count } in all.
# $gender - as in grammar.ftl
look-player = { $name } is here.
# $gender - as in grammar.ftl
look-player-away = { $name } is here, with a faraway look.
