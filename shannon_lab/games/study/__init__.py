"""The study definition, and the rules that follow from it: who plays what, and which pages they read."""
