command-diagnose = Shows how hurt somebody is, and what affects them. With no name, it is your foe or you.
    .words = diagnose
    .form-1 = diagnose [<someone>]
command-identify =
    Shows all that can be known of a thing or a creature.
    For a creature, that includes its weaknesses: those that it resists by less than 0%.
    .words = identify
    .form-1 = identify <thing>
command-compare = Says which of two weapons or pieces of armor is better. With one, the other is what you wear.
    .words = compare
    .form-1 = compare <item> with|to <other>
    .form-2 = compare <item>

diagnose = {the-target} [are] at { $percent }% of full health.
diagnose-effects = Effects: { $effects }.
diagnose-nothing = {the-target} can't be hurt.
identify-level = {the-target} [are] level { $level }.
identify-pickable = Its lock can be picked.
identify-heavy-blow = Watch for its heavy blow, and `dodge`.
compare-better = {the-item} [look] better than {the-target}.
compare-worse = {the-item} [look] worse than {the-target}.
compare-same = There is nothing to choose between {the-item} and {the-target}.
compare-unlike = Those are not worn in the same place.
compare-nothing = You wear nothing to compare that with.
