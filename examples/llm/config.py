"""The shape of a Llama model, read from its config.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The settings of which the kernels have only one value. It is also what leaving one out means.
FIXED_SETTINGS = {
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "partial_rotary_factor": 1,
    "sliding_window": None,
    "quantization_config": None,
}


class ModelError(Exception):
    """A model, or a request of one, that cannot be run. The message says why."""


@dataclass(frozen=True)
class RopeScaling:
    """How Llama 3 slows the slowest rotations, to reach past the context that it was trained on."""

    factor: float
    low_freq_factor: float
    high_freq_factor: float
    original_max_position_embeddings: float


@dataclass(frozen=True)
class Config:
    layers: int
    width: int  # Of the residual stream.
    hidden: int  # Inside the feed-forward block.
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int
    max_context: int
    tied: bool = True  # Whether the embeddings also give the logits.
    epsilon: float = 1e-5
    rope_theta: float = 10000
    rope_scaling: RopeScaling | None = None

    def __post_init__(self) -> None:
        for name, value, multiple in [
            ("hidden_size", self.width, 32),
            ("intermediate_size", self.hidden, 32),
            ("head_dim", self.head_size, 16),
            ("num_attention_heads times head_dim", self.heads * self.head_size, 32),
            ("num_attention_heads", self.heads, self.kv_heads),
        ]:
            if value % multiple:
                raise ModelError(f"{name} is {value}, and has to be a multiple of {multiple}")

    def rotations(self, positions: int) -> NDArray[np.float32]:
        """The cosine and sine by which each position turns each pair of a head's values."""
        speeds = self.rope_theta ** (-np.arange(0, self.head_size, 2) / self.head_size)
        if scaling := self.rope_scaling:
            turns = scaling.original_max_position_embeddings * speeds / (2 * np.pi)
            band = [scaling.low_freq_factor, scaling.high_freq_factor]
            speeds = speeds * np.interp(turns, band, [1 / scaling.factor, 1])
        angles = np.outer(np.arange(positions), speeds)
        return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


def positive[T: (int, float)](
    settings: Mapping[str, Any], name: str, kind: type[T], default: T | None = None
) -> T:
    value = default if settings.get(name) is None else settings[name]
    if value is None:
        raise ModelError(f"config.json has no {name}")
    if type(value) not in (int, kind) or not value > 0:
        raise ModelError(f"{name} is {value!r}, and has to be a positive {kind.__name__}")
    return kind(value)


def parse_rope_scaling(rope: Mapping[str, Any]) -> RopeScaling | None:
    kind = rope.get("rope_type", rope.get("type", "default"))
    if kind == "default":
        return None
    if kind != "llama3":
        raise ModelError(f"rope_type is {kind!r}; only 'default' and 'llama3' are supported")
    return RopeScaling(*(positive(rope, name, float) for name in RopeScaling.__annotations__))


def parse_config(settings: Mapping[str, Any]) -> Config:
    """Refuses any model that the kernels would run wrongly. The defaults are Transformers'."""
    if (kind := settings.get("model_type")) != "llama":
        raise ModelError(f"model_type is {kind!r}; only 'llama' is supported")
    # Transformers 5 keeps together what earlier versions spread over several settings.
    rope = settings.get("rope_parameters") or settings.get("rope_scaling") or {}
    if not isinstance(rope, dict):
        raise ModelError(f"rope_scaling is {rope!r}, and has to be an object")
    settings = {**settings, **rope}
    for name, supported in FIXED_SETTINGS.items():
        if settings.get(name) not in (None, supported):
            raise ModelError(f"{name} is {settings[name]!r}; only {supported!r} is supported")

    width = positive(settings, "hidden_size", int)
    heads = positive(settings, "num_attention_heads", int)
    return Config(
        layers=positive(settings, "num_hidden_layers", int),
        width=width,
        hidden=positive(settings, "intermediate_size", int),
        heads=heads,
        kv_heads=positive(settings, "num_key_value_heads", int, heads),
        head_size=positive(settings, "head_dim", int, width // heads),
        vocabulary=positive(settings, "vocab_size", int),
        max_context=positive(settings, "max_position_embeddings", int, 2048),
        tied=bool(settings.get("tie_word_embeddings")),
        epsilon=positive(settings, "rms_norm_eps", float, 1e-6),
        rope_theta=positive(settings, "rope_theta", float, 10000.0),
        rope_scaling=parse_rope_scaling(rope),
    )
