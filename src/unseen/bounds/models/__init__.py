"""A formula under named scenarios: its bounds, its simulation, and the bundled models."""
