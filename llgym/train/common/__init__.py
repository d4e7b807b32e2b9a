"""What the algorithms and their runs share."""
