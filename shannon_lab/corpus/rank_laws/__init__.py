"""Laws of frequency by rank, and their fits."""
