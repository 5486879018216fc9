"""One module a command group. Each defines `app` and defers its heavy imports."""
