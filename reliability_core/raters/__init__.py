"""Rater studies: occasions, measurement error, screening, and a scorecard for each coder."""
