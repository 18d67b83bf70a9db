"""A study with its choices and decisions: what is saved, and the analysis of it."""
