from contextlib import contextmanager

import pytest
from matplotlib.figure import Figure

from shannon_lab import LabError, new_study
from shannon_lab.plots import figure_bytes, save_figure
from shannon_lab.whole_files import whole_file, write_whole
from tests.support.posix import posix_only


@contextmanager
def full_disk():
    """Python ignores the signal for a file that grows past the limit, so the write fails."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "write", [lambda path: new_study("online", path), lambda path: save_figure(Figure(), path)]
)
def test_a_full_disk_leaves_no_part_of_a_file(tmp_path, write):
    figure_bytes(Figure(), "svg")  # matplotlib writes its list of fonts at first use.
    with pytest.raises(LabError, match=r"Cannot write .*new\.svg"), full_disk():
        write(tmp_path / "out/new.svg")
    assert list((tmp_path / "out").iterdir()) == []


@posix_only
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_whole(link, "é")
    assert (file.read_text("utf-8"), file.stat().st_mode & 0o777, link.is_symlink()) == ("é", 0o600, True)


def test_of_two_writers_at_once_one_wins_whole_and_the_other_is_told(tmp_path):
    with pytest.raises(LabError, match="Cannot write"), whole_file(tmp_path / "file"):
        write_whole(tmp_path / "file", "second")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["second"]
