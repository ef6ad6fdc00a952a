### Von einem Sprachmodell übersetzt. Translated by a language model.

command-get =
    Hebt etwas auf.
    DING kann `laterne`, `2.pfeil`, `3 pfeile`, `alle pfeile` oder `alles` sein.
    .words = nimm, nehme, heb, hebe, hol
    .usage = nimm DING [aus BEHÄLTER]
command-drop =
    Lässt etwas fallen.
    DING kann `laterne`, `2.pfeil`, `3 pfeile`, `alle pfeile` oder `alles` sein, oder `5 münzen`.
    .words = wirf, werfe, lass, lasse
    .usage = wirf DING [weg]
command-inventory = Zeigt, was du bei dir hast.
    .words = inventar, i
command-put =
    Legt etwas in einen Behälter.
    DING kann `laterne`, `2.pfeil`, `3 pfeile`, `alle pfeile` oder `alles` sein.
    .words = lege, leg, stecke, steck, tu, tue, pack, packe
    .usage = lege DING in BEHÄLTER
command-give =
    Gibt jemandem etwas: `gib udo den apfel`.
    DING kann `laterne`, `2.pfeil`, `3 pfeile`, `alle pfeile` oder `alles` sein, oder `5 münzen`.
    .words = gib, gebe
    .form-1 = gib <thing:ding> [an] <somebody:empfänger>
command-wear =
    Legt etwas an, anstelle dessen, was du dort getragen hast: `zieh mantel an`, `setz helm auf`.
    `trage alles` füllt jede freie Stelle.
    .words = trage, trag, zieh, ziehe, setz, setze, halte
    .usage = trage DING
command-wield = Nimmt eine Waffe in die Hand, anstelle einer anderen.
    .words = zücke, führe
    .usage = zücke WAFFE
command-remove = Zieht etwas aus oder steckt eine Waffe weg. `zieh mantel aus` geht auch.
    .words = entferne
    .usage = entferne DING
command-equipment = Zeigt, was du am Körper und in der Hand trägst.
    .words = ausrüstung
command-use =
    Benutzt etwas: ein Werkzeug, ein Heilmittel, einen Hebel.
    `entzünde fackel` zündet eine Fackel an. `gieße schlauch aus` leert einen Schlauch, und `gieße schlauch in becher` füllt damit einen Becher.
    .words = benutze, verwende, gieße, entzünde
    .usage = benutze DING [auf ZIEL]
command-eat = Isst etwas.
    .words = iss, esse
    .usage = iss SPEISE
command-drink = Trinkt einen Trank, oder aus einem Gefäß oder Brunnen.
    .words = trinke, trink
    .usage = trinke DING
