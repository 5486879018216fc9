"""The study file, its checks, and what follows from it: who plays what, and which pages they read."""
