command-time = Tells the time of day and the date.
    .words = time
command-weather = Looks at the sky.
    .words = weather

time = It is { $hour }:{ $minute } on { $weekday }, day { $day } of { $month }, in the { $season } of year { $year }.
weather-indoors = You cannot see the sky from here.
weather-unknown = The sky tells you nothing.
# These two are for a climate whose data gives no other.
dawn = Dawn breaks in the east.
dusk = The light fades, and night falls.

help-climate =
    .names = climate, seasons
    .text = `time` gives the hour and the date, which go by faster than real ones. Outdoors, `weather` looks at the sky. Each part of the world has weather of its own, and the seasons change it.
