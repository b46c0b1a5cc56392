"""Find an ONNX model's files: in a folder, in the Hugging Face cache, or else on the hub."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.models.extras import how_to_install

# Eight-bit weights recall as well, and are a quarter of the size.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_PATIENCE_SECONDS = 10
_PACKAGES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


class UnavailableError(RemindError):
    """A model cannot be used. Search goes on without it."""


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path
    pooling: Path | None
    prompts: Path | None


def is_folder(name: str) -> bool:
    return os.path.isabs(os.path.expanduser(name))


def on_this_machine(name: str) -> ModelFiles | None:
    """None for a model that has yet to be downloaded."""
    missing = [package for package in _PACKAGES if find_spec(package) is None]
    if missing:
        raise UnavailableError(f"{missing[0]} is not installed; {how_to_install('semantic')}")
    if is_folder(name):
        folder = Path(name).expanduser()
        files = _gathered(lambda file: folder / file if (folder / file).is_file() else None)
        if files:
            return files
        raise UnavailableError(f"{folder} is not a folder with {_TOKENIZER} and model.onnx or onnx/model.onnx")
    from huggingface_hub import try_to_load_from_cache

    def in_cache(file: str) -> Path | None:
        location = try_to_load_from_cache(name, file)
        return Path(location) if isinstance(location, str) else None

    return _gathered(in_cache)


def download(name: str) -> ModelFiles:
    if os.environ.get("REMIND_LS_OFFLINE"):
        raise UnavailableError(f"{name} is not downloaded, and REMIND_LS_OFFLINE is set")
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        # Unlike the other calls, this does not retry for half a minute when there is no network.
        offered = [file.rfilename for file in model_info(name, timeout=_PATIENCE_SECONDS).siblings or ()]
        weights = next((file for file in _WEIGHTS if file in offered), None)
        if weights:
            # The tokenizer comes last: with it there, the model counts as whole.
            for file in (POOLING, PROMPTS, f"{weights}_data", weights, _TOKENIZER):
                if file in offered:
                    hf_hub_download(name, file)
    except Exception as error:  # The hub's, its HTTP client's or the disk's.
        raise UnavailableError(f"{name} could not be downloaded: {first_line(error)}") from error
    files = on_this_machine(name)
    if files:
        return files
    raise UnavailableError(f"{name} has no ONNX export with a {_TOKENIZER}")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def _gathered(find: Callable[[str], Path | None]) -> ModelFiles | None:
    weights = next(filter(None, map(find, _WEIGHTS)), None)
    tokenizer = find(_TOKENIZER)
    return ModelFiles(weights, tokenizer, find(POOLING), find(PROMPTS)) if weights and tokenizer else None
