"""What all the algorithms share: acting, reading values, updating them, and the loop round that.

The algorithms themselves are in `tui_rl.algorithms`. They are plain Python, and so is everything
that they call here. compiled.py hands the same functions to numba, and both give the same bits.
"""
