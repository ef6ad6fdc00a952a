### Von einem Sprachmodell übersetzt. Translated by a language model.

command-stand = Bringt dich auf die Beine, damit du gehen kannst.
    .words = stehe, steh, aufstehen
command-sit = Du setzt dich. Gesundheit und Mana kommen etwas schneller zurück.
    .words = sitze, hinsetzen
command-rest = Du ruhst dich aus. Gesundheit und Mana kommen schneller zurück.
    .words = ruhe, raste, ausruhen
command-sleep = Du schläfst ein. Gesundheit und Mana kommen am schnellsten zurück, aber du bemerkst nichts.
    .words = schlafe, schlaf, schlafen
command-wake = Weckt dich oder jemand anderen.
    .words = erwache, wach, wache, aufwachen, wecke, weck
    .usage =
        erwache
        wecke JEMANDEN
input-up = auf

view-posture = Haltung
action-stand = Aufstehen
action-sit = Hinsetzen
action-rest = Ausruhen
action-sleep = Schlafen

posture-name = { $posture ->
        [sitting] Sitzend
        [resting] Ruhend
        [sleeping] Schlafend
       *[standing] Stehend
    }
posture-take = { $posture ->
        [sitting] {actor} [setzt|setzt|setzen] {actor.themself} hin.
        [resting] {actor} [ruhst|ruht|ruhen] {actor.themself} aus.
        [sleeping] {actor} [legst|legt|legen] {actor.themself} hin und [schläfst|schläft|schlafen] ein.
       *[standing] {actor} [stehst|steht|stehen] auf.
    }
posture-wake = { $posture ->
        [sitting] {actor} [erwachst|erwacht|erwachen] und [setzt|setzt|setzen] {actor.themself} auf.
        [resting] {actor} [erwachst|erwacht|erwachen] und [ruhst|ruht|ruhen] weiter.
       *[standing] {actor} [erwachst|erwacht|erwachen] und [stehst|steht|stehen] auf.
    }
posture-already = Du { $posture ->
        [sitting] sitzt
        [resting] ruhst
        [sleeping] schläfst
       *[standing] stehst
    } schon.
posture-score = Du { $posture ->
        [sitting] sitzt
        [resting] ruhst dich aus
       *[sleeping] schläfst
    }.
posture-here = { $posture ->
        [sitting] {item} [sitzt|sitzt|sitzen] hier.
        [resting] {item} [ruhst|ruht|ruhen] hier.
       *[sleeping] {item} [schläfst|schläft|schlafen] hier.
    }
posture-examine = { $posture ->
        [sitting] {item.they} [sitzt|sitzt|sitzen].
        [resting] {item.they} [ruhst|ruht|ruhen].
       *[sleeping] {item.they} [schläfst|schläft|schlafen].
    }
posture-stand-first = Du musst erst aufstehen: `{ $command }`.
asleep = Du schläfst. Mit `{ $command }` stehst du auf.
go-asleep = Im Schlaf kommst du nirgends hin. Mit `{ $command }` stehst du auf.
asleep-other = {the-item} [schläfst|schläft|schlafen].
wake-awake = {the-item} [bist|ist|sind] schon wach.
wake-cannot = Du kannst {the-item.acc} nicht wecken.
wake-other = {actor} [weckst|weckt|wecken] {the-target.acc}.
wake-startled = {actor} [schreckst|schreckt|schrecken] aus dem Schlaf hoch.

help-resting =
    .names = erholung, haltung, regeneration
    .text =
        Gesundheit und Mana kommen mit `sitze` schneller zurück, mit `ruhe` noch schneller und mit `schlafe` am schnellsten. Bevor du gehen kannst, brauchst du `stehe`.
        Im Schlaf siehst und hörst du nichts vom Raum, aber was man dir erzählt, Kanäle und Post erreichen dich. Du schläfst, bis du `erwache` eingibst, jemand dich weckt oder etwas dich verletzt.
