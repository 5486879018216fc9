"""Writing files so that each appears whole or not at all, on a full disk and through a kill."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from shannon_lab.errors import WriteError

_DRAFT_ENDING = f".{'[0-9a-f]' * 8}.partial"


def write_whole(path: Path, content: str | bytes) -> None:
    """Write bytes, or text in UTF-8, making the folder if need be."""
    with whole_file(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` when the block ends without an error."""
    if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout, which must not be replaced.
        yield path
        return
    with whole_files([path]) as drafts:
        yield drafts[path]


@contextmanager
def whole_files(paths: Sequence[Path], *, drop_empty: bool = False) -> Iterator[dict[Path, Path]]:
    """The same for files that must agree: all are replaced, or none.

    With `drop_empty`, a file whose draft stays empty is removed.
    A draft lies beside its file, since one moved out of a temporary folder keeps that folder's strict permissions.
    """
    targets = {path: Path(os.path.realpath(path)) for path in paths}
    drafts = {p: t.with_name(f"{t.name}.{secrets.token_hex(4)}.partial") for p, t in targets.items()}
    at_fault = Path(os.path.commonpath(targets.values())) if len(paths) > 1 else paths[0]
    try:
        for path, target in targets.items():
            with _explained(path):
                target.parent.mkdir(parents=True, exist_ok=True)
                clear_drafts(target.parent, glob.escape(target.name))
                drafts[path].touch()
                if target.is_file():
                    shutil.copymode(target, drafts[path])
        with _explained(at_fault):
            yield drafts
        for path, target in targets.items():
            with _explained(path):
                _prepare(drafts[path], target)
        for path, target in targets.items():
            with _explained(path):
                if drafts[path].stat().st_size or not drop_empty:
                    drafts[path].replace(target)
                else:
                    target.unlink(missing_ok=True)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def clear_drafts(folder: Path, pattern: str) -> None:
    """Delete what killed writes left of the files whose names match a glob pattern."""
    for draft in folder.glob(pattern + _DRAFT_ENDING):
        draft.unlink(missing_ok=True)


def clear_scratch_folders(folder: Path, prefix: str) -> None:
    """Delete the hidden folders that a killed export or backup of an earlier release left."""
    for scratch in folder.glob(prefix + "[a-z0-9_]" * 8):
        shutil.rmtree(scratch, ignore_errors=True)


def _prepare(draft: Path, target: Path) -> None:
    """Meet, before any file is replaced, whatever would stop this one."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    if target.exists():
        target.open("rb+").close()
        # Windows refuses this while another program, such as Excel, has the file open.
        target.replace(target)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = (
            "Close it if another program has it open, or name another place."
            if isinstance(error, PermissionError)
            else "Check the folder and the room on its disk, or name another place."
        )
        raise WriteError(f"Cannot write {path}: {error.strerror}. {remedy}") from None
