"""What the monitor shows, kept up to date without holding up a subject."""
