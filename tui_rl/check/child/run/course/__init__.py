"""Stand-ins for the course's files."""
