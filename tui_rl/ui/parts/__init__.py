"""The parts that screens are made of. Each owns its state, keys, hints and actions."""
