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
