"""Records to a survey."""
