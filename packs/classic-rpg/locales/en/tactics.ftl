command-assist = Joins somebody's fight. With no name, it is that of your group or your pet.
    .words = assist
    .form-1 = assist [<someone>]
command-rescue =
    Tries to make somebody's attackers turn on you.
    Warriors have a gift for it, and anybody can `practice` it.
    .words = rescue
    .form-1 = rescue <someone>
command-dodge =
    Gets out of the way of a heavy blow that a foe is winding up.
    It always works, and costs you your next blow. Stunning the foe stops the blow too.
    .words = dodge
    .form-1 = dodge [<creature>]
command-wimpy =
    Makes you try to flee whenever your health is below a number.
    `wimpy 0` turns it off. It never takes you out of a fight with another player.
    .words = wimpy
    .form-1 = wimpy [<health>]

action-assist = Assist
action-rescue = Rescue
action-dodge = Dodge

assist-whom = Assist whom? Nobody of yours is fighting here.
help-self = You are doing all that you can for yourself.
help-unneeded = {the-target} [need] no help.
rescue = {the-actor} [leap] in front of {the-target}!
rescue-fail = {the-actor} [try] to rescue {the-target}, but can't get between.

heavy-blow-hint = A heavy blow is coming: `dodge` it!
heavy-blow-stopped = {the-actor} [are] knocked off balance, and the heavy blow never comes.
dodge-nothing = There is nothing to dodge just now.
dodge-ready = {the-actor} [watch] {the-target}, ready to leap aside.
dodge-done = {the-actor} [leap] clear of {the-target.s} heavy blow.

wimpy-on = You will try to flee when your health is below { $health }.
wimpy-off = You will flee only when you choose to.
wimpy-too-high = It can be up to half of your health, which is { $most }.

preference-autoassist = Joins the fights of your group and your pets.
    .words = autoassist
    .on = You will join your group's fights.
    .off = You will join a fight only with `assist` or `kill`.
preference-autoloot = Takes all that a slain foe leaves.
    .words = autoloot
    .on = You will take all that your foes leave.
    .off = You will leave the dead until you `loot` them.
preference-autogold = Takes the coins that a slain foe leaves.
    .words = autogold
    .on = You will take the coins that your foes leave.
    .off = You will leave your foes' coins until you `loot` them.
preference-autosplit = Splits looted coins with your group.
    .words = autosplit
    .on = You will split looted coins with your group.
    .off = You will keep the coins that you loot.
