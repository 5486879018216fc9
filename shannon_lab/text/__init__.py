"""Alphabets, folding, passages and the reading of users' files."""
