"""Mathematics on arrays: bounds, committees, intervals and regressions."""
