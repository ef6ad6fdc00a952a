### Von einem Sprachmodell übersetzt. Translated by a language model.

number-too-large = Diese Zahl ist zu groß.
