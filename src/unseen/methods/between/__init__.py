"""What two samples have in common."""
