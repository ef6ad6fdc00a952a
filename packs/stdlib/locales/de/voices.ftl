### Von einem Sprachmodell übersetzt. Translated by a language model.

sayto = {the-actor} [sagst|sagt|sagen] zu {the-target.dat}: „{words}“
whisper = {the-actor} [flüsterst|flüstert|flüstern] {the-target.dat} zu: „{words}“
shout-sent = Du { $how ->
        [holler] brüllst
       *[shout] rufst
    }: „{words}“
shout-heard = { $name } { $how ->
        [holler] brüllt
       *[shout] ruft
    }: „{words}“
sayto-what = Was willst du zu wem sagen?
whisper-what = Was willst du wem zuflüstern?
whisper-seen = {the-actor} [flüsterst|flüstert|flüstern] {the-target.dat} etwas zu.
shout-what = Was willst du rufen?
shout-muffled = Von hier dringt kein Laut nach draußen.
voice-cut-off = Von hier dringt kein Wort hinaus.
tell-unwanted = { $name } nimmt gerade keine Nachrichten an. Du kannst `post` schicken.

history = Zuletzt, nur für dich:
history-none = Dir hat zuletzt niemand etwas erzählt. Für einen Kanal gib seinen Namen an: `verlauf plausch`.
input-history-tells = nachrichten

afk-on = Du giltst als abwesend, bis du sprichst oder noch einmal `afk` eingibst.
afk-off = Du bist wieder da.
afk-notice = { $name } ist gerade abwesend.
afk-message = { $name } ist gerade abwesend: { $message }
afk-too-long = Die Nachricht darf { $most } Zeichen lang sein.
who-afk = (abwesend)
title-shown = Man kennt dich als { $name }.
title-unfit = Ein Titel darf { $most } Zeichen lang sein und hat keine Klammern.
input-title-none = keiner, löschen
whois-whom = Über wen willst du etwas wissen?
whois-playing = { $name } spielt gerade.
whois-link-lost = { $name } hat die Verbindung verloren.

motd-none = Es gibt keine Nachricht des Tages.
news-none = Es gibt keine Neuigkeiten.
news-list = Die Neuigkeiten. `neuigkeiten NUMMER` zeigt eine noch einmal.
news-unread = { $count ->
        [one] Unter `neuigkeiten` gibt es eine, die du noch nicht gelesen hast.
       *[other] Unter `neuigkeiten` gibt es { $count }, die du noch nicht gelesen hast.
    }

channel-gossip = Gerüchte und Gerede.
channel-grats = Glückwünsche.

preference-noshout = Hält Rufe und Gebrüll von dir fern.
    .words = keinerufe
    .on = Du hörst keine Rufe mehr.
    .off = Du hörst wieder Rufe.
preference-notell = Hält Nachrichten von dir fern, außer denen des Teams.
    .words = ungestört
    .on = Du nimmst nur noch Nachrichten des Teams an.
    .off = Du nimmst wieder Nachrichten an.

command-sayto = Spricht zu jemandem, sodass es alle im Raum hören.
    .words = sagzu
    .usage = sagzu JEMANDEM TEXT
command-whisper = Spricht zu jemandem im Raum. Die anderen sehen es, hören aber nichts.
    .words = flüstere, flüster
    .usage = flüstere JEMANDEM TEXT
command-shout = Spricht zu allen in dieser Gegend.
    .words = rufe, schreie
    .usage = rufe TEXT
command-holler = Ruft so laut, dass es das ganze Spiel hört.
    .words = brülle
    .usage = brülle TEXT
command-gossip = Spricht auf dem Kanal für Gerüchte. Allein zeigt es, was zuletzt gesagt wurde.
    .words = tratsch
    .usage = tratsch [TEXT|an|aus]
command-grats = Spricht auf dem Kanal für Glückwünsche. Allein zeigt es, was zuletzt gesagt wurde.
    .words = glückwunsch
    .usage = glückwunsch [TEXT|an|aus]
command-nogossip = Schaltet den Kanal tratsch aus oder wieder an.
    .words = keintratsch
command-nograts = Schaltet den Kanal glückwunsch aus oder wieder an.
    .words = keinglückwunsch
command-history = Zeigt deine letzten Nachrichten, oder was zuletzt auf einem Kanal gesagt wurde.
    .words = verlauf
    .usage = verlauf [KANAL]
command-afk = Meldet dich als abwesend, oder als wieder da. Wer dir etwas erzählt, liest die Nachricht.
    .words = afk, abwesend
    .usage = afk [NACHRICHT]
command-title = Legt fest, was in `wer` hinter deinem Namen steht: `titel die Kühne`.
    .words = titel
    .usage = titel [TEXT|keiner]
command-whois = Zeigt, wer eine Spielfigur ist und ob sie gerade spielt.
    .words = werist, finger
    .usage = werist NAME
command-news = Zeigt die Neuigkeiten, die du noch nicht gelesen hast, oder listet alle auf.
    .words = neuigkeiten
    .usage = neuigkeiten [liste|NUMMER]
command-motd = Zeigt die Nachricht des Tages.
    .words = tagesnachricht, motd
