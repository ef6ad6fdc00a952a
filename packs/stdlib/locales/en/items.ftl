coins = { $count } { $count ->
        [one] coin
       *[other] coins
    }

input-coins = coin, coins, gold, money
# What players may put between the digits of a sum.
input-thousands = ,
pay-nobody = There is nobody to pay any more.
# $count - the number in $coins
pay-cannot-afford = {the-item} can't afford { $coins }.
# $count - the number in $coins
pay-short = You need { $coins }, and have { $held ->
        [0] none
       *[other] only { $held }
    }.
purse-full = No purse holds that much.
coins-none = You have no coins.
coins-whole = Coins come only whole.
# $count - the number in $coins
coins-only = You have only { $coins }.

move-more = And other things besides: { $count } in all.
move-cannot = You can't { $verb ->
        [take] take
        [drop] drop
        [put] put away
        [give] give
       *[part] part with
    } {the-item}.
move-worn = You must `remove` {the-item} first.

put-in-itself = You can't put {the-item} inside itself.
put-in-contents = You can't put {the-item} inside something that is inside it.
container-full = {the-item} [have] no room for more.
hands-full = {item} can't carry any more.
container-deep = Containers go only { $most } deep inside each other.
container-heavy = {the-item} can't take that much weight.
hands-heavy = {item} can't carry that much weight.

empty-first = You must empty {the-item} first.

left-behind = What you left behind comes back to you: { $names }.

hands-empty = Your hands are empty.
not-a-container = {the-item} [aren't] a container.
get-what = Get what?
# Before a container that something is taken from.
input-from = from, out of
get-nothing = There is nothing here to take.
get = {actor} [take] {item}.
is-empty = {the-item} [are] empty.
get-not-inside = There is nothing like that in {the-item}.
get-from = {actor} [take] {item} from {the-target}.
drop-what = Drop what?
drop = {actor} [drop] {item}.
# Before a container that something is put in.
input-into = in, into, inside, on
put-what = Put what in what?
put = {actor} [put] {item} in {the-target}.
give-self = You have it already.
give-refused = {the-item} won't take it.
give = {actor} [give] {item} to {the-target}.
give-emptied = You empty {the-item} first, and keep what was in {item.them}.
give-no-use = {the-target} [have] no use for {the-item} now.
inventory-empty = You are carrying nothing.
inventory = You are carrying:
# $count - the number in $coins
inventory-coins = You have { $coins }.
inventory-load = That is { $count } of { $capacity } things, and { $weight } of { $max_weight } pounds.

use-what = { $verb ->
        [eat] Eat what?
        [drink] Drink what?
       *[use] Use what?
    }
# Before what something is used on.
input-use-on = on, in, into
use-inedible = That is nothing that you can { $verb ->
        [eat] eat
       *[drink] drink
    }.
use-cannot = You can't think how to use {the-item}.
use-on-what = On what?
never-mind = Never mind.
used-up = It is used up.
