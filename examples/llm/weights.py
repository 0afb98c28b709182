"""Puts a model's weights on a device, joined and ordered as the fused kernels want them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import halyard
import numpy as np
from config import Config
from numpy.typing import NDArray
from quantise import ROW_MULTIPLE, quantise
from tqdm import tqdm

# Gives a tensor by its name in Transformers, and its shape.
type TensorSource = Callable[[str, tuple[int, ...]], NDArray[Any]]


@dataclass(frozen=True)
class Matrix:
    weights: halyard.Buffer
    scales: halyard.Buffer
    rows: int  # Without the padding.
    first_row: int  # Of a table that is in parts.


@dataclass(frozen=True)
class Layer:
    attention_gains: halyard.Buffer
    qkv: Matrix
    output: Matrix
    feed_forward_gains: halyard.Buffer
    gate_up: Matrix
    down: Matrix


def pair_halves(matrix: NDArray[Any], run: int) -> NDArray[Any]:
    """In each run of rows, makes each row of the first half the neighbour of one of the second."""
    columns = matrix.shape[1]
    return matrix.reshape(-1, 2, run // 2, columns).swapaxes(1, 2).reshape(-1, columns)


class Weights:
    def __init__(
        self,
        device: halyard.Device,
        config: Config,
        source: TensorSource,
        *,
        progress: bool = False,
        part_size: int = 1 << 30,
    ) -> None:
        """A table of more than `part_size` bytes, or than the device can bind, goes in parts."""
        self.device, self.config, self._source = device, config, source
        self._part_size = min(part_size, device.info.limits["max_storage_range"])
        names = ["model.embed_tokens"] + ([] if config.tied else ["lm_head"])

        # NumPy and Halyard both let other threads run.
        pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
        try:
            tables = [pool.submit(self._table, name) for name in names]
            layers = [pool.submit(self._layer, index) for index in range(config.layers)]
            for task in tqdm([*layers, *tables], "Loading", leave=False, disable=not progress):
                task.result()
        finally:
            pool.shutdown(cancel_futures=True)
        self.embeddings, self.head = tables[0].result(), tables[-1].result()
        self.layers = [layer.result() for layer in layers]
        self.final_gains = self._gains("model.norm")

    def _gains(self, name: str) -> halyard.Buffer:
        gains = self._source(f"{name}.weight", (self.config.width,))
        return self.device.buffer(gains.astype(np.float32), label="gains")

    def _matrix(self, label: str, matrix: NDArray[Any], first_row: int = 0) -> Matrix:
        weights, scales = (self.device.buffer(part, label=label) for part in quantise(matrix))
        return Matrix(weights, scales, len(matrix), first_row)

    def _table(self, name: str) -> list[Matrix]:
        table = self._source(f"{name}.weight", (self.config.vocabulary, self.config.width))
        rows = self._part_size // self.config.width // ROW_MULTIPLE * ROW_MULTIPLE
        starts = range(0, len(table), rows)
        return [self._matrix(name, table[first : first + rows], first) for first in starts]

    def _layer(self, index: int) -> Layer:
        config, prefix = self.config, f"model.layers.{index}"
        width, hidden, head_size = config.width, config.hidden, config.head_size

        def read(name: str, *shape: int) -> NDArray[Any]:
            return self._source(f"{prefix}.{name}_proj.weight", shape)

        # Queries and keys are reordered alike, which does not change their products.
        qkv = [
            pair_halves(read("self_attn.q", config.heads * head_size, width), head_size),
            pair_halves(read("self_attn.k", config.kv_heads * head_size, width), head_size),
            read("self_attn.v", config.kv_heads * head_size, width),
        ]
        gate_up = np.concatenate([read("mlp.gate", hidden, width), read("mlp.up", hidden, width)])
        return Layer(
            attention_gains=self._gains(f"{prefix}.input_layernorm"),
            qkv=self._matrix("qkv", np.concatenate(qkv)),
            output=self._matrix("output", read("self_attn.o", width, config.heads * head_size)),
            feed_forward_gains=self._gains(f"{prefix}.post_attention_layernorm"),
            gate_up=self._matrix("gate_up", pair_halves(gate_up, 2 * hidden)),
            down=self._matrix("down", read("mlp.down", width, hidden)),
        )
