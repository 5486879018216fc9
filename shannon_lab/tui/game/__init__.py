"""The screen on which every game is played."""
