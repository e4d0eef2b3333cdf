"""Runs over time: seeking, forking, searching and racing them."""
