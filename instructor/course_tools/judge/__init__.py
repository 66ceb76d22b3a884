"""Start a process for each submission, hold it to its limits, and collect its result."""
