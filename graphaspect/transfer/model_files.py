"""Where the encoder's files are: in a folder that the user names, or in the hub's cache, which one download fills."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graphaspect.errors import GraphAspectError

MODEL, MEGABYTES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 480
# Those of its model card, with Norwegian as `no`, and Chinese.
LANGUAGES = frozenset(
    """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nl no pl pt ro
    ru sk sl sq sr sv th tr uk ur vi zh""".split()  # noqa: SIM905
)
FILES = ("model.safetensors", "tokenizer.json")
FOLDER_VARIABLE = "GRAPHASPECT_MODEL"
NO_MODEL = "none"  # as that variable's value: do without the encoder
LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
WHAT_IT_NEEDS = f"{' and '.join(FILES)} from https://huggingface.co/{MODEL}"
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class ModelFiles:
    weights: Path
    tokenizer: Path


def is_available() -> bool:
    """Whether the extra is installed and not switched off. It imports none of the libraries."""
    return not is_switched_off() and all(map(find_spec, LIBRARIES))


def is_switched_off() -> bool:
    return os.environ.get(FOLDER_VARIABLE, "").strip().lower() == NO_MODEL


def model_files(progress: Progress) -> ModelFiles:
    if not (named := os.environ.get(FOLDER_VARIABLE, "").strip()):
        return ModelFiles(*(_from_hub(name, progress) for name in FILES))
    folder = Path(named).expanduser()
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise GraphAspectError(
            f"{FOLDER_VARIABLE} names the folder {folder}, which has no {missing[0]}. It needs {WHAT_IT_NEEDS}."
        )
    return ModelFiles(*(folder / name for name in FILES))


def _from_hub(name: str, progress: Progress) -> Path:
    """A file that is on disk costs no request."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return Path(cached)
    label = f"Downloading the multilingual model ({MEGABYTES} MB, once)"

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            progress(label, int(self.n), int(self.total or MEGABYTES * 10**6))

    progress(label, 0, 1)
    try:
        return Path(hf_hub_download(MODEL, name, tqdm_class=Bar))
    except Exception as error:  # the hub's transports share no kind of error
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "the hub can't be reached"
        raise GraphAspectError(
            f"Reviews in other languages need a model of {MEGABYTES} MB, which couldn't be downloaded: {cause}. "
            f"Try again when online, or put {WHAT_IT_NEEDS} in a folder and name it in {FOLDER_VARIABLE}. "
            f"{FOLDER_VARIABLE}={NO_MODEL} goes on without it."
        ) from error
