command-toggle =
    Lists your preferences, or turns one on or off.
    Its name alone does that too: `brief`. `settings` has those of your screen.
    .words = toggle, autolist, prefedit, config
    .usage = toggle [NAME [on|off]]
input-toggle-on = on, yes
input-toggle-off = off, no
toggle-state = { $name } is { $is_on ->
        [true] on
       *[false] off
    }.
toggle-how = `toggle NAME` turns a preference on or off.
toggle-unknown = There is no such preference. `toggle` lists them.
toggle-on-or-off = Type `toggle { $name } on` or `toggle { $name } off`.

preference-brief = Leaves out the description when you walk into a room that you know.
    .words = brief
preference-autoexits = Lists the exits with each room.
    .words = autoexits, autoexit
preference-automap = Draws the map after each step.
    .words = automap
preference-autodoor = Opens a door that you walk into, with your key if it is locked.
    .words = autodoor, autokey
