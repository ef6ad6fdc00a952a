examine-self = You look much as you remember.
examine-plain = You see nothing special about {the-item}.
examine-health = {item.they} [are] { $condition ->
        [unhurt] unhurt
        [scratched] a little hurt
        [wounded] wounded
        [badly-wounded] badly wounded
       *[dying] close to death
    }.
examine-worn = {item.they} [are] using:
examine-open = {item.they} [are] open.
examine-locked = {item.they} [are] locked.
examine-closed = {item.they} [are] closed.
examine-empty = {item.they} [are] empty.
examine-holds = {item.they} [hold]:
container-holds = {the-item} [hold]:
examine-weight = Weight: { $pounds } lb.
examine-worth = Weight: { $pounds } lb. Worth: { $coins }.
examine-damage = Damage: { $min } to { $max }, { $kind }.
examine-slot = Worn on: { $slot }.
examine-gives = Gives: { $bonuses }.
# $by has its sign: `+2`.
examine-bonus = { $by } { $what ->
        [armor] armor
        [damage] damage
        [accuracy] accuracy
        [strength] strength
        [agility] agility
        [stamina] stamina
       *[wits] wits
    }
examine-resists = { $by }% against { $kind }
examine-charges = { $count } { $count ->
        [one] use
       *[other] uses
    } left.
examine-verbs = You could try: { $verbs }.

# Each id ends in a kind of damage. A kind that has no message is shown as data spells it.
damage-physical = physical
damage-fire = fire
damage-frost = frost
damage-lightning = lightning
damage-poison = poison
damage-holy = holy
