"""Bets against a house: the arrays, the committee, and what a result says of them."""
