"""Runs over time: seeking, forking, searching, racing and studying them."""
