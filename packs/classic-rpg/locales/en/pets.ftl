command-order =
    Tells a pet what to do: `order dog kill rat`, `order all stay`.
    A pet will follow, stay, kill, assist, rescue, dodge, sit, rest, sleep and stand. It joins your fights by itself, and leaves the game when you do.
    .words = order
    .usage = order PET COMMAND
command-dismiss = Sends a pet away for good, wherever it is.
    .words = dismiss
    .form-1 = dismiss <pet>

action-pet-follow = Call
action-pet-stay = Leave
action-pet-rescue = Be rescued by

# After `order`: all one's pets, what may stand before the command, and the order not to follow.
input-pets = pets, pet, followers
input-order-to = to
input-stay = stay, wait

pet-gained = {the-actor} [are] yours now.
pet-hint = `help order` says what a pet will do.
pet-too-many = You can keep no more than { $most }. `dismiss` lets a pet go.
pet-not-yours = You have no such pet here.
pet-dismissed = {actor} [send] {the-target} away.
order-no-pet = You have no pet here.
order-unknown = That is no order for a pet. `help order` lists them.
order-given = You give {the-target} an order.
order-refused = {the-target} can't do that now.
order-follows = {the-actor} [fall] in behind {the-target}.
order-stays = {the-actor} [settle] down to wait.
