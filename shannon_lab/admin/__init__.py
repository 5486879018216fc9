"""The experimenter's tasks: the monitor, pay, exclusions, withdrawal, backup and merge."""
