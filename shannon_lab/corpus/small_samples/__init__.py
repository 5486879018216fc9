"""Entropy from small samples: the estimators, and how they converge."""
