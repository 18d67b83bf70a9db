"""What a figure shows, and the two ways to draw it."""
