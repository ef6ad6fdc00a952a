view-vitals = Vitals
view-room = Room
view-inventory = Inventory
view-effects = Effects

action-go = Go
action-get = Take
action-empty = Take all from
action-talk = Talk to
action-verb = Verb
action-examine = Examine
action-drop = Drop
action-wear = Wear
action-wield = Wield
action-remove = Remove
action-use = Use
action-open = Open
action-close = Close
