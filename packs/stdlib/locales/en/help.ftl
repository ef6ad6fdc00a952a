input-topics = topics
help-topics = Topics, for `help TOPIC`: { $names }.

help-naming =
    .names = naming, things, grammar, syntax
    .text =
        Any start of a command or of a name will do, in any case: `g lant` gets a lantern.
          2.guard      the second guard in the room
          3 arrows     up to three of them
          all.arrow    every arrow
          all          everything that the command suits
          cap and gem  both
          me           yourself
        Little words are optional: `look at the well`, `put gem in bag`, `put gem bag`. `!` repeats your last line, `'` is short for `say` and `:` for `emote`. `alias` makes short words of your own.

help-moving =
    .names = moving, movement, directions, doors
    .text =
        `n`, `s`, `e`, `w`, `u` and `d` walk, and so do `ne`, `nw`, `se` and `sw`. Type the name of any other exit to take it. `run 3n 2e` takes several, and what you type meanwhile waits, unless you `stop`. After `chain`, one line can hold several commands: `n;e;look`.
        `exits` says where each way leads, and `map` draws what you have seen. `open north` opens a door, and unlocks it if you have the key. Some ways are hidden until you `search`, and in the dark you need a light.

help-items =
    .names = items, carrying, containers, weight
    .text =
        `get`, `drop`, `give`, and `put THING in BAG` move things, and `get THING from BAG` takes them out. `inventory` lists what you carry. There is a limit to the number of things in your hands and to the weight of everything, so a bag helps with one and not with the other.
        `examine` shows what something weighs and does. `wear`, `wield` and `remove` change your `equipment`. `use`, `eat` and `drink` do the rest.

help-talking =
    .names = talking, communication
    .text =
        `say` and `emote` reach the room, and `socials` lists gestures. `tell` and `reply` reach one player, `chat` and the other `channels` reach everybody, and `mail` waits for somebody who is away. `ignore` shuts a player out.
        `whisper` and `sayto` address one in the room, `shout` carries through the area, and `holler` everywhere. `history` shows what you have missed. `afk`, `title` and `whois` are about who you are, and `news` about the game.
        `talk to NAME` speaks to the game's own people, and `ask NAME about TOPIC` asks them more.
        `bug`, `typo` and `idea` reach the staff.

help-prompt =
    .names = prompt
    .text =
        `settings prompt {"{vitals.hp}"}/{"{vitals.maxhp}"}>` puts your health in your prompt. It can also show {"{vitals.mana}"}, {"{vitals.maxmana}"}, {"{room.name}"}, {"{room.area}"} and {"{inventory.coins}"}. `settings prompt auto` puts it back.
