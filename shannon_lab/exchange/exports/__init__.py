"""The log as tidy CSV files in the Psych-DS layout."""
