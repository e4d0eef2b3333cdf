"""Grid worlds: their maps, their transition tables and their exact values."""
