command-quests = Shows what you have been asked to do, and who else needs help.
    .words = quests, journal

view-quests = Quests

quest-task = { $task } ({ $count } of { $needed })
# The task follows each of these two.
quest-new = New quest: { $quest }.{" "}
quest-heading = { $quest }:{" "}
quest-complete = Quest complete: { $quest }!
quests-none = You have no quest in hand.
quests-lead = You have heard: { $lead }
quests-done = Done: { $quests }.
