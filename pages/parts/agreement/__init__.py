"""Sections of the Agreement page."""
