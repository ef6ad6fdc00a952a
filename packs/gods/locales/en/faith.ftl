command-pray =
    Lists the gods, follows one, or leaves them all.
    Once you follow one, `pray` alone spends favor on a boon.
    .words = pray
    .usage = pray [to GOD|to nobody]

# What may follow `pray`.
input-to = to
input-list = list
input-nobody = nobody

list-footer = `pray to NAME` follows one.
no-such-god = No god has that name. `pray list` names them.
# In these, the target is the god.
follow = {target} [take] you for a follower.
leave = You turn from {target}, who affects not to notice.
pray = {actor} [pray] to {target}.

leave-nobody = You follow nobody already.
change-in-fight = This is no time to change your faith.
change-too-soon = The gods dislike the fickle. Give it a few minutes.
boon-no-god = Nobody is listening.
boon-too-dear = A boon takes { $cost } favor, and you have { $favor }. `pray list` says how it is won.
# It follows a god's sign of approval.
favor-gained = (favor { $favor })
score = You follow { $god }, with { $favor } favor.
