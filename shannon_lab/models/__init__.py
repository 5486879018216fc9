"""Predictors of the next symbol, behind one protocol."""
