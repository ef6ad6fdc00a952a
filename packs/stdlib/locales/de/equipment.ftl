### Von einem Sprachmodell übersetzt. Translated by a language model.

wear-what = Was willst du { $verb ->
        [wield] zücken
       *[wear] anlegen
    }?
wear-already = Du trägst {the-item.acc} schon.
input-hold = halte
wear-carry = Es reicht, {the-item.acc} bei dir zu haben.
wear-cannot = Du kannst {the-item.acc} nicht { $verb ->
        [wield] zücken
       *[wear] anlegen
    }.
wear-nothing = Du hast nichts mehr, was du { $verb ->
        [wield] zücken
       *[wear] anlegen
    } könntest.
wear = {actor} [legst|legt|legen] {item.acc} an.
wield = {actor} [zückst|zückt|zücken] {item.acc}.
remove = {actor} [trägst|trägt|tragen] {the-item.acc} nicht mehr.
remove-weapon = {actor} [steckst|steckt|stecken] {item.acc} weg.
remove-not-worn = Das trägst du nicht.
remove-what = Was willst du nicht mehr tragen?
equipment-none = Du trägst nichts Besonderes, und deine Hände sind leer.
equipment = Deine Ausrüstung:

slot-weapon = Waffe
slot-shield = Schild
slot-held = andere Hand
slot-head = Kopf
slot-neck = Hals
slot-shoulders = Schultern
slot-body = Körper
slot-arms = Arme
slot-wrist = Handgelenk
slot-hands = Hände
slot-finger = Finger
slot-waist = Hüfte
slot-legs = Beine
slot-feet = Füße
