"""Hill numbers, rarefaction and coverage."""
