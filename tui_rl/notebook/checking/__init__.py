"""`%%check`: a cell is checked in a child process, after the earlier statements that it needs."""
