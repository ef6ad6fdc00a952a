### Von einem Sprachmodell übersetzt. Translated by a language model.

input-never-wait =
    say, sayto, emote, tell, reply, whisper, shout, holler, gossip, grats, gtell, channels, history, afk
    who, whois, score, inventory, equipment, map, alias, unalias, ignore, toggle, stop, queue
chain-most-commands = Eine Zeile darf höchstens { $most } Befehle haben.
queue-alone = Gib `{ $word }` in einer eigenen Zeile ein.
queue-full = Nur { $most } Befehle können warten. `stopp` verwirft sie.
queue-added = Nach dem Lauf: { $command }
queue-list = { $count ->
        [0] Kein Befehl wartet.
       *[other] Vorgemerkt: { $commands }
    }
queue-idle = Du läufst nicht, und kein Befehl wartet.
queue-dropped = { $count ->
        [one] Der wartende Befehl ist verworfen.
       *[other] Die { $count } wartenden Befehle sind verworfen.
    }

preference-chain = Lässt `;` die Befehle einer Zeile trennen, wie in `n;o;schau`.
    .words = befehlskette
    .on = Ein `;` trennt jetzt Befehle, wie in `n;o;schau`. Für das Zeichen selbst gib `\;` ein.
    .off = Ein `;` ist jetzt ein Zeichen wie jedes andere.
command-queue =
    Zeigt die Befehle, die warten, oder fügt einen hinzu.
    Was du während `laufe` eingibst, wartet auf das Ende des Laufs, außer Gesprächen und Befehlen wie `zustand`. Ist der Weg versperrt, beginnt ein Kampf oder misslingt ein Befehl, wird der Rest verworfen.
    .words = vormerken
    .usage = vormerken [BEFEHL]
command-stop = Beendet einen Lauf und verwirft die Befehle, die warten.
    .words = stopp
