command-list = Shows what is for sale here, or one thing closely.
    .words = list
    .usage = list [THING]
command-buy = Buys something, by its name or its number in the `list`.
    .words = buy
    .form-1 = buy [<count>] <thing>
command-sell =
    Sells something.
    For several things, such as `all`, you are asked first.
    .words = sell
    .form-1 = sell <thing>
command-value = Asks what a shop would pay.
    .words = value
    .form-1 = value <thing>

action-list = Shop with

shop-none = There is no shop here.
shop-busy = This is no time to trade.
shop-not-for-sale = That is not for sale here. `list` shows what is.
shop-only-one = There is only one of those.
shop-only-buys = {the-target} only [buy].
shop-heading = {the-target} [sell]:
shop-line = { $number }. { $name }, { $price }
shop-footer = You have { $coins }. `list THING` shows one closely.
buy = {actor} [buy] {item}.
# The mark `words` is the price.
buy-you = You buy {item} for {words}.
deal-off = The deal is off.

sell-gone = You no longer have {the-target}.
sell-worn = You must `remove` {the-target} first.
sell-not-empty = You must empty {the-target} first.
sell-wrong-kind = This shop does not deal in things like {the-target}.
sell-worthless = This shop would give nothing for {the-target}.
sell-none-wanted = This shop wants none of that.
sell-offer = You would get { $coins } for { $things }.
sell-question = Sell? ({ $yes }/{ $no }){" "}
sell-declined = You keep your things.
sell-offer-fallen = The offer has fallen to { $coins }. Nothing is sold.
# The mark `words` lists the things.
sell = {actor} [sell] {words}.
sell-you = You sell {words} for { $coins }.

receive-item = You receive { $name }.
receive-coins = You receive { $coins }.
pay = You pay { $coins }.
hand-over = You hand over { $things }.

command-craft = Lists what can be made, or makes one from what you carry.
    .words = craft, recipes, make, brew, forge
    .usage = craft [THING]

craft-none = There is nothing to make.
craft-heading = You can `craft`:
recipe = { $makes }, from { $needs }
recipe-at = { $makes }, from { $needs }, at { $bench }
craft-unknown = You don't know how to make that. `craft` lists what you do.
craft-lacking = You still need { $things }.
craft-elsewhere = You need to be at { $bench } for that.
# The mark `words` lists what is used up.
craft = {actor} [make] {item} from {words}.
