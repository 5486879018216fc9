"""Guesses read as bets: what was known before each, and the regression that gives it a chance of being right."""
