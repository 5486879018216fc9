"""One module for each kind of `Bets`, found through `registry.estimators_for`."""
