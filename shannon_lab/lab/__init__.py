"""Running an experiment: join, respond, simulate, import."""
