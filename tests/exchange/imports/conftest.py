from pathlib import Path

import pytest

PASSAGES = "passage,text\ncat,The cat sat on the mat.\ndog,A dog dug.\n"


@pytest.fixture
def files(cli):
    """Writes a log and its passages, and gives the command that imports them."""

    def write(log, passages=PASSAGES, encoding="utf-8"):
        Path("log.csv").write_bytes(log.encode(encoding))
        Path("passages.csv").write_bytes(passages.encode(encoding))
        return "import", "log.csv", "--passages", "passages.csv"

    return write
