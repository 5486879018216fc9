"""Model files: a zip of plain numpy arrays under a JSON header. Nothing in one is ever run."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.models.contexts import LONGEST_CONTEXT, Reach, symbol_mask
from shannon_lab.models.dmc import STATE, Machine
from shannon_lab.models.tally import Tally
from shannon_lab.models.trained import ORDERS, Origin, TrainedModel, ngram_chain
from shannon_lab.text.alphabet import DERIVED, Alphabet
from shannon_lab.whole_files import whole_file

FORMAT = 1
"""Raise it when the arrays, the hash in contexts.py or the contexts of a recipe change."""
_HEADER = "shannon-lab-model"
_Arrays = Mapping[str, NDArray[Any]]


def check_destination(path: Path) -> None:
    """Refuse a place where a model cannot be saved, or where it would replace anything but another model."""
    if not path.parent.is_dir():
        raise LabError(f"Cannot write {path}: there is no folder {path.parent}. Make it, or choose another.")
    if path.exists() and not (path.is_file() and (_begins_as_model(path) or not path.stat().st_size)):
        raise LabError(f"{path} exists and is not a model file, so it is left alone. Choose another name.")


def save_model(model: TrainedModel, path: Path | str) -> None:
    """Save a trained model. The file is written whole or not at all.

    Parameters
    ----------
    model
        From `train_model`.

    Examples
    --------
    >>> lab.save_model(lab.train_model(lab.read_corpus("book.txt"), "ngram", 2), "book.model")
    """
    path = Path(path)
    check_destination(path)
    header = {
        "format": FORMAT,
        "kind": model.kind,
        "order": model.order,
        "alphabet": model.alphabet.to_json(),
        "reverse": model.reverse,
        "corpus": model.origin.corpus,
        "symbols": model.origin.symbols,
        "chains": model.chains,
        "bits": model.machine and model.machine.bits,
    }
    arrays: dict[str, Any] = {
        _HEADER: np.array(json.dumps(header)),
        "fingerprints": model.origin.fingerprints,
    }
    if model.machine:
        arrays["states"] = model.machine.states
    for number, tallies in enumerate(model.tallies):
        for level, tally in enumerate(tallies):
            arrays[f"keys-{number}-{level}"] = tally.keys
            arrays[f"counts-{number}-{level}"] = tally.counts.astype(
                np.min_scalar_type(tally.counts.max(initial=0))
            )
    with whole_file(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def read_model(path: Path | str) -> TrainedModel:
    """The model in a file made by `save_model`. Raises `LabError` for a damaged file or one of another format.

    Returns
    -------
    TrainedModel
        It serves wherever a model is taken.

    Examples
    --------
    >>> lab.save_model(lab.train_model(lab.read_corpus("book.txt"), "ngram", 2), "book.model")
    >>> lab.read_model("book.model").order
    2
    """
    path = Path(path)
    if not _begins_as_model(path):
        raise LabError(f"{path} is not a model file. Make one from a text with `shannon-lab model train`.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            _require(all(member.compress_type == zipfile.ZIP_STORED for member in arrays.zip.infolist()))
            header = json.loads(arrays[_HEADER].item())
            if header["format"] != FORMAT:
                raise LabError(
                    f"{path} is in model format {header['format']}, and this program reads format {FORMAT}. "
                    "Train it again, or use the version of shannon-lab that made it."
                )
            return _model(header, arrays)
    except (LabError, MemoryError):
        raise
    except Exception:  # Changed bytes can upset zipfile and numpy in more ways than they document.
        raise LabError(f"{path} is damaged or cut short. Copy it again, or train it again.") from None


def _begins_as_model(path: Path) -> bool:
    """The name of a zip's first member stands in its first bytes, even if the rest is lost."""
    try:
        with path.open("rb") as file:
            opening = file.read(64)
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from None
    return opening.startswith(b"PK") and _HEADER.encode() in opening


def _model(header: dict[str, Any], arrays: _Arrays) -> TrainedModel:
    kind, order, alphabet = header["kind"], header["order"], Alphabet.from_json(header["alphabet"]).packed
    _require((type(order) is int and order in ORDERS[kind]) or (kind in ("dmc", "mix") and order is None))
    replacements = dict(alphabet.replace)
    texts = (alphabet.name, alphabet.language, alphabet.symbols, *replacements, *replacements.values())
    _require(all(isinstance(text, str) for text in texts) and len(alphabet) == len(alphabet.index) > 1)
    origin = Origin(str(header["corpus"]), int(header["symbols"]), _column(arrays["fingerprints"], np.uint64))
    model = TrainedModel(kind, order, alphabet, bool(header["reverse"]), origin)
    if kind == "dmc":
        model.machine = _machine(_column(arrays["states"], STATE), int(header["bits"]), alphabet)
        return model
    model.chains = tuple(tuple(Reach(*reach) for reach in chain) for chain in header["chains"])
    sizes = [size for chain in model.chains for reach in chain for size in reach if size is not None]
    _require(all(type(size) is int and 0 <= size <= LONGEST_CONTEXT for size in sizes))
    _require(kind in ("ppm", "mix") or model.chains == (ngram_chain(kind, alphabet, order),))
    model.tallies = [
        [_tally(arrays, f"{number}-{level}", alphabet) for level in range(len(chain))]
        for number, chain in enumerate(model.chains)
    ]
    return model


def _tally(arrays: _Arrays, name: str, alphabet: Alphabet) -> Tally:
    keys, counts = _column(arrays[f"keys-{name}"], np.uint64), arrays[f"counts-{name}"].astype(np.int32)
    _require(counts.shape == keys.shape and (counts > 0).all() and counts.sum() < 1 << 31)
    _require((keys[1:] > keys[:-1]).all() and (keys & symbol_mask(alphabet) < len(alphabet)).all())
    return Tally(keys, counts)


def _machine(states: NDArray[np.void], bits: int, alphabet: Alphabet) -> Machine:
    # Compiled code follows these numbers unchecked.
    _require(len(states) > 1 and states["next"].min() >= 0 and states["next"].max() < len(states))
    _require(np.isfinite(states["counts"]).all() and states["counts"].min() >= 0)
    _require(bits - (len(alphabet) - 1).bit_length() in (0, alphabet.name == DERIVED))
    return Machine(states, bits)


def _column(array: NDArray[Any], dtype: object) -> NDArray[Any]:
    _require(array.dtype == dtype and array.ndim == 1)
    return array


def _require(condition: bool | np.bool_) -> None:
    if not condition:
        raise ValueError
