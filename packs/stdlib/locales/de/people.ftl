### Von einem Sprachmodell übersetzt. Translated by a language model.

reconnected = {actor} [bist|ist|sind] wieder verbunden.
lost-link = {actor} [hast|hat|haben] die Verbindung verloren.

no-body = Du hast keinen Körper.
score-health = Gesundheit: { $gauge }
score-mana = Mana: { $gauge }
score-purse = Geld: { $coins }
score-stats = Stärke { $strength }, Geschick { $agility }, Ausdauer { $stamina }, Verstand { $wits }.
score-effect = { $name } ({ $seconds } s)
score-effects = Effekte: { $effects }.

who = { $count ->
        [0] Niemand spielt.
        [one] { $count } Person spielt:
       *[other] { $count } Personen spielen:
    }
who-staff = (Team)
who-link-lost = (Verbindung verloren)
input-he = er, ihn
input-she = sie
input-they = keine, name
input-it = es
pronouns-which = Wähle er, sie, es oder keine.
pronouns-set = Das Spiel nennt dich ab jetzt { $gender ->
        [masculine] „er“
        [feminine] „sie“
        [common] nur beim Namen
       *[other] „es“
    }.
describe-how = Wie willst du dich beschreiben?
describe-too-long = Eine Beschreibung darf { $most } Zeichen lang sein.
describe-done = So sehen dich die anderen ab jetzt.

character-unknown = Es gibt keine Spielfigur mit diesem Namen.
character-ambiguous = Mehrere Namen sehen so aus. Schreib ihn mit Umlauten und Akzenten.
player-absent = { $name } spielt gerade nicht. Du kannst `post` schicken.
player-unknown = Niemand mit diesem Namen spielt gerade.
player-ambiguous = Mehrere Namen fangen so an. Schreib mehr davon.

ignore-list = Du ignorierst { $count ->
        [0] niemanden
       *[other] { $names }
    }.
ignore-stop = Du hörst { $name } wieder.
ignore-cannot = Dich selbst und das Team kannst du nicht ignorieren.
ignore-start = Du ignorierst { $name }. Gib dasselbe noch einmal ein, um damit aufzuhören.
ignores-you = { $name } ignoriert dich.
