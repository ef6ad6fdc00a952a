### Von einem Sprachmodell übersetzt. Translated by a language model.

number-too-large = Diese Zahl ist zu groß.

list-comma = ,{" "}
list-and = { $most } und { $last }
