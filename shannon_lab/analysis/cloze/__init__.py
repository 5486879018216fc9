"""Typed words: cleaning them, the norms, and the bounds that they give."""
