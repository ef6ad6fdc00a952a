### Von einem Sprachmodell übersetzt. Translated by a language model.

input-yes = ja, j
input-no = nein, n

## Vor der Anmeldung

welcome = Willkommen bei { $game }.
login-hint = Gib deinen Namen ein, oder `erstelle NAME PASSWORT` oder `verbinde NAME PASSWORT`.

input-login-create = erstelle
input-login-connect = verbinde
input-login-help = hilfe, ?
input-login-quit = ende, beenden

login-ask-name = Name:{" "}
login-ask-password = Passwort:{" "}
login-unknown-name = So heißt hier niemand.
login-ask-create = Diese Figur erstellen? (ja/nein){" "}
login-wrong = Der Name oder das Passwort ist falsch.
login-goodbye = Auf Wiedersehen.
login-registration-closed = Dieses Spiel nimmt keine neuen Figuren auf.
login-too-slow = Du hast zu lange für die Anmeldung gebraucht. Auf Wiedersehen.
login-too-many = Zu viele Anmeldungen von deiner Adresse. Versuche es in einer Minute wieder.
login-too-many-connections = Zu viele Verbindungen von deiner Adresse. Versuche es später wieder.

## Nach der Anmeldung

help-hint = Tippe `hilfe`, um zu sehen, was du tun kannst.
missed-since-command = Seit deinem letzten Befehl:
missed-while-away = Während du fort warst:
missed-more = (Davor gab es noch mehr.)
missed-end = Du bist auf dem neuesten Stand.

## Namen

name-malformed = Ein Name hat 2 bis 24 Zeichen: einen Buchstaben, dann Buchstaben, Ziffern, _ oder -.
name-mixed-scripts = Ein Name darf keine Buchstaben verschiedener Schriften mischen, etwa lateinische und kyrillische.
name-reserved = Dieser Name ist reserviert. Wähle einen anderen.
name-reserved-for-staff = Dieser Name ist der Spielleitung vorbehalten. Wähle einen anderen.
name-taken = Der Name { $name } ist vergeben.
name-look-alike = Dieser Name sieht { $other } zu ähnlich. Wähle einen anderen.

input-reserved-names =
    alle, alles, dich, dir, du, hier, ich, jemand, jemandem, jemanden, konsole, mich, mir, niemand,
    selbst, sich
input-staff-titles =
    betreiber, betreiberin, erbauer, erbauerin, erzmagier, gott, göttin, spielleiter, spielleiterin,
    spielleitung, unsterbliche, unsterblicher, verwaltung
input-staff-affixes = administratorin, moderatorin

## Passwörter

password-ask-first = Wähle ein Passwort:{" "}
password-ask-again = Wiederhole das Passwort:{" "}
password-ask-current = Bisheriges Passwort:{" "}
password-ask-new = Neues Passwort:{" "}
password-differs = Die Passwörter stimmen nicht überein.
password-too-short = Ein Passwort braucht mindestens { $least } Zeichen.
password-too-long = Ein Passwort hat höchstens { $most } Zeichen.
password-has-controls = Ein Passwort darf keine Tabulatoren oder anderen Steuerzeichen enthalten.
password-on-the-line = Der Rest dieser Zeile wurde ignoriert. Er war beim Tippen sichtbar, also verwende ihn nicht als Passwort.
password-how-to-cancel = Eine leere Zeile bricht ab.
password-wrong = Das ist nicht dein Passwort. { password-unchanged }
password-unchanged = Dein Passwort bleibt, wie es war.
password-changed = Dein Passwort ist geändert.

## Konten

account-storage-failed = Das Spiel kann Konten gerade weder lesen noch speichern, daher wurde nichts geändert. Versuche es später wieder.
account-gone = Das Konto wurde gelöscht.

## Letzte Worte, bevor eine Verbindung endet

telnet-here = [Ja, das Spiel ist da.]
closed-logged-in-elsewhere = Du hast dich anderswo angemeldet. Auf Wiedersehen.
closed-other-window = Diese Sitzung läuft in einem anderen Fenster weiter.
closed-protocol-version = Dieses Spiel spricht Fassung { $own } des Protokolls, nicht { $asked }.
closed-frame-too-large = Eine Nachricht fasst höchstens { $most } Bytes.
closed-shutdown = Das Spiel wird beendet.
closed-character-deleted = Deine Figur wurde gelöscht.
closed-password-reset = Dein Passwort wurde zurückgesetzt. Frage die Spielleitung danach.

kicked = Du wurdest hinausgeworfen.
kicked-for = Du wurdest hinausgeworfen: { $reason }
kicked-reason-password = Dein Passwort wurde geändert.

banned =
    { $sort ->
        [name] Dieser Name ist gesperrt.
        [address] Deine Adresse ist gesperrt.
       *[account] Dein Konto ist gesperrt.
    }
banned-for =
    { $sort ->
        [name] Dieser Name ist gesperrt: { $reason }
        [address] Deine Adresse ist gesperrt: { $reason }
       *[account] Dein Konto ist gesperrt: { $reason }
    }
banned-until =
    { $sort ->
        [name] Dieser Name ist bis { $until } gesperrt.
        [address] Deine Adresse ist bis { $until } gesperrt.
       *[account] Dein Konto ist bis { $until } gesperrt.
    }
banned-until-for =
    { $sort ->
        [name] Dieser Name ist bis { $until } gesperrt: { $reason }
        [address] Deine Adresse ist bis { $until } gesperrt: { $reason }
       *[account] Dein Konto ist bis { $until } gesperrt: { $reason }
    }
