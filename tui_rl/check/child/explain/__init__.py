"""Stage 4: say what differs, and give each learner its verdict."""
