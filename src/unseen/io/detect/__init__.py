"""Every guess about an input."""
