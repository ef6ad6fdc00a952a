### Von einem Sprachmodell übersetzt. Translated by a language model.

weekday-Sunday = Sonntag
weekday-Monday = Montag
weekday-Tuesday = Dienstag
weekday-Wednesday = Mittwoch
weekday-Thursday = Donnerstag
weekday-Friday = Freitag
weekday-Saturday = Samstag

month-Thaw = Taumond
month-Seedtime = Saatmond
month-Blossom = Blütenmond
month-Hay = Heumond
month-Highsun = Sonnenmond
month-Harvest = Erntemond
month-Vintage = Weinmond
month-Leaffall = Laubmond
month-Mist = Nebelmond
month-Frost = Frostmond
month-Longnight = Nachtmond
month-Sleet = Graupelmond

season-spring = Frühling
season-summer = Sommer
season-autumn = Herbst
season-winter = Winter
