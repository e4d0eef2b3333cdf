"""Finds the submissions in what the user named, and copies their files. It runs no code."""
