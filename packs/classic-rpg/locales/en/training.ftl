command-practice =
    Lists what you can practice, or spends a practice with a trainer.
    Each level gives you more. A rank makes a spell or a skill stronger, cheaper and ready sooner, and makes the likes of `hide` work more often.
    .words = practice, practise
    .usage = practice [SKILL]
command-train = Spends practices with a trainer, for a point of strength, agility, stamina or wits.
    .words = train
    .form-1 = train [<stat>]
    .choice-strength = strength
    .choice-agility = agility
    .choice-stamina = stamina
    .choice-wits = wits

action-practice = Practice with

practice-count =
    { $count ->
        [one] 1 practice
       *[other] { $count } practices
    }
practices-left = You have { practice-count } to spend with a trainer:
practices-earned = You have { practice-count } to spend with a trainer. `practice` lists what on.
practices-too-few = That takes { $cost }, and you have { practice-count }. Each level gives more.
practice-ability = `practice { $lesson }`: rank { $rank } of { $most }
practice-knack = `practice { $lesson }`: rank { $rank } of { $most }, works { $percent }% of the time
practice-stats = For { $cost } practices: `train strength`, `train agility`, `train stamina` or `train wits`.
practice-unknown = You know no such thing. `practice` lists what you do.
practice-mastered = No trainer can take you further in that.
# The mark `words` is what is practiced.
practice = {actor} [practice] {words} with {the-target}.
practice-done = That is rank { $rank } of { $most }. You have { practice-count } left.
train = {actor} [train] with {the-target}.
train-done =
    { $stat ->
        [strength] Your strength rises.
        [agility] Your agility rises.
        [stamina] Your stamina rises.
       *[wits] Your wits sharpen.
    } You have { practice-count } left.
trainer-none = There is no trainer here.
trainer-cannot = {the-target} can't teach you that.
trainer-busy = This is no time for a lesson.
