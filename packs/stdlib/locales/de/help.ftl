### Von einem Sprachmodell übersetzt. Translated by a language model.

input-topics = themen
help-topics = Themen für `hilfe THEMA`: { $names }.

help-naming =
    .names = benennen, dinge, grammatik
    .text =
        Der Anfang eines Befehls oder Namens genügt, groß oder klein, mit `ü`, `ue` oder `u`: `ni lat` nimmt eine Laterne. Auch der letzte Teil eines Wortes genügt: `tür` für eine Stahltür.
          2.wache      die zweite Wache im Raum
          3 pfeile     bis zu drei davon
          alle pfeile  jeden Pfeil
          alles        alles, was zum Befehl passt
          hut und ei   beides
          mich         dich selbst
        Kleine Wörter darfst du weglassen: `schau den brunnen an`, `lege stein in beutel`, `lege stein beutel`. `!` wiederholt deine letzte Zeile, `'` steht für `sag` und `:` für `mime`. Mit `kürzel` legst du eigene Abkürzungen an.

help-moving =
    .names = bewegung, richtungen, türen
    .text =
        Mit `n`, `s`, `o`, `w`, `ob` und `u` gehst du, ebenso mit `no`, `nw`, `so` und `sw`. Jeden anderen Ausgang nimmst du, indem du seinen Namen eingibst. `laufe 3n 2o` nimmt mehrere, und was du währenddessen eingibst, wartet, außer nach `stopp`. Nach `befehlskette` darf eine Zeile mehrere Befehle haben: `n;o;schau`.
        `ausgänge` sagt, wohin jeder Weg führt, und `karte` zeichnet, was du gesehen hast. `öffne norden` öffnet eine Tür und schließt sie auf, wenn du den Schlüssel hast. Manche Wege findest du erst mit `suche`, und im Dunkeln brauchst du Licht.

help-items =
    .names = gegenstände, behälter, gewicht
    .text =
        `nimm`, `wirf`, `gib` und `lege DING in BEUTEL` bewegen Dinge, und `nimm DING aus BEUTEL` holt sie wieder heraus. `inventar` zeigt, was du bei dir hast. Begrenzt sind die Zahl der Dinge in deinen Händen und das Gewicht von allem. Ein Beutel hilft also beim einen, aber nicht beim anderen.
        `untersuche` zeigt, was etwas wiegt und bewirkt. `trage`, `zücke` und `entferne` ändern deine `ausrüstung`. `benutze`, `iss` und `trinke` erledigen den Rest.

help-talking =
    .names = reden, kommunikation
    .text =
        `sag` und `mime` erreichen den Raum, und `gesten` zeigt alle Gesten. `erzähle` und `antworte` erreichen eine Person, `plausch` und die anderen `kanäle` erreichen alle, und `post` wartet auf jemanden, der nicht da ist. `ignoriere` blendet eine Person aus.
        `flüstere` und `sagzu` wenden sich an jemanden im Raum, `rufe` reicht durch die Gegend und `brülle` überallhin. `verlauf` zeigt, was du verpasst hast. Bei `afk`, `titel` und `werist` geht es um Personen, bei `neuigkeiten` um das Spiel.
        `sprich mit NAME` wendet sich an die Figuren des Spiels, und `frag NAME nach THEMA` fragt sie weiter aus.
        `fehler`, `tippfehler` und `idee` erreichen das Team.

help-prompt =
    .names = eingabezeile, prompt
    .text =
        `einstellungen prompt {"{vitals.hp}"}/{"{vitals.maxhp}"}>` zeigt deine Gesundheit in der Eingabezeile. Möglich sind auch {"{vitals.mana}"}, {"{vitals.maxmana}"}, {"{room.name}"}, {"{room.area}"} und {"{inventory.coins}"}. `einstellungen prompt auto` stellt sie zurück.
