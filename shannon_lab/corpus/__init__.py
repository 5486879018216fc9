"""Letter, word and vocabulary statistics of a text."""
