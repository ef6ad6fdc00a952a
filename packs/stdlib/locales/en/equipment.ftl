wear-what = { $verb ->
        [wield] Wield what?
       *[wear] Wear what?
    }
wear-already = You are already using {the-item}.
# Those of the words of `command-wear` that get the next answer.
input-hold = hold
wear-carry = It is enough to carry {the-item}.
wear-cannot = You can't { $verb ->
        [wield] wield
       *[wear] wear
    } {the-item}.
wear-nothing = You have nothing more to { $verb ->
        [wield] wield
       *[wear] wear
    }.
wear = {actor} [put on] {item}.
wield = {actor} [wield] {item}.
remove = {actor} [take off] {item}.
remove-weapon = {actor} [put away] {item}.
remove-not-worn = You aren't wearing or wielding that.
remove-what = Remove what?
equipment-none = You are wearing nothing of note, and your hands are bare.
equipment = You are using:

slot-weapon = weapon
slot-shield = shield
slot-held = other hand
slot-head = head
slot-neck = neck
slot-shoulders = shoulders
slot-body = body
slot-arms = arms
slot-wrist = wrist
slot-hands = hands
slot-finger = finger
slot-waist = waist
slot-legs = legs
slot-feet = feet
