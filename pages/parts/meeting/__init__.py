"""Sections of the Meeting page."""
