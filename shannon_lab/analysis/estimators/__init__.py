"""One module for each kind of `Bets`, found through `table.estimators_for`."""
