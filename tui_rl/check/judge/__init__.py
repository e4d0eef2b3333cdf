"""Compares a recorded run with the textbook, and names what departs from it."""
