"""Passages that each coder marked: how they are read, measured, compared and cut into units."""
