### Von einem Sprachmodell übersetzt. Translated by a language model.

apology = Entschuldige, dabei ist etwas schiefgegangen. Die Spielleitung weiß Bescheid.
cannot-save = Das Spiel kann gerade nicht speichern, deshalb ist das nicht geschehen. Versuche es gleich noch einmal.
zone-has-no-more = Davon gibt es vorerst nichts mehr.

announcement-label = [Durchsage]
your-role-changed = { $role ->
    [admin] Du gehörst jetzt zur Spielleitung.
    [builder] Du darfst jetzt an der Welt bauen.
   *[player] Du spielst jetzt ohne besondere Rechte.
}
your-name-changed = Du heißt jetzt { $name }. Melde dich künftig mit diesem Namen an.
you-are-forced = { $name } lässt dich das tun: { $line }
you-are-restored = Die Spielleitung hat einiges von dem wiederhergestellt, was du hattest.

you-are-muted = { $known ->
    [both] Du bist bis { $until } stummgeschaltet: { $reason }
    [until] Du bist bis { $until } stummgeschaltet.
    [reason] Du bist stummgeschaltet: { $reason }
   *[neither] Du bist stummgeschaltet.
}
you-are-unmuted = Du bist nicht mehr stummgeschaltet.
you-are-frozen = { $known ->
    [both] Du bist bis { $until } eingefroren: { $reason }
    [until] Du bist bis { $until } eingefroren.
    [reason] Du bist eingefroren: { $reason }
   *[neither] Du bist eingefroren.
}
frozen-commands = Nur `{ $help }` und `{ $quit }` gehen noch.
you-are-unfrozen = Du bist nicht mehr eingefroren.
