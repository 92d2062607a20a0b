"""The public verbs: pick a method, run it over a survey, build the table."""
