"""What was seen, and the design under which it was collected."""
