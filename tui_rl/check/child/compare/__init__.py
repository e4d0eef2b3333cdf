"""Stage 3: hold what was recorded against the textbook."""
