## Trouble in the game

apology = Sorry, something went wrong with that. The admins have been told.
cannot-save = The game cannot save just now, so that did not happen. Try again soon.
# A zone has made as many things or coins as it may.
zone-has-no-more = There is no more of that for now.

## What staff do to a player

# It comes before what an admin tells everybody.
announcement-label = [Announcement]
your-role-changed = { $role ->
    [admin] Your role is now admin.
    [builder] Your role is now builder.
   *[player] Your role is now player.
}
your-name-changed = Your name is now { $name }. Use it when you log in.
you-are-forced = { $name } makes you: { $line }
you-are-restored = An admin has restored some of what you had.

# `$known` says which of the end and the reason there is.
you-are-muted = { $known ->
    [both] You are muted until { $until }: { $reason }
    [until] You are muted until { $until }.
    [reason] You are muted: { $reason }
   *[neither] You are muted.
}
you-are-unmuted = You are no longer muted.
you-are-frozen = { $known ->
    [both] You are frozen until { $until }: { $reason }
    [until] You are frozen until { $until }.
    [reason] You are frozen: { $reason }
   *[neither] You are frozen.
}
frozen-commands = Only `{ $help }` and `{ $quit }` work.
you-are-unfrozen = You are no longer frozen.
