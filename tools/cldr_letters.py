"""Write `shannon_lab/text/letters.tsv` from the exemplar characters of Unicode's CLDR.

    npm pack cldr-misc-full@48.2.0 && tar xzf cldr-misc-full-48.2.0.tgz
    python tools/cldr_letters.py package

The table is kept, and not read from a library, so that no upgrade changes a language's alphabet unasked.
"""

import json
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import regex

from shannon_lab.text.scripts import script_of

TABLE = Path(__file__).parents[1] / "shannon_lab" / "text" / "letters.tsv"
WHOLE_SCRIPTS = ("CJK", "HANGUL")  # These are offered whole.


def letters(exemplars: str) -> list[str]:
    """Lower-case letters with their accents, and vowel signs alone. A digraph gives its parts."""
    written = re.sub(r"\\u(\w{4})", lambda found: chr(int(found[1], 16)), exemplars)
    written = re.sub(r"(?<=[^\\ ])-(\w)", lambda m: _range(m.string[m.start() - 1], m[1]), written)
    written = re.sub(r"(?<=\w)[’']", "ʼ", unicodedata.normalize("NFC", written.replace("İ", "")).lower())
    return sorted(
        set(regex.findall(r"\p{L}[\p{M}&&\u0300-\u05ff]*|[\p{M}&&[^\0-\u08ff]]", written, regex.V1))
    )


def _range(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first) + 1, ord(last) + 1)))


def main(package: Path) -> None:
    version = json.loads((package / "package.json").read_text("utf-8"))["version"]
    lines = [
        f"# From Unicode CLDR {version}, by tools/cldr_letters.py; see NOTICE.md. A language's usual script is first.",
        "# Language, script, its letters, and further letters that its texts may hold. Latin's a to z are left out.",
    ]
    written = set()
    for folder in sorted((package / "main").iterdir()):
        if not re.fullmatch(r"(?!und)[a-z]+(-[A-Z][a-z]{3})?", folder.name):
            continue
        data = json.loads((folder / "characters.json").read_text("utf-8"))["main"][folder.name]["characters"]
        if not (own := letters(data["exemplarCharacters"])):
            continue
        [(script, _)] = Counter(script_of(letter[0]) for letter in own).most_common(1)
        key = (folder.name.split("-")[0], script)
        if script in WHOLE_SCRIPTS or key in written:
            continue
        written.add(key)
        further = [
            x for x in letters(data.get("auxiliary", "")) if x not in own and script_of(x[0]) == script
        ]
        lines.append(
            "\t".join([*key, *(" ".join(x for x in xs if not x.isascii()) for xs in (own, further))])
        )
    TABLE.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
