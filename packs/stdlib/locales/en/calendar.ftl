# Each id ends in a name from the settings. A name that has no message is shown as it is.
weekday-Sunday = Sunday
weekday-Monday = Monday
weekday-Tuesday = Tuesday
weekday-Wednesday = Wednesday
weekday-Thursday = Thursday
weekday-Friday = Friday
weekday-Saturday = Saturday

month-Thaw = Thaw
month-Seedtime = Seedtime
month-Blossom = Blossom
month-Hay = Hay
month-Highsun = Highsun
month-Harvest = Harvest
month-Vintage = Vintage
month-Leaffall = Leaffall
month-Mist = Mist
month-Frost = Frost
month-Longnight = Longnight
month-Sleet = Sleet

season-spring = spring
season-summer = summer
season-autumn = autumn
season-winter = winter
