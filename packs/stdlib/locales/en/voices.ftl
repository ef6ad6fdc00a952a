# In these four, what comes before the quotation is coloured.
sayto = {the-actor} [say] to {the-target}, "{words}"
whisper = {the-actor} [whisper] to {the-target}, "{words}"
shout-sent = You { $how ->
        [holler] holler
       *[shout] shout
    }, "{words}"
shout-heard = { $name } { $how ->
        [holler] hollers
       *[shout] shouts
    }, "{words}"
sayto-what = Say what to whom?
whisper-what = Whisper what to whom?
whisper-seen = {the-actor} [whisper] something to {the-target}.
shout-what = Shout what?
shout-muffled = No sound leaves this place.
voice-cut-off = No word gets out of this place.
tell-unwanted = { $name } takes no tells just now. You can send `mail`.

history = Lately, for your ears:
history-none = Nobody has told you anything lately. For a channel, add its name: `history chat`.
input-history-tells = tell, tells

afk-on = You are marked as away, until you speak or type `afk` again.
afk-off = You are back.
afk-notice = { $name } is away from the keyboard.
afk-message = { $name } is away from the keyboard: { $message }
afk-too-long = The message can be { $most } letters long.
who-afk = (away)
title-shown = You are known as { $name }.
title-unfit = A title can be { $most } letters long, and has no brackets.
input-title-none = none, clear
whois-whom = Whom do you want to know about?
whois-playing = { $name } is playing.
whois-link-lost = { $name } has lost the link.

motd-none = There is no message of the day.
news-none = There is no news.
news-list = The news. `news NUMBER` shows an item again.
news-unread = { $count ->
        [one] There is an item of `news` that you have not read.
       *[other] There are { $count } items of `news` that you have not read.
    }

channel-gossip = Rumours and idle talk.
channel-grats = Congratulations.

preference-noshout = Keeps shouts and hollers from you.
    .words = noshout
    .on = You will hear no shouts.
    .off = You will hear shouts again.
preference-notell = Keeps tells from you, but for those of the staff.
    .words = notell
    .on = You will take no tells, but from the staff.
    .off = You will take tells again.

command-sayto = Speaks to somebody, so that the whole room hears.
    .words = sayto
    .usage = sayto SOMEBODY WORDS
command-whisper = Speaks to somebody in the room. The others see it, but hear nothing.
    .words = whisper
    .usage = whisper SOMEBODY WORDS
command-shout = Speaks to everybody in this part of the world.
    .words = shout, yell
    .usage = shout WORDS
command-holler = Shouts so that the whole game hears.
    .words = holler
    .usage = holler WORDS
command-gossip = Speaks on the channel for rumours. Alone, it shows recent talk.
    .words = gossip
    .usage = gossip [WORDS|on|off]
command-grats = Speaks on the channel for congratulations. Alone, it shows recent talk.
    .words = grats, gratz
    .usage = grats [WORDS|on|off]
command-nogossip = Turns the gossip channel off, or on again.
    .words = nogossip
command-nograts = Turns the grats channel off, or on again.
    .words = nograts
command-history = Shows your last tells, or recent talk on a channel.
    .words = history
    .usage = history [CHANNEL]
command-afk = Marks you as away from the keyboard, or as back. Whoever tells you something reads the message.
    .words = afk
    .usage = afk [MESSAGE]
command-title = Sets what follows your name in `who`: `title the Bold`.
    .words = title
    .usage = title [TEXT|none]
command-whois = Shows who a character is, and whether they are playing.
    .words = whois, finger
    .usage = whois PLAYER
command-news = Shows the news that you have not read, or lists it all.
    .words = news
    .usage = news [list|NUMBER]
command-motd = Shows the message of the day.
    .words = motd
