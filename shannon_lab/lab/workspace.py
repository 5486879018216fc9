"""The workspace is the current folder. This module alone knows where things go in it."""

from pathlib import Path

DEFAULT_DATABASE = Path("sessions/lab.db")
