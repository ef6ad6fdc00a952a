command-minds =
    Says which of your words go to a language model.
    Some creatures may answer `ask` through one. Each asks you first whether you agree. `minds forget` erases what they remember of you, and they ask again.
    .words = minds
    .form-1 = minds
    .form-2 = minds forget

idle = No creature in this game talks through a language model.
status = Some creatures answer `ask` through a language model, each only once you have agreed. What you ask them then goes to { $provider }. Questions left today: { $left }. `minds forget` erases what they remember of you.
# It stands for $provider while that setting is empty.
provider = an outside service
forgotten = You are forgotten. Each creature will ask before it sends your words.

consent = If you agree, { $name } will answer through a language model, and your words will leave this server. What you put to { $name } with `ask` or `talk` goes to { $provider }, with your character's name. Nothing else that you type does. `minds forget` takes back your answer.
consent-question = Send your words? ({ $yes }/{ $no }){" "}
consent-skipped = Nothing is sent.

still-waiting = You are still waiting for an answer.
too-long = Say it in { $most } characters or fewer.
nobody-here = There is nobody to answer you now.
unanswered = Your question goes unanswered.
think = {the-actor} [think].
deed-failed = {the-actor} [don't] oblige.
silent = {the-actor} [don't] answer.
# The first part is in color, and `.words` follows it.
say = {the-actor} [say]
    .words = , "{words}"
no-calls-left = (No more of your questions can go to the language model today.)
busy = (The language model is busy.)
