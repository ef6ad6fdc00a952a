creature-attack = {the-actor} [attack] {target}!
# For a guard whose data gives no other.
# It also follows a guard's own words, as Mudlet's mapper knows a failed move by it.
guard-refusal = {the-target} will not let you pass.
# The first part is in color, and `.words` follows it.
dialogue-say = {the-actor} [say]
    .words = , "{words}"
dialogue-unknown-topic = I can't help you there.
dialogue-topics = You could ask about: { $topics }.
