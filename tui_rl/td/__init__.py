"""Temporal-difference learning. Start at loop.py, then rules.py and policy.py."""
