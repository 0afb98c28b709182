"""The whole of one decoding step, as a Graph: from the token at a position to the next token."""

from collections.abc import Mapping
from pathlib import Path

import halyard
import numpy as np
from quantise import ROW_MULTIPLE
from tiles import Tile, round_up
from weights import Layer, Matrix, Weights

KERNELS = Path(__file__).parent / "kernels"
SEQUENCE_HEADER = np.dtype(  # As in kernels/sequence.glsl.
    [
        ("position", "u4"),
        ("prompt_length", "u4"),
        ("temperature", "f4"),
        ("top_k", "u4"),
        ("top_p", "f4"),
        ("seed", "u4"),
    ]
)


class Step:
    """The graph, and the memory that lasts from one run of it to the next."""

    def __init__(self, weights: Weights, context: int, tiles: Mapping[str, Tile]) -> None:
        device, config = weights.device, weights.config
        self._device, self._config, self._tiles = device, config, tiles
        self._capacity = round_up(context, tiles["attend"].threads)
        self._kernels = self._make_kernels()

        words = SEQUENCE_HEADER.itemsize // 4 + context
        self.sequence = device.zeros(words, np.uint32, label="sequence")
        self.logits = device.zeros(round_up(config.vocabulary, ROW_MULTIPLE), label="logits")
        self.graph = graph = halyard.Graph()
        self.chosen = graph.slot("chosen", 1, np.uint32)
        self._stream = graph.transient("stream", config.width, np.float32)
        self._rotation = graph.transient("rotation", config.head_size, np.float32)

        rotations = device.buffer(config.rotations(context), label="rotations")
        for part in weights.embeddings:
            graph.dispatch(
                self._kernels["embed"],
                [part.weights, part.scales, rotations, self._rotation, self._stream, self.sequence],
                groups=1,
                push={"first_row": part.first_row, "rows": part.rows},
            )
        for layer in weights.layers:
            with graph.scope("layer"):
                self._attention(layer)
                self._feed_forward(layer)
        for part in weights.head:
            bind = [self._stream, weights.final_gains, self.logits]
            self._matvec("logits", part, bind, {"first_row": part.first_row, "rows": part.rows})
        graph.dispatch(self._kernels["choose"], [self.logits, self.chosen, self.sequence], groups=1)

    def _attention(self, layer: Layer) -> None:
        config, graph = self._config, self.graph
        cache_size = config.kv_heads * self._capacity * config.head_size
        keys = self._device.zeros(cache_size, np.float16, label="keys")
        values = self._device.zeros(cache_size, np.float16, label="values")
        queries = graph.transient("queries", config.heads * config.head_size, np.float32)
        attended = graph.transient("attended", config.heads * config.head_size, np.float32)

        inputs = [self._stream, layer.attention_gains, self._rotation]
        self._matvec("qkv", layer.qkv, [*inputs, queries, keys, values, self.sequence])
        bind = [queries, keys, values, attended, self.sequence]
        graph.dispatch(self._kernels["attend"], bind, groups=config.heads)
        self._matvec("output", layer.output, [attended, self._stream])

    def _feed_forward(self, layer: Layer) -> None:
        hidden = self.graph.transient("hidden", self._config.hidden, np.float32)
        self._matvec("gate_up", layer.gate_up, [self._stream, layer.feed_forward_gains, hidden])
        self._matvec("down", layer.down, [hidden, self._stream])

    def _matvec(
        self,
        label: str,
        matrix: Matrix,
        bind: list[halyard.Range],
        push: Mapping[str, int] | None = None,
    ) -> None:
        self.graph.dispatch(
            self._kernels[label],
            [matrix.weights, matrix.scales, *bind],
            groups=len(matrix.weights) // self._tiles[label].rows,
            push=push,
        )

    def _make_kernels(self) -> dict[str, halyard.Kernel]:
        config = self._config
        kernels = {}

        def add(label: str, file: str, **constants: float) -> None:
            if tile := self._tiles.get(label):
                constants["group_size"] = tile.threads
                if tile.rows:
                    constants["rows_per_group"] = tile.rows
                if label != "attend":
                    subgroup = self._device.info.limits["min_subgroup_size"]
                    constants["max_subgroups"] = -(-tile.threads // subgroup)
            # Deferred kernels are built together, and only for the layout that the Program gets.
            kernels[label] = self._device.kernel(
                KERNELS / file, constants=constants, label=label, build="deferred"
            )

        stream = {"columns": config.width, "epsilon": config.epsilon}
        cache = {
            "heads": config.heads,
            "kv_heads": config.kv_heads,
            "head_size": config.head_size,
            "capacity": self._capacity,
        }
        add("embed", "embed.comp", columns=config.width, head_size=config.head_size)
        add("qkv", "qkv.comp", **stream, **cache)
        add("attend", "attend.comp", **cache)
        add("output", "residual.comp", columns=config.heads * config.head_size)
        add("gate_up", "gate_up.comp", **stream)
        add("down", "residual.comp", columns=config.hidden)
        add("logits", "logits.comp", **stream)
        add("choose", "choose.comp", quads=-(-config.vocabulary // 4))
        return kernels
