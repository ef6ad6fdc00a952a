creature-attack = {the-actor} [attack] {target}!
# For a guard whose data gives no other.
guard-refusal = {the-target} [bar] your way.
# The first part is in color, and `.words` follows it.
dialogue-say = {the-actor} [say]
    .words = , "{words}"
dialogue-unknown-topic = I can't help you there.
dialogue-topics = You could ask about: { $topics }.
