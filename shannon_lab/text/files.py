"""The one way from a user's file to text."""

import math
from pathlib import Path

from shannon_lab.errors import LabError

MEGABYTE = 1_000_000
_MOST_CHAOS = 0.2
_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
}


def read_text(path: Path, language: str = "en", *, limit_mb: int = 200) -> str:
    """A file in UTF-8, UTF-16 or the language's Windows code page, with `\\n` for its line ends."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit_mb * MEGABYTE
            data = b"" if too_large else file.read(limit_mb * MEGABYTE + 1)
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from None
    if too_large or len(data) > limit_mb * MEGABYTE:
        raise LabError(f"{path} is larger than the limit of {limit_mb} MB. Split it, or use a part of it.")
    code_page = next((page for page, codes in _CODE_PAGES.items() if language in codes.split()), "cp1252")
    encodings = ["utf_8", "utf_16", code_page]
    # Valid Unicode is believed however odd it looks. Any bytes fit a code page, so there it must look like text.
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or (match.encoding == code_page and match.chaos > _MOST_CHAOS) or "\0" in str(match)[:2]:
        raise LabError(
            f"{path} is not text in UTF-8, UTF-16 or {code_page}. "
            "Save it as plain text in UTF-8, or name its language with --language."
        )
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
