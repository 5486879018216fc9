"""The experimenter's live dashboard."""
