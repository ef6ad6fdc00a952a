### Von einem Sprachmodell übersetzt. Translated by a language model.

note-heading = { $subject } ({ $signature }, { $ago })
ago-now = gerade eben
ago-minutes = vor { $count } { $count ->
        [one] Minute
       *[other] Minuten
    }
ago-hours = vor { $count } { $count ->
        [one] Stunde
       *[other] Stunden
    }
ago-days = vor { $count } { $count ->
        [one] Tag
       *[other] Tagen
    }
note-no-subject = Kein Betreff
note-long-subject = Ein Betreff darf { $most } Zeichen lang sein. Der Text folgt danach in eigenen Zeilen.
note-which = { $count ->
        [0] Es gibt keine Nachrichten.
        [1] Es gibt nur Nummer 1.
       *[other] Nenne eine Nummer von 1 bis { $count }.
    }
input-list = liste
input-read = lies, lese, lesen

input-mail-delete = lösche, löschen
input-mail-send = an, sende, schreibe, schreib
mail-unread = Du hast { $count } { $count ->
        [one] ungelesenen Brief
       *[other] ungelesene Briefe
    }. Gib `post` ein.
mail-none = Du hast keine Briefe. Mit `post an NAME` schreibst du einen.
mail-line = { $read ->
        [true] { $number }. { $heading }
       *[false] { $number }. { $heading }, ungelesen
    }
mail-how = `post lies NUMMER` zeigt einen Brief.
mail-held = `post lösche NUMMER` schafft Platz für { $count } { $count ->
        [one] weiteren Brief
       *[other] weitere Briefe
    }.
mail-deleted = Der Brief ist gelöscht.
mail-whom = An wen soll der Brief gehen?
mail-gone = Diese Spielfigur gibt es nicht mehr.
mail-full = Das Postfach von { $name } ist voll.
mail-too-many = { $name } hat schon { $most } Briefe von dir.
mail-sent = Dein Brief an { $name } ist unterwegs.
mail-from-game = Spielleitung
mail-arrived = Ein Brief von { $name } ist angekommen. Gib `post` ein.

input-board-post = schreibe, schreib
input-board-remove = entferne, lösche
board-empty = Es hängen keine Zettel daran. `brett schreibe BETREFF` hängt einen auf.
board-how = `brett lies NUMMER` zeigt einen Zettel, und `brett schreibe BETREFF` hängt einen auf.
board-none = Du siehst hier kein schwarzes Brett.
board-not-yours = Du kannst nur deine eigenen Zettel abnehmen.
board-remove = {actor} [nimmst|nimmt|nehmen] einen Zettel ab.
board-usage = Gib `brett`, `brett lies NUMMER`, `brett schreibe BETREFF` oder `brett entferne NUMMER` ein.
board-gone = Das Brett ist nicht mehr da.
board-staff-only = Hier darf nur das Team etwas aufhängen.
board-staff-reads = Dieses Brett darf nur das Team lesen.
board-full = Das Brett ist voll.
board-too-many = Du hast hier schon { $most } Zettel. Nimm erst einen ab.
board-post = {actor} [heftest|heftet|heften] einen Zettel an {the-item.acc}.

input-editor-show = .zeige, .zeig
input-editor-undo = .zurück
input-editor-cancel = .abbruch
editor-keys = Beende ihn mit `.` allein. `.zeige` zeigt ihn, `.zurück` nimmt eine Zeile zurück, und `.abbruch` verwirft ihn.
editor-begin = Schreib deinen Text. { editor-keys }
editor-resume = Du hast an einem Text geschrieben, und er ist noch offen. { editor-keys }
editor-empty = Dein Text ist noch leer. { editor-keys }
editor-stopped = Etwas hat das verhindert. Dein Text bleibt erhalten. { editor-keys }
editor-too-long = Mit dieser Zeile wäre der Text länger als { $most } Zeichen. { editor-keys }
editor-cancelled = Du wirfst den Text weg.
editor-no-line = Es gibt keine Zeile zum Zurücknehmen.

report-what = Schreib dazu, worum es geht: { $command } TEXT
report-too-many = Von dir warten schon { $most } Meldungen. Das Team kümmert sich darum.
report-thanks = Danke. Das ist Meldung { $number } auf der Liste des Teams.
report-quoted = Du hast geschrieben: { $text }
report-subject = { $kind ->
        [bug] Deine Fehlermeldung
        [typo] Dein Hinweis auf einen Tippfehler
       *[idea] Deine Idee
    }
