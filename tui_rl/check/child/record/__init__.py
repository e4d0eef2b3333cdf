"""Stage 2: follow the numbers through their code, and write down its steps and updates."""
