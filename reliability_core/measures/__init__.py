"""Agreement coefficients, their weights, intervals and interpretation."""
