"""From logs to estimates."""
