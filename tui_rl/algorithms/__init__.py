"""One module for each algorithm, to be read beside its box in Sutton & Barto's second edition.

`begin_episode` is what the box does before its loop over steps, and `step` is the body of that
loop. `ALGORITHM` declares the rest. A new module here is an agent on every screen and command.
A module that declares `FAULTY_ALGORITHM` instead has a planted mistake, and is in no list.
"""
