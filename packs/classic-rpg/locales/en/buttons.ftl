view-moves = Moves
view-abilities = Spells and skills
view-shop = Shop

action-flee = Flee
action-loot = Loot
action-quests = Quests
action-craft = Make
action-cast = Use
action-cast-on = Use on
action-ask = Ask
action-buy = Buy
action-sell = Sell
action-inspect = Examine

button-craft = Make { $name }
button-ask = Ask about { $topic }
# The answer that leaves a question unanswered.
choice-none = Never mind
