"""The workspace is the current folder. This module alone knows where things go in it."""

import re
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.whole_files import write_whole

PASSAGES = Path("passages")
STUDIES = Path("sessions")
DEFAULT_DATABASE = STUDIES / "lab.db"
TEMPLATES = {
    "shannon-1951": "guessing: running text, and the snippets of Shannon's Table I",
    "cover-king-1978": "gambling: everyone bets on the same 75 symbols",
    "cloze": "cloze norms for a sheet of sentences, with a sample sheet",
    "classroom": "ten minutes of guessing, on phones",
    "online": "a paid study with two conditions, on Prolific or SONA",
}
_FILES = {
    Path("README.md"): """# A shannon-lab workspace

Run the commands from this folder.

- `passages/`: your texts, as plain .txt files. A study takes them with `passages = ["passages/*.txt"]`.
- `sessions/`: study files. `shannon-lab study new` writes one.
- `sessions/lab.db`: every response, once someone has played. Copy it with `shannon-lab backup FILE`.
""",
    STUDIES / ".gitignore": "# The database holds names and recruiters' ids.\n*.db\n*.db-journal\n",
}


def init_workspace(folder: Path | str = ".") -> list[Path]:
    """Lay out a workspace, and return the folders and files that were made. What is there is left alone.

    Returns
    -------
    list[Path]
        Empty if the workspace was whole already.

    Examples
    --------
    >>> lab.init_workspace("my-lab")[0].name
    'passages'
    """
    made = [path for name in (PASSAGES, STUDIES) if not (path := Path(folder) / name).is_dir()]
    for path in made:
        path.mkdir(parents=True)
    return made + [path for name, text in _FILES.items() if _create(path := Path(folder) / name, text)]


def new_study(template: str, path: Path | str | None = None) -> Path:
    """Write a commented study file, named after `path`. The start of a template's name is enough.

    Its item sheet, if it has one, is written beside it.

    Returns
    -------
    Path
        The file, in `sessions/` unless `path` says otherwise. Nothing is overwritten.

    Examples
    --------
    >>> lab.new_study("cover-king").name
    'cover-king-1978.toml'
    """
    names = [name for name in TEMPLATES if template and name.startswith(template.lower())]
    if len(names) != 1:
        raise LabError(
            f"There is no template {template!r}.{did_you_mean(template, TEMPLATES)} Choose {', '.join(TEMPLATES)}."
        )
    [chosen] = names
    path = Path(path or STUDIES / f"{chosen}.toml")
    package = Path(__file__).parents[1]
    shipped = package / "study_templates"
    templates = shipped if shipped.is_dir() else package.parent / STUDIES
    text = (templates / f"{chosen}.toml").read_text("utf-8")
    name = re.sub(r"[^\w.-]+", "-", path.stem).lstrip("_.-")[:60] or chosen
    line = f'name = "{name}"'.ljust(30)
    text = re.sub(r'(?m)^name = ".*?" +', f"{line} ", text, count=1)
    if not _create(path, text):
        raise LabError(f"{path} is there already, and was left alone. Name another file with -o FILE.")
    for sheet in re.findall(r'(?m)^items = "(.+)"', text):
        _create(path.parent / sheet, (templates / sheet).read_text("utf-8"))
    return path


def _create(path: Path, text: str) -> bool:
    if path.exists():
        return False
    write_whole(path, text)
    return True
