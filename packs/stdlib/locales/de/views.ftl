### Von einem Sprachmodell übersetzt. Translated by a language model.

view-vitals = Zustand
view-room = Raum
view-inventory = Inventar
view-effects = Effekte

action-go = Gehen
action-get = Nehmen
action-empty = Alles herausnehmen
action-talk = Ansprechen
action-verb = Tun
action-examine = Untersuchen
action-drop = Wegwerfen
action-wear = Anziehen
action-wield = Zücken
action-remove = Ablegen
action-use = Benutzen
action-open = Öffnen
action-close = Schließen
action-eat = Essen
action-drink = Trinken
action-give = Geben
action-put = Hineinlegen
action-take-out = Herausnehmen
action-look = Umschauen
action-search = Suchen
action-score = Werte

button-open = Öffnen: { $name }
button-take-out = Herausnehmen: { $name }
choice-none = Lieber nicht
choice-editor-finish = Fertig
choice-editor-cancel = Verwerfen
