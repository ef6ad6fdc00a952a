command-balance = Shows what the bank holds for you.
    .words = balance, bank
command-deposit = Puts coins or things in the bank.
    .words = deposit
    .form-1 = deposit <amount> [coins|coin|gold] [in bank]
    .form-2 = deposit all coins|coin|gold
    .form-3 = deposit <things> [in bank]
command-withdraw = Takes coins or things out of the bank.
    .words = withdraw
    .form-1 = withdraw <amount> [coins|coin|gold] [from bank]
    .form-2 = withdraw all coins|coin|gold
    .form-3 = withdraw <things> [from bank]

balance = You have { $coins } in the bank.
balance-vault = Your vault holds { $things }. That is { $count } of { $capacity } things.
# It stands for a $coins of 0.
no-coins = no coins
closed-to-creatures = The bank serves only players.
closed-in-fight = You can't use the bank in a fight.
closed-in-copy = You can't reach the bank from here.
closed-outside = You must be in a bank to do that.

coins-too-many = The bank can't hold so much.
coins-too-few = That is too much. You have { $coins } in the bank.
coins-none-saved = You have no coins in the bank.
coins-none-carried = You have no coins.
coins-moved =
    { $way ->
        [deposit] You deposit { $moved }, and have { $total } in the bank.
       *[withdraw] You withdraw { $moved }, and have { $total } in the bank.
    }

things-not-carried = You aren't carrying that. For coins, type `deposit 50` or `deposit all coins`.
things-not-stored = You have nothing like that in the bank. For coins, type `withdraw all coins`.
things-unfit = The bank won't take {the-item}.
things-worn = You must `remove` {the-item} first.
things-no-room = Your vault has room for only { $capacity } things.
heap-moved =
    { $way ->
        [deposit] You deposit some loose coins.
       *[withdraw] You withdraw some loose coins.
    }
things-moved =
    { $way ->
        [deposit] You deposit { $things }.
       *[withdraw] You withdraw { $things }.
    }
vault-name = a vault

help-bank =
    .names = bank, banking, vault
    .text =
        The bank keeps your coins and things safe, and only you see what you bank.
          balance                      shows what it holds for you
          deposit 50, withdraw 50      moves coins, as does `deposit all coins`
          deposit sword, withdraw all  moves things, with whatever is inside them
        It won't take a thing that is one of a kind, or serve you in a fight.
