"""How many subjects and symbols a study needs."""
