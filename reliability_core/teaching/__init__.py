"""Lessons on agreement, worked by the same engine as the analyses."""
