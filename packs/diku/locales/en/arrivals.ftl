imported-welcome = Your character has moved in from the old game.
imported-later = Your old world is closed for now. Your level and your things will come at a later login.
imported-alias-lost = Your alias `{ $name }` is not allowed here, and was left behind.
imported-things-lost =
    { $count ->
        [one] One of your things no longer exists in this world.
       *[other] { $count } of your things no longer exist in this world.
    }
imported-unknown-author = somebody
help-of-old-game = From the old game's help:

command-house = In your house, lists your guests. With a name, adds or removes that guest.
    .usage = house [NAME]
house-private = That is somebody's house, and you are not a guest.
house-not-yours = You can do that only in your own house.
house-guests =
    { $count ->
        [0] You have no guests. `house NAME` adds one.
       *[other] Your guests: { $names }.
    }
house-guest-added = { $name } may now come in.
house-guest-removed = { $name } may no longer come in.
house-own = You live here.
house-full = A house can have { $most } guests.

social-position = You would have to be up and at ease for that.
social-target-position = They are in no position for that.
social-not-on-that = That gesture does not suit that target.

command-quests = Lists your quests, and who has one for you.
    At a quest master, `quest list` shows what is on offer, and `quest join NUMBER` takes one.
    `quest progress` says how you stand, and `quest leave` gives it up.
    .usage = quests [list [NUMBER] | join NUMBER | progress | leave]
input-quest-list = list
input-quest-join = join
input-quest-leave = leave
input-quest-progress = progress
quest-no-master = Nobody here has quests to offer.
quest-which = Which quest? `quest list` shows their numbers.
quest-offered =
    { $number }. { $name }: { $task }{ $done ->
        [true] {" "}(done)
       *[false] {""}
    }
quest-how = `quest list NUMBER` tells more, and `quest join NUMBER` takes one.
quest-busy = You are on a quest already. `quest leave` gives it up.
quest-too-low = That quest is for level { $level } and above.
quest-too-high = That quest is for level { $level } and below.
quest-done-already = You have done that quest.
quest-not-yet = You must first do the quest { $name }.
quest-needs = You need { $item } for that quest.
quest-none = You are on no quest master's quest.
quest-left = You give up the quest.
quest-overdue = The time for your quest is up.
quest-time-left =
    You have { $minutes ->
        [one] 1 minute
       *[other] { $minutes } minutes
    } for it.
quest-points =
    You have { $count ->
        [one] 1 quest point
       *[other] { $count } quest points
    }.
quest-points-won =
    You gain { $count ->
        [one] 1 quest point
       *[other] { $count } quest points
    }.
quest-points-lost =
    You lose { $count ->
        [one] 1 quest point
       *[other] { $count } quest points
    }.
quest-coins-won =
    You are paid { $count ->
        [one] 1 coin
       *[other] { $count } coins
    }.
quest-item-won = You are given { $item }.
quest-handed-in = {actor} [give] {item} to {the-target}.
