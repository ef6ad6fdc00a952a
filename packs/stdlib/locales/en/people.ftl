reconnected = {actor} [have] reconnected.
lost-link = {actor} [have] lost the link.

no-body = You have no body.
score-health = Health: { $gauge }
score-mana = Mana: { $gauge }
score-purse = Purse: { $coins }
score-stats = Strength { $strength }, agility { $agility }, stamina { $stamina }, wits { $wits }.
score-effect = { $name } ({ $seconds } s)
score-effects = You are { $effects }.

who = { $count ->
        [0] Nobody is playing.
        [one] { $count } player:
       *[other] { $count } players:
    }
who-staff = (staff)
who-link-lost = (link lost)
input-he = he, him
input-she = she, her
input-they = they, them
input-it = it
pronouns-which = Choose he, she, they or it.
pronouns-set = The game will speak of you as { $gender ->
        [masculine] he and him
        [feminine] she and her
        [common] they and them
       *[other] it
    }.
describe-how = Describe yourself how?
describe-too-long = A description can be { $most } letters long.
describe-done = That is how others will see you.

character-unknown = There is no character of that name.
character-ambiguous = Several names look like that. Type it with its accents.
player-absent = { $name } is not playing. You can send `mail`.
player-unknown = Nobody of that name is playing.
player-ambiguous = Several names start like that. Type more of it.

ignore-list = You are ignoring { $count ->
        [0] nobody
       *[other] { $names }
    }.
ignore-stop = You will hear { $name } again.
ignore-cannot = You can't ignore yourself, or the staff.
ignore-start = You are ignoring { $name }. Type the same again to stop.
ignores-you = { $name } is ignoring you.
