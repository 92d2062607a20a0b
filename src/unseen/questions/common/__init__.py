"""What the questions share: checking their arguments, running methods, and building tables."""
