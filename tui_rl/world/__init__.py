"""Worlds: their transition tables, their files and their exact values. Start at model.py."""
