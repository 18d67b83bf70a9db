"""Rating patterns, statistics as functions of their sums, and intervals for any of them."""
