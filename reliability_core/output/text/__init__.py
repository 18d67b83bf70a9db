"""The text for a paper: methods, citations and the way to reproduce the figures."""
