"""The characters in which maps are written."""

from tui_rl.world.grid import FLOOR, HOLE, KINDS

# FrozenLake writes F for floor, the ShortCut course X, and MushroomRL * for a hole.
LETTERS = {letter: letter for letter in KINDS} | {"F": FLOOR, "X": FLOOR, "*": HOLE}
SEPARATORS = ",;|\"'[]"
