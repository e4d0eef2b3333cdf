"""Things that an algorithm can remember besides Q. The app knows how to draw each of them."""
