"""The classical estimators of how many species there are."""
