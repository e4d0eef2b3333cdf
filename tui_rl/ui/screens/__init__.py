"""The screens: each holds its state, lays out panes and takes keys."""
