### Von einem Sprachmodell übersetzt. Translated by a language model.
