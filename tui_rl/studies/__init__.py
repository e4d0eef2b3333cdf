"""Many runs of each setting, and what they came to."""
