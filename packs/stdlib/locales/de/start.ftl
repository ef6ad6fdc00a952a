### Von einem Sprachmodell übersetzt. Translated by a language model.

start-no-room = Du bist nirgends, denn dieses Spiel hat keinen offenen Raum. Melde dich wieder an, sobald die Spielleitung einen gebaut oder geöffnet hat.
