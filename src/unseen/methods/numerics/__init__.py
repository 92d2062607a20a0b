"""Roots, sums, margins, resampling and censored tails, which several methods share."""
