"""Tests that need forks, signals, permissions or limits, which Windows lacks."""

import os

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX system")
