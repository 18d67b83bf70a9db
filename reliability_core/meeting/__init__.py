"""A calibration meeting: what to discuss, how each coder differs, and what the team decided."""
