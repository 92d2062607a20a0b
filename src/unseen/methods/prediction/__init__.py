"""The classical predictors of what more sampling will find."""
