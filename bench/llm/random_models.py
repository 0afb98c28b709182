"""Models of well-known shapes with random weights, for Halyard and as Q8_0 files for llama.cpp."""

from functools import cache
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from config import Config
from numpy.typing import NDArray

SHAPES = {
    "smollm2-135m": Config(
        layers=30,
        width=576,
        hidden=1536,
        heads=9,
        kv_heads=3,
        head_size=64,
        vocabulary=49152,
        max_context=8192,
        rope_theta=100_000,
    ),
    "llama-3.2-1b": Config(
        layers=16,
        width=2048,
        hidden=8192,
        heads=32,
        kv_heads=8,
        head_size=64,
        vocabulary=128_256,
        max_context=131_072,
        rope_theta=500_000,
    ),
}
DISTINCT_ROWS = 1021  # Rows repeat after this many, which is quicker to make and as slow to read.


@cache
def random_rows(columns: int) -> NDArray[np.float32]:
    return (
        np.random.default_rng(columns).normal(0, 0.02, (DISTINCT_ROWS, columns)).astype(np.float32)
    )


def repeat_rows(rows: NDArray[Any], count: int) -> NDArray[Any]:
    return rows[np.arange(count) % len(rows)]


def random_tensor(name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    if len(shape) == 1:
        return np.ones(shape, np.float32)
    return repeat_rows(random_rows(shape[1]), shape[0])


def write_gguf(config: Config, file: Path) -> None:
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config.layers)
    writer.add_embedding_length(config.width)
    writer.add_feed_forward_length(config.hidden)
    writer.add_head_count(config.heads)
    writer.add_head_count_kv(config.kv_heads)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_theta)
    writer.add_layer_norm_rms_eps(config.epsilon)
    writer.add_context_length(config.max_context)
    writer.add_vocab_size(config.vocabulary)
    writer.add_tokenizer_model("none")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    q8_0 = gguf.GGMLQuantizationType.Q8_0

    @cache
    def matrix(rows: int, columns: int) -> NDArray[Any]:
        return repeat_rows(gguf.quantize(random_rows(columns), q8_0), rows)

    width, hidden, kv_width = config.width, config.hidden, config.kv_heads * config.head_size
    matrices = {"token_embd": (config.vocabulary, width)}
    norms = ["output_norm"]
    for layer in range(config.layers):
        norms += [f"blk.{layer}.attn_norm", f"blk.{layer}.ffn_norm"]
        matrices |= {
            f"blk.{layer}.attn_q": (config.heads * config.head_size, width),
            f"blk.{layer}.attn_k": (kv_width, width),
            f"blk.{layer}.attn_v": (kv_width, width),
            f"blk.{layer}.attn_output": (width, config.heads * config.head_size),
            f"blk.{layer}.ffn_gate": (hidden, width),
            f"blk.{layer}.ffn_up": (hidden, width),
            f"blk.{layer}.ffn_down": (width, hidden),
        }
    for name, shape in matrices.items():
        writer.add_tensor(f"{name}.weight", matrix(*shape), raw_dtype=q8_0)
    for name in norms:
        writer.add_tensor(f"{name}.weight", random_tensor(name, (width,)))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
