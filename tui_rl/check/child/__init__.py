"""What runs in the child process, beside the code being checked."""
