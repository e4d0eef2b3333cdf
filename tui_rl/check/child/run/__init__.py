"""Stage 1: load their code with hooks in it, and get it to train."""
