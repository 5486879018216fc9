"""Checks of a study against its passages and item sheets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.studies.definition import Study
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.parser import Problem, key_at
from shannon_lab.studies.places import block_spans, first_span
from shannon_lab.text.repeats import Seen, SharedText


def material_problems(study: Study, all_materials: Sequence[Materials | None]) -> Iterator[Problem]:
    """The problems with the passages. A block whose passages could not be found is `None`."""
    found = {number: each for number, each in enumerate(all_materials) if each}
    played = {passage.hash for each in found.values() for passage in each.passages}
    books = {book.hash for each in found.values() for book in each.books}
    dealt: Counter[frozenset[str]] = Counter()
    overlaps = _overlaps(found)
    for number, materials in found.items():
        dealt[materials.pool] += materials.per_subject
        problems = list(_place_problems(study, materials))
        if materials.block.items:
            problems += sheet_problems(materials)
        elif len(materials.pool) < len(materials.items):
            problems.append(("passages", "It holds the same text twice, and nobody may see a passage twice."))
        elif materials.pool & books and not materials.books:
            problems.append(
                ("excerpts", "Another block plays excerpts of this text. Ask for the same ones here.")
            )
        elif any(pool != materials.pool and pool & materials.pool for pool in dealt):
            same = "the same passages and `excerpts`" if materials.books else "the same passages"
            problems.append(("passages", f"Two blocks must list {same}, or have none in common."))
        elif dealt[materials.pool] > len(materials.pool):
            need = f"A subject would need {dealt[materials.pool]} of these {len(materials.pool)} passages"
            remedy = "Lower it, add passages, or cut a long text into several with `excerpts`."
            problems.append(("per_subject", f"{need}, and may see none twice. {remedy}"))
        for passage in materials.practice:
            if passage.hash in played or passage.hash in books:
                problems.append(
                    ("practice", f"{passage.name} is played elsewhere in the study. Choose another.")
                )
            played.add(passage.hash)
        if not problems:
            problems += overlaps[number][:1]
        yield from (Problem(key_at("blocks", number, key), message) for key, message in problems)


def _overlaps(found: dict[int, Materials]) -> defaultdict[int, list[tuple[str, str]]]:
    """By block, the passages and items that a subject could have met already, in part or in another file."""
    texts = {n: (*each.practice, *(() if each.block.items else each.passages)) for n, each in found.items()}
    names = {passage.text: passage.name for passages in texts.values() for passage in passages}
    sheets = {n: each.passages for n, each in found.items() if each.block.items and names}
    shared = SharedText([*names, *(item.text for items in sheets.values() for item in items)])
    seen, problems = Seen(shared), defaultdict(list)
    for number, materials in found.items():
        # Where a subject plays one passage of a pool, the others may be versions of it.
        plays_one = sum(each.per_subject for each in found.values() if each.pool == materials.pool) == 1
        for passage in texts[number]:
            key = "practice" if passage in materials.practice else "passages"
            if (twin := seen.twin_of(passage.text)) not in (None, passage.text):
                both = f"{passage.name} and {names[twin or '']} have much of their text in common"
                problems[number].append((key, f"{both}, and nobody may see a text twice. Choose another."))
            if key == "practice" or not plays_one:
                seen.add_text(passage.text)
        for passage in texts[number] if plays_one else ():
            seen.add_text(passage.text)
    for number, items in sheets.items():
        for item in items:
            if twin := seen.twin_of(item.text):
                both = f"Item {item.name} is part of {names[twin]}"
                problems[number].append(("items", f"{both}, and nobody may see a text twice. Replace one."))
    return problems


def sheet_problems(materials: Materials) -> Iterator[tuple[str, str]]:
    if any(rules.stride > 1 for rules in materials.conditions) and any(v.target for v in materials.variants):
        yield "phrase", "A target is asked whole, so `phrase` is only for sentences without one."
    for item in materials.items:
        lists = Counter(name for variant in item.variants for name in set(variant.lists))
        for name in (name for name, count in lists.items() if count > 1):
            yield "items", f"Item {item.id} stands twice in list {name}, but nobody may meet an item twice."


def _place_problems(study: Study, materials: Materials) -> Iterator[tuple[str, str]]:
    block, names = materials.block, [passage.name for passage in materials.passages]
    for name in block.spans:
        if name not in names:
            yield f"spans.{name}", f"The block has no passage of this name.{did_you_mean(name, names)}"
    for variant in materials.variants:
        passage = variant.passage
        key = next(
            (k for k in ("items", "snippets", "start", "words") if vars(block)[k] is not None), "symbols"
        )
        try:
            block_spans(block, materials.conditions, variant, str(study.seed))
        except LabError as error:
            yield f"spans.{passage.name}" if passage.name in block.spans else key, str(error)
    for passage in materials.practice:
        try:
            for rules in materials.conditions:
                first_span(passage, [rules], block.practice_symbols)
        except LabError as error:
            yield "practice_symbols", str(error)
