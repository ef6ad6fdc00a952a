command-auction =
    Lists what players have for sale, shows a lot, sells an item or takes it back.
    The highest `bid` wins when the time is up, even if either of you is away.
    .words = auction
    .form-1 = auction [list]
    .form-2 = auction show [lot] <number>
    .form-3 = auction cancel [lot] <number>
    .form-4 = auction sell <item> [for] <price> [coins]
command-bid =
    Bids at the `auction`.
    You pay now, and get the coins back if you are outbid.
    .words = bid
    .form-1 = bid [on] [lot] <number> <amount> [coins]
    .form-2 = bid <amount> [coins] on|for [lot] <number>

# The subject of a letter to a player who is away.
mail-subject = Auction
# Each $lot below is one of these.
lot = Lot { $number }
lot-with-item = Lot { $number } ({ $name })
lot-not-open = Lot { $number } is not open. `auction` lists those that are.
lot-won = { $lot } is yours for { $price }, and in your hands.
lot-sold = { $lot } is sold to { $name } for { $price }.
lot-ended =
    { $why ->
        [unsold] { $lot } did not sell.
        [withdrawn] { $lot } is withdrawn.
        [gone] { $lot } is called off, as it is gone.
        [shut] { $lot } is called off, as the auction has shut.
       *[destroyed] { $lot } is called off.
    }
lot-ended-refund = { lot-ended } You get { $coins } back.
lot-ended-return = { lot-ended } It is back in your hands.
cleared = The auction was cleared, and you get back what you had in it.

sell-in-fight = This is no time to trade.
sell-too-many = You have as many lots open as you may.
sell-full = The auction is full. Try again when a lot has closed.
offered = You offer { $name } as lot { $number }, for { $price } or more.
offer-announced = { $seller } offers { $name }. `bid { $number } { $amount }` bids for it.
cancel-not-yours = That lot is not yours.
cancel-too-late = It has a bid, so it is too late to take it back.

list-empty = Nothing is for sale. `auction sell ITEM for PRICE` offers something.
show-gone = It is gone.
# A line of the list. $state is one of `state-...`, and $left one of `left-...`.
terms = { $lot } from { $seller }: { $state }. { $left } left.
terms-no-seller = { $lot }: { $state }. { $left } left.
state-bid = { $name } bids { $coins }
state-no-bid = bids start at { $coins }
left-seconds = { $count } s
left-minutes = { $count } min
left-hours = { $count } h

bid-own = You can't bid for your own lot.
bid-below-price = Bids start at { $coins }.
bid-too-low = You must bid more than { $coins }.
outbid = { $lot } has a higher bid. You get { $coins } back.
bid-made = { $lot }: you bid { $coins }.
bid-received = { $lot } has a bid of { $coins }.
bid-over = Your bid for lot { $number } is over. You get { $coins } back.
