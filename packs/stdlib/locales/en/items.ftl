coins = { $count } { $count ->
        [one] coin
       *[other] coins
    }
