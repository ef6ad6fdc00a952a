# A door that a script has made, and one that it has named.
door = the door
door-named = the { $noun }
