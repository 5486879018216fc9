"""Where a model's files are: in a folder that the user names, or in Hugging Face's cache."""

import json
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from shannon_lab.errors import LabError

SUGGESTION = "Start with hf:HuggingFaceTB/SmolLM2-135M."
MAY_BE_MEMORISED = (
    "If this text is published, it may be in the model's training data, which would flatter it."
)
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_SETTINGS = ["*.json", "*.txt", "*.model", "*.tiktoken"]
_WEIGHTS = ["model*.safetensors"]


def locate(name_or_folder: str) -> Path:
    """The folder of a model's files. A name is downloaded once and never updated, so its scores do not change."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise LabError(
            "hf: models need the extra 'neural'. In the project's folder, run: pip install '.[neural]'"
        )
    if not name_or_folder.strip():
        raise LabError(f"hf: needs a model's name or folder after it. {SUGGESTION}")
    path = Path(name_or_folder).expanduser()
    if path.is_file():
        raise LabError(f"{path} is a file. Give hf: the folder that holds the model's config.json.")
    if path.is_dir():
        folder = path.resolve()
    elif _HUB_NAME.fullmatch(name_or_folder):
        folder = _from_hub(name_or_folder)
    else:
        raise LabError(f"There is no folder {path}, and it is not a name on Hugging Face. {SUGGESTION}")
    if fault := _fault(folder):
        raise LabError(f"The model {name_or_folder} {fault}")
    return folder


def _fault(folder: Path) -> str | None:
    """What is missing or damaged in a model's folder, with the remedy. `None` if it is complete."""
    if not (folder / "config.json").is_file():
        return "has no config.json. Give a model as transformers' save_pretrained writes it."
    index = folder / "model.safetensors.index.json"
    try:
        weights = (
            [*json.loads(index.read_bytes())["weight_map"].values()]
            if index.exists()
            else ["model.safetensors"]
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"has a damaged {index.name}. Copy or download it again."
    for name in map(str, weights):
        if not (name.endswith(".safetensors") and (folder / name).is_file()):
            return (
                f"has no weights in safetensors form ({name}). Pickled weights (.bin, .pt) are not loaded, since "
                "they can run code. Copy the missing file, or convert weights that you trust with save_pretrained."
            )
    return None


def _from_hub(name: str) -> Path:
    from huggingface_hub import constants, errors, snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not _fault(Path(config).parent):
            return Path(config).parent
        if not sys.stderr.isatty():
            disable_progress_bars()
        # The weights come last, so that a folder that has them has everything.
        snapshot_download(name, allow_patterns=_SETTINGS, ignore_patterns="*/*")
        print(
            f"Downloading {name} to {constants.HF_HUB_CACHE}, once. HF_HOME chooses the folder.",
            file=sys.stderr,
        )
        return Path(snapshot_download(name, allow_patterns=_WEIGHTS, ignore_patterns="*/*"))
    except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
        causes = (error, error.__cause__)
        statuses = {e.response.status_code for e in causes if isinstance(e, errors.HfHubHTTPError)}
        if isinstance(error, errors.GatedRepoError):
            problem = f"{name} is gated. Accept its terms on Hugging Face, then run: hf auth login"
        elif isinstance(error, errors.HFValidationError) or statuses & {401, 403, 404}:
            problem = (
                f"There is no folder {name}, and Hugging Face offers no model of that name. Check the spelling; "
                f"for a private model run: hf auth login. {SUGGESTION}"
            )
        elif isinstance(error, OSError) and error.filename:
            problem = (
                f"Cannot keep {name} at {error.filename}: {error.strerror}. Free some space, or set HF_HOME."
            )
        else:
            problem = (
                f"There is no folder {name}, and downloading a model of that name from Hugging Face failed. Check "
                "the network and that HF_HUB_OFFLINE is unset, or copy the model's folder here and give hf:FOLDER."
            )
        raise LabError(problem) from error
