"""The screen on which the four games are played."""
