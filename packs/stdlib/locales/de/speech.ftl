### Von einem Sprachmodell übersetzt. Translated by a language model.

say = {the-actor} [sagst|sagt|sagen]: „{words}“
tell-sent = Nachricht an { $name }: „{words}“
tell-received = Nachricht von { $name }: „{words}“
muted = Du bist stummgeschaltet.
say-what = Was willst du sagen?
emote-what = Was willst du darstellen?
reply-what = Was willst du antworten?
input-tell-me = mir
reply-nobody = Dir hat noch niemand eine Nachricht geschickt.
reply-gone = Diese Spielfigur gibt es nicht mehr.
tell-self = Das wusstest du schon.
tell-link-lost = { $name } hat die Verbindung verloren und sieht es vielleicht nicht.

talk-whom = Mit wem willst du sprechen?
input-talk-with = mit
input-about = über, nach, wegen
input-topic-articles = der, die, das, den, dem
talk-player = Für Mitspieler gibt es `sag` und `erzähle`.
talk-silence = {the-item} [antwortest|antwortet|antworten] nicht.

channel-quiet = Auf dem Kanal { $name } wurde zuletzt nichts gesagt.
channels-none = Dieses Spiel hat keine Kanäle.
channels-line = { $name } ({ $is_on ->
        [true] an
       *[false] aus
    }) { $about }
channels-unknown = Diesen Kanal gibt es nicht. `kanäle` zeigt alle.
channels-tuned = Der Kanal { $name } ist { $is_on ->
        [true] an
       *[false] aus
    }.

channel-chat = Für alles Mögliche.
    .words = plausch
channel-newbie = Fragen von Neulingen, und Antworten darauf.
    .words = neuling
channel-staff = Für alle, die das Spiel bauen oder verwalten.
    .words = team
