door-none = There is no door that way.
door-what = { $verb ->
        [open] Open what?
        [close] Close what?
        [lock] Lock what?
       *[unlock] Unlock what?
    }
# Before the key.
input-with = with, using
door-cannot = You can't { $verb ->
        [open] open
        [close] close
        [lock] lock
       *[unlock] unlock
    } {the-item}.
door-already-open = {the-item} [are] already open.
door-locked = {the-item} [are] locked.
door-already-closed = {the-item} [are] already closed.
door-no-keyhole = {the-item} [have] no keyhole.
door-already-locked = {the-item} [are] already locked.
door-close-first = You must close {the-item} first.
door-not-locked = {the-item} [aren't] locked.
door-no-key = You have no key that fits {the-item}.
door-open = {actor} [open] {the-item}.
door-close = {actor} [close] {the-item}.
door-lock = {actor} [lock] {the-item} with {target}.
door-unlock = {actor} [unlock] {the-item} with {target}.
# These three are seen from the far side.
door-opens = {the-item} [open].
door-closes = {the-item} [close].
door-clicks = {the-item} [click].
# Those of `command-get` that also pick a lock, and the words that may stand around the lock's name.
input-pick = pick
input-lock = lock, the, of, on
