start-name = An empty room
start-description = The walls are bare. Everything else is still to be built.
