"""The values that every layer shares: ratings, scales, labels, ids, readings and refusals."""
