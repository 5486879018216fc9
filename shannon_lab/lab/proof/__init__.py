"""Simulated studies on sources of known entropy, to hold the estimates against."""
