"""The larger sections of single pages."""
