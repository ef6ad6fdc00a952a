### Von einem Sprachmodell übersetzt. Translated by a language model.

direction-north = Norden
direction-east = Osten
direction-south = Süden
direction-west = Westen
direction-up = oben
direction-down = unten
direction-northeast = Nordosten
direction-northwest = Nordwesten
direction-southeast = Südosten
direction-southwest = Südwesten
direction-in = hinein
    .words = hinein, rein, herein
direction-out = hinaus
    .words = hinaus, raus, heraus

nowhere = Du bist nirgendwo.

go-where = Wohin willst du gehen?
go-alone = Um dorthin zu gehen, gib nur `{ $word }` ein. Um zu sprechen, beginne mit `sag`.
go-no-exit = Dorthin führt kein Weg.
input-towards = nach, zu, zum, zur, in, ins, durch, auf, aufs, der, die, das, den, dem
follow-step = Du folgst {the-target.dat}.
frozen = Du bist eingefroren.
go-closed = {the-item} [bist|ist|sind] geschlossen.
is-closed = {the-item} [bist|ist|sind] geschlossen.

exit-closed = {item} [bist|ist|sind] geschlossen.
exit-dark = Dort ist es dunkel.
no-exits = Es gibt keinen Ausgang.
search-nothing = Du suchst, findest aber keinen weiteren Ausgang.
search-found = Du suchst und findest einen verborgenen Weg: {words}.
search = {actor} [suchst|sucht|suchen] alles ab.

footsteps = Du hörst Schritte.
leave-towards = {item} [gehst|geht|gehen] { $direction ->
        [in] hinein
        [out] hinaus
       *[other] nach { $label }
    }.
leave-by = {item} [gehst|geht|gehen] in Richtung { $exit }.
leave-secretly = {item} [schleichst|schleicht|schleichen] davon.
leave-game = {item} [hast|hat|haben] das Spiel verlassen.
vanish = {item} [verschwindest|verschwindet|verschwinden].
arrive-from = {item} [kommst|kommt|kommen] von { $direction ->
        [in] drinnen
        [out] draußen
       *[other] { $label }
    }.
arrive = {item} [kommst|kommt|kommen] an.
enter-game = {item} [hast|hat|haben] das Spiel betreten.
appear = {item} [erscheinst|erscheint|erscheinen].
room-fades = Der Ort um dich herum verblasst.

path-none = Von hier führt kein Weg dorthin.
path-too-far = Es ist zu weit, um den Weg dorthin zu finden.

zone-not-open = Dieser Ort ist noch nicht geöffnet.
zone-closed = Dieser Ort wurde geschlossen, und du findest dich anderswo wieder.

run-where = Wohin willst du laufen? Zum Beispiel: laufe 3n 2o oben
run-how = Gib die Richtungen so an: laufe 3n 2o oben
run-too-long = Ein Lauf ist 1 bis { $most } Schritte lang.
run-stop = Du bleibst stehen.

follow-nobody = Du folgst niemandem.
follow-thing = {the-item} [gehst|geht|gehen] nirgendwohin.
follow-unwanted = {the-item} [willst|will|wollen] deine Gesellschaft nicht.
follow-circle = {the-item} [folgst|folgt|folgen] dir, ihr würdet also im Kreis laufen.
follow-start = {actor} [folgst|folgt|folgen] {the-target.dat} ab jetzt.
follow-stop = {actor} [folgst|folgt|folgen] {the-target.dat} nicht mehr.
lose-whom = Wen willst du abschütteln?
lose-nobody = Niemand mit diesem Namen folgt dir.

map-legend =
    @ du  ? unerforscht  + geschlossene Tür
    ^ oben  v unten  = beides
map-spoken = { $way }: { $place }.
map-unexplored = unerforscht

input-around = um, dich um, mich um, dich hier um, umher, hier
input-inside = in, ins, im
input-letter = brief, post
input-note = zettel, notiz
examine-what = Was willst du untersuchen?
look-no-exit = Dorthin führt kein Weg.
darkness = Dunkelheit
darkness-description = Ohne Licht siehst du hier nichts, aber du kannst dich vorantasten.
darkness-exits = Du ertastest Ausgänge: { $exits }.
darkness-no-exits = Du ertastest keinen Ausgang.
look-exits = Ausgänge: { $exits }.
look-exit-closed = { $exit } (geschlossen)
look-here = {item} [bist|ist|sind] hier.
look-more = Hier liegt noch mehr herum: insgesamt { $count }.
look-player = { $name } ist hier.
look-player-away = { $name } ist hier und blickt abwesend.
