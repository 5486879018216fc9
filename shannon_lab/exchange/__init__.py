"""Import and export, over one schema of columns."""
