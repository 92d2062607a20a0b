"""Where the next effort should go: what it would gain, and how to split it."""
