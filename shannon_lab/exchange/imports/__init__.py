"""From a log in a table to stored sessions."""
