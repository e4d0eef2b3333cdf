"""One way to draw each kind of world. They all draw the same Scene."""
