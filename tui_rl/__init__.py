"""See how temporal-difference learning works."""
