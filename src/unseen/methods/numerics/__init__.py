"""Roots, sums, intervals and resampling that several methods share."""
