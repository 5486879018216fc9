"""Mathematics on arrays: bounds, capital, committees and intervals."""
