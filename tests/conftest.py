import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from shannon_lab.store.database import Database
from tests.support.commands import ENVIRONMENT, Commands

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["SHANNON_LAB_CACHE"] = ENVIRONMENT["SHANNON_LAB_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def data():
    """The folder of outside texts and logs."""
    folder = os.environ.get("SHANNON_LAB_DATA")
    if not folder:
        pytest.skip("SHANNON_LAB_DATA does not name the folder of outside data")
    return Path(folder).resolve()


@pytest.fixture
def db(tmp_path):
    with Database(tmp_path / "lab.db") as database:
        yield database


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs commands in an empty workspace."""
    monkeypatch.chdir(tmp_path)
    return Commands(monkeypatch, capsys)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SHANNON_LAB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed here: {report.longrepr}"
    return report
