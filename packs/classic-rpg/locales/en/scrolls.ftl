command-recite = Reads a scroll aloud. In a fight, you need not name your opponent.
    .words = recite
    .form-1 = recite <scroll> at|on <target>
    .form-2 = recite <words:SCROLL>

action-recite = Recite

recite-no-scroll = There is nothing to recite on {the-target}.
