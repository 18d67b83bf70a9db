"""Collapsing several coders into one reference."""
