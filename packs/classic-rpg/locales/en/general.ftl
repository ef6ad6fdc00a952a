# What stands for a thing that has no name.
unnamed = something
not-in-a-fight = Not in the middle of a fight.
not-while-asleep = You are asleep.
