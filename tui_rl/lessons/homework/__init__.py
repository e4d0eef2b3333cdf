"""Any lesson as homework: each student gets a seed, and hands in a file that can be marked."""
