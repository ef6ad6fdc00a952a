command-remake = Asks again who you are. It works until you reach level 2.
    .words = remake

remake-too-late = You have come too far to be anybody else.
# $usual is what an empty line chooses.
creation-prompt = Choose [{ $usual }]:{" "}
creation-no-such-choice = First type one of these, or its number: { $names }.
creation-done = You are { $title }.
creation-skipped = You are { $title }. Until level 2, `remake` lets you choose.
# $choices is such as `dwarf cleric`.
character-title = a level { $level } { $choices }

step-race =
    .question = What are your people?
step-calling =
    .question = What is your calling?
step-pronouns =
    .question = How should the game speak of you?
race-human =
    .name = human
    .about = a little better than ordinary at everything
race-dwarf =
    .name = dwarf
    .about = tough, hard to poison, and at home in the dark
race-elf =
    .name = elf
    .about = quick and clever, but easily broken
race-halfling =
    .name = halfling
    .about = small, and very hard to hit
class-warrior =
    .name = warrior
    .about = hits hard and lasts long; the simplest to play
class-mage =
    .name = mage
    .about = frail, but ends fights quickly with fire and frost
class-cleric =
    .name = cleric
    .about = heals, blesses, and is the terror of the restless dead
class-rogue =
    .name = rogue
    .about = strikes first, and fights dirty
pronouns-they =
    .name = they
pronouns-she =
    .name = she
pronouns-he =
    .name = he
