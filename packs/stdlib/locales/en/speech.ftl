# In these three, what comes before the quotation is coloured.
say = {the-actor} [say], "{words}"
tell-sent = You tell { $name }, "{words}"
# $gender - of the teller, as in grammar.ftl
tell-received = { $name } tells you, "{words}"
muted = You are muted.
say-what = Say what?
emote-what = Emote what?
reply-what = Reply what?
input-tell-me = me
reply-nobody = Nobody has told you anything.
reply-gone = They have gone for good.
tell-self = You knew that already.
tell-link-lost = { $name } has lost the link, and may not see it.

talk-whom = Talk to whom?
input-talk-with = with
# Before a topic.
input-about = about
# Left out at the start of a topic.
input-topic-articles = the
talk-player = To talk to a player, use `say` or `tell`.
talk-silence = {the-item} [don't] answer.

channel-quiet = Nothing has been said on { $name } lately.
channels-none = This game has no channels.
channels-line = { $name } ({ $is_on ->
        [true] on
       *[false] off
    }) { $about }
channels-unknown = There is no such channel. `channels` lists them.
channels-tuned = The { $name } channel is { $is_on ->
        [true] on
       *[false] off
    }.

# What a channel is for, and what is typed for it. The first word is shown.
channel-chat = Talk about anything.
    .words = chat
channel-newbie = Questions from those who are new, and answers.
    .words = newbie
channel-staff = For builders and admins.
    .words = staff
