### Von einem Sprachmodell übersetzt. Translated by a language model.

command-score = Zeigt, wie es dir geht.
    .words = zustand, werte, gesundheit, punkte
command-who = Zeigt, wer gerade spielt.
    .words = wer
command-pronouns = Legt fest, wie das Spiel von dir spricht.
    .words = pronomen
    .usage = pronomen er|sie|es|keine
command-describe = Legt fest, was andere sehen, wenn sie dich anschauen.
    .words = beschreibung
    .usage = beschreibung TEXT
command-ignore = Hält Worte, Briefe und Geschenke einer Person von dir fern, oder lässt sie wieder zu.
    .words = ignoriere
    .form-1 = ignoriere [<player:name>]
command-say = Spricht zu allen im Raum.
    .words = sag, sage, '
    .usage = sag TEXT
command-tell = Spricht zu einer Person, wo immer sie ist.
    .words = erzähle, erzähl
    .form-1 = erzähle <player:name> <words:text>
command-reply = Antwortet auf das letzte `erzähle`.
    .words = antworte
    .usage = antworte TEXT
command-emote = Stellt etwas dar: `mime grinst.` zeigt `Anna grinst.`
    .words = mime, :
    .usage = mime HANDLUNG
command-talk = Spricht mit einer Figur des Spiels.
    .words = sprich, rede, frag, frage, grüße
    .usage = sprich mit JEMANDEM [über THEMA]
command-channels =
    Zeigt die Kanäle, oder schaltet einen an oder aus.
    Um auf einem zu sprechen, beginne mit seinem Namen: `plausch Hallo!` Der Name allein zeigt, was zuletzt gesagt wurde.
    .words = kanäle, kanal
    .form-1 = kanäle
    .form-2 = kanäle <state:zustand> <name>
    .form-3 = kanäle <name> <state:zustand>
    .choice-on = an, ein
    .choice-off = aus
command-socials = Zeigt die Gesten, etwa `winke` und `umarme anna`.
    .words = gesten
command-alias =
    Zeigt deine Kürzel, oder legt eines an.
    `;` trennt Befehle, `$1` bis `$9` sind die Wörter nach dem Kürzel, und `$*` sind alle: `kürzel nt nimm $1;trage $1`. Ohne diese kommen die Wörter ans Ende.
    .words = kürzel
    .usage = kürzel [NAME [BEFEHLE]]
command-unalias = Löscht ein Kürzel.
    .words = vergiss
    .usage = vergiss NAME
command-mail = Zeigt, liest, löscht oder verschickt Briefe. Sie warten auf alle, die gerade nicht da sind.
    .words = post
    .usage = post [lies NUMMER|lösche NUMMER|an NAME [BETREFF]]
command-board = Zeigt, liest, schreibt oder entfernt die Zettel an einem schwarzen Brett im Raum.
    .words = brett
    .usage = brett [lies NUMMER|schreibe BETREFF|entferne NUMMER]
command-bug = Meldet dem Team etwas, das nicht funktioniert, und wo du gerade bist.
    .words = fehler
    .usage = fehler TEXT
command-typo = Meldet dem Team einen Fehler im Text, und wo du gerade bist.
    .words = tippfehler
    .usage = tippfehler TEXT
command-idea = Meldet dem Team eine Idee, und wo du gerade bist.
    .words = idee
    .usage = idee TEXT
