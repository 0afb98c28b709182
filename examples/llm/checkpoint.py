"""A model's files, in a folder or on the Hugging Face Hub."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from config import ModelError, parse_config
from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub.utils import disable_progress_bars, enable_progress_bars
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHARD_INDEX = "model.safetensors.index.json"
NAMED_TEMPLATES = "additional_chat_templates/*.jinja"
SETTINGS_FILES = [
    *("*config.json", "tokenizer.json", "special_tokens_map.json", SHARD_INDEX),
    *("chat_template.jinja", NAMED_TEMPLATES),
]


class Tensors:
    """The tensors in some safetensors files, read when they are asked for."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._files: dict[str, Any] = {}
        for path in paths:
            try:
                file: Any = safe_open(path, framework="numpy")
            except SafetensorError as error:
                raise ModelError(f"{path} is damaged: {error}") from error
            self._files |= dict.fromkeys(file.keys(), file)

    def __call__(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        if name not in self._files:
            raise ModelError(f"the model's files have no tensor {name}")
        file = self._files[name]
        if (kind := file.get_slice(name).get_dtype()) not in ("BF16", "F16", "F32"):
            raise ModelError(f"{name} is {kind}; only BF16, F16 and F32 are supported")
        tensor = np.asarray(file.get_tensor(name))
        if tensor.shape != shape:
            raise ModelError(f"{name} has shape {tensor.shape}, but config.json implies {shape}")
        return tensor


def download_settings(name: str) -> Path:
    disable_progress_bars()  # They would show even when all is in the cache.
    try:
        return Path(snapshot_download(name, allow_patterns=SETTINGS_FILES))
    except Exception as error:  # The Hub's errors have no narrower base in common.
        raise ModelError(f"{name} is not a folder, and could not be downloaded: {error}") from error
    finally:
        enable_progress_bars()


class Checkpoint:
    """Opening one reads only its settings, so that a model is refused before it is downloaded."""

    def __init__(self, name: str) -> None:
        self._name, self._local = name, Path(name).is_dir()
        self.folder = Path(name) if self._local else download_settings(name)
        settings = self.settings("config.json")
        if not settings:
            raise ModelError(f"{name} has no config.json")
        self.config = parse_config(settings)
        self.generation = settings | self.settings("generation_config.json")

    def settings(self, name: str) -> dict[str, Any]:
        """What a JSON file holds, or nothing if there is no such file."""
        file = self.folder / name
        try:
            return dict(json.loads(file.read_bytes())) if file.is_file() else {}
        except (TypeError, ValueError) as error:
            raise ModelError(f"{file} is not a JSON object: {error}") from error

    def files(self) -> list[Path]:
        """Those that are here, of all that it reads."""
        found = [file for pattern in SETTINGS_FILES for file in self.folder.glob(pattern)]
        found += [self.folder / shard for shard in self._shards()]
        return [file for file in found if file.is_file()]

    def tensors(self) -> Tensors:
        return Tensors(map(self._fetch, self._shards()))

    def _shards(self) -> list[str]:
        shards = set(self.settings(SHARD_INDEX).get("weight_map", {}).values())
        return sorted(shards) or ["model.safetensors"]

    def _fetch(self, file: str) -> Path:
        if (self.folder / file).is_file():
            return self.folder / file
        if self._local:
            raise ModelError(f"{self._name} has no {file}")
        try:
            # The Hub's cache names a folder after its commit.
            return Path(hf_hub_download(self._name, file, revision=self.folder.name))
        except Exception as error:
            raise ModelError(f"could not download {file} of {self._name}: {error}") from error
