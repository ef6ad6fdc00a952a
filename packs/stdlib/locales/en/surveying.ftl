command-scan = Shows who is in the rooms around you, as far as you can see.
    .words = scan
    .usage = scan [DIRECTION]
command-where =
    Shows where the players in this area are, or the nearest creature of a name.
    It finds nobody in the dark, behind a closed door, or past a way that you have not found.
    .words = where
    .usage = where [NAME]
command-areas = Lists the areas of the game, or those with a word in their names.
    .words = areas, zones
    .usage = areas [WORD]

scan-line = { $way }, { $distance ->
        [1] close by
       *[other] { $distance } rooms away
    }: { $seen }.
scan-names = { $more ->
        [0] { $names }
       *[other] { $names }, with { $more } more
    }
scan-dark = darkness
scan-nobody = You see nobody.
where-zone = In { $zone }:
where-line = { $name }: { $place }
where-nobody = You know of nobody like that around here.
areas = Areas:
areas-here = (you are here)
areas-none = There is no such area.
survey-more = And { $count } more.
