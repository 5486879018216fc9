"""The one way from a user's file to text."""

from pathlib import Path

from shannon_lab.errors import LabError

MEGABYTE = 1_000_000
_LEAST_CONFIDENCE = 0.005


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit_mb * MEGABYTE
            data = b"" if too_large else file.read(limit_mb * MEGABYTE + 1)
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from None
    except ValueError:  # A null character.
        raise LabError(f"{str(path)!r} cannot be the name of a file.") from None
    if too_large or len(data) > limit_mb * MEGABYTE:
        raise LabError(f"{path} is larger than the limit of {limit_mb} MB. Split it, or use a part of it.")
    return data


def read_text(path: Path, language: str = "en", *, limit_mb: int = 200) -> str:
    """A text file in any usual encoding, with `\\n` for its line ends."""
    return decoded(read_bytes(path, limit_mb), path, language)


def decoded(data: bytes, path: Path, language: str) -> str:
    import chardet

    encodings = _encodings(language)
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings, prefer_superset=True)
    # A log of single letters has no spelling to judge by, and is as Excel saves the language.
    encoding = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else encodings[0]
    try:
        return data.decode(encoding or "utf-8").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        raise LabError(f"{path} is not text, or is damaged. Save it as plain text in UTF-8.") from None


def _encodings(language: str) -> list[str]:
    """Unicode, and what chardet knows the language to be saved in, with its Windows code page first."""
    from chardet import EncodingEra
    from chardet.registry import REGISTRY

    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
    own = [name for name, known in REGISTRY.items() if known.era & eras and language in known.languages]
    # English is also what a file is taken for when no language is named.
    is_open = language == "en" or not own
    usual = [
        n for n, e in REGISTRY.items() if e.era & EncodingEra.MODERN_WEB and (is_open or not e.languages)
    ]
    return [*(own or ["cp1252", "mac-roman"]), *usual]
