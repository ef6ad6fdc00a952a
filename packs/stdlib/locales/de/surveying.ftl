### Von einem Sprachmodell übersetzt. Translated by a language model.

command-scan = Zeigt, wer in den Räumen ringsum ist, so weit du sehen kannst.
    .words = ausschau, erspähe
    .usage = ausschau [RICHTUNG]
command-where =
    Zeigt, wo die Spielenden in diesem Gebiet sind, oder das nächste Wesen eines Namens.
    Im Dunkeln, hinter geschlossenen Türen und jenseits verborgener Wege findest du niemanden.
    .words = wo
    .usage = wo [NAME]
command-areas = Zeigt die Gebiete des Spiels, oder die mit einem Wort im Namen.
    .words = gebiete
    .usage = gebiete [WORT]

scan-line = { $way }, { $distance ->
        [1] ganz nah
       *[other] { $distance } Räume weit
    }: { $seen }.
scan-names = { $more ->
        [0] { $names }
       *[other] { $names }, dazu noch { $more }
    }
scan-dark = Dunkelheit
scan-nobody = Du siehst niemanden.
where-zone = { $zone }:
where-line = { $name }: { $place }
where-nobody = Du weißt hier von niemandem, der so heißt.
areas = Gebiete:
areas-here = (du bist hier)
areas-none = So ein Gebiet gibt es nicht.
survey-more = Und noch { $count }.
