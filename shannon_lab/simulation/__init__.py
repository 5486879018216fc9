"""Simulated subjects, the planning of a study's size, and proofs on sources of known entropy."""
