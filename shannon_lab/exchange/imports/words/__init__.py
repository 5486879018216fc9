"""Importing a log against an item sheet: cloze answers, their counts, a Qualtrics export, or two-way bets."""
