"""How much work a group of each kernel takes. Any choice gives the same results, up to rounding."""

from dataclasses import dataclass

import halyard
from config import Config


@dataclass(frozen=True)
class Tile:
    threads: int
    rows: int = 0  # Of a matrix: 4, 8 or 16, and no more than twice the threads.


def round_up(value: int, multiple: int) -> int:
    return value + -value % multiple


def choose_tiles(device: halyard.DeviceInfo, config: Config) -> dict[str, Tile]:
    """A tile for each label of the step's dispatches."""
    subgroup = device.limits["max_subgroup_size"]
    most = min(device.limits["max_group_invocations"], device.limits["max_group_size"][0])
    slices = config.head_size // 8

    def matvec(rows: int, columns: int) -> Tile:
        if device.kind == "cpu":  # A group is one thread of the host, so it only adds overhead.
            return Tile(max(subgroup, 8), 16)
        # A small matrix is bound by latency, and wants a thread for each 16 columns so that all
        # loads are in flight at once. A large one wants less quantising and adding for each weight.
        threads = columns // (32 if rows > 8192 else 16)
        large = rows * columns > 8 << 20
        return Tile(min(round_up(threads, subgroup), 512, most), 8 if large else 4)

    attention = config.heads * config.head_size
    return {
        "qkv": matvec(attention + 2 * config.kv_heads * config.head_size, config.width),
        "attend": Tile(slices * max(1, min(64 if device.kind == "cpu" else 256, most) // slices)),
        "output": matvec(config.width, attention),
        "gate_up": matvec(2 * config.hidden, config.width),
        "down": matvec(config.width, config.hidden),
        "logits": matvec(config.vocabulary, config.width),
        "choose": Tile(min(128 if device.kind == "cpu" else 1024, most)),
    }
