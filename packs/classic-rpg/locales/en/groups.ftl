command-group =
    Shows your group, invites a player, accepts their invitation, or leaves.
    Members in one room join each other's fights, and share experience and quests' kills. `follow` keeps you together.
    .words = group
    .usage = group [PLAYER|leave]
command-gtell = Speaks to your group.
    .words = gtell, gsay
    .form-1 = gtell <words>

command-ungroup = Leaves your group.
    .words = ungroup
command-split = Shares coins evenly with those of your group who are here.
    .words = split
    .form-1 = split <amount> [coins]
command-report = Tells the room and your group your health and mana.
    .words = report

split-alone = Nobody of your group is here.
split-too-few = That is not enough to go round.
split-you = You split { $coins }, which is { $each } each.
split = { $name } splits { $coins }, and you get { $each }.
# The mark `words` is `report-state`.
report = {actor} [report]: {words}
report-state = { $health }/{ $most_health } health, { $mana }/{ $most_mana } mana.
report-nothing = You have nothing to report.

input-leave = leave

group-none-yet = You are in no group. `group PLAYER` invites somebody.
group-none = You are in no group.
group-only-players = You can group only with other players.
group-already = {target} [are] in your group already.
group-ignored = {target} [are] ignoring you.
group-invite = {actor} [invite] {target} to group.
# The mark `words` is the inviter's name, to be typed.
group-invited = {actor} [invite] you to group. Type `group {words}` to accept.
group-full = A group can have { $count } members.
group-joins = { $name } joins the group.
group-you-join = You join { $name }'s group.
group-you-leave = You leave the group.
group-leaves = { $name } leaves the group.
group-says = [group] { $name }: { $words }
