### Von einem Sprachmodell übersetzt. Translated by a language model.

start-name = Ein leerer Raum
start-description = Die Wände sind kahl. Alles andere muss erst noch gebaut werden.
