"""Checks someone's own agent: runs it in a child process, and holds each update to the textbook."""
