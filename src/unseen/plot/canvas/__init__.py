"""What the figures are drawn with: a sheet of panels, their scales, and curves or dots."""
