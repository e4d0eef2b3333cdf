"""Lessons: pages of text beside live panes, with figures and answers that come from the run."""
