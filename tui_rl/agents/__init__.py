"""Agents as users name them: an algorithm from the registry, and its settings."""
