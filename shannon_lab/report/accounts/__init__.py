"""What is said of each kind of `Bets`: one module for each, found through `registry.account_of`."""
