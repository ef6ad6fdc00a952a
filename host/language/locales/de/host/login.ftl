### Von einem Sprachmodell übersetzt. Translated by a language model.

input-yes = ja, j
input-no = nein, n
