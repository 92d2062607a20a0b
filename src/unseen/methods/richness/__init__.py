"""The classical estimators of how many species there are, in one community or shared by two."""
