"""Turns a matrix of floats into what kernels/matrix.glsl reads."""

from typing import Any

import numpy as np
from config import ModelError
from numpy.typing import NDArray

BLOCK = 32  # Weights that share a scale.
ROW_MULTIPLE = 16  # Rows are padded to this, which is the most that a group takes.
BAND = 256  # Rows that are converted at once, so that the floats stay in the processor's cache.


def quantise(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.uint16]]:
    """Gives the weights as [row, column], and bfloat16 scales as [row / 4, block, row % 4]."""
    rows, columns = matrix.shape
    padded = rows + -rows % ROW_MULTIPLE
    weights = np.zeros((padded, columns), np.int8)
    scales = np.zeros((padded, columns // BLOCK), np.uint16)
    for first in range(0, rows, BAND):
        band = slice(first, min(first + BAND, rows))
        blocks = matrix[band].astype(np.float32).reshape(-1, columns // BLOCK, BLOCK)
        exact = np.maximum(np.abs(blocks).max(axis=2) / 127, np.float32(1e-30))
        if not np.isfinite(exact).all():
            raise ModelError("the model has weights that are infinite or not a number")
        # The scale is rounded up, and the weights are then fitted to it, so that loses nothing.
        bits = (exact.view(np.uint32) + 0xFFFF) >> 16
        blocks /= (bits << 16).view(np.float32)[..., None]
        weights[band] = np.rint(blocks).reshape(-1, columns)
        scales[band] = bits
    return weights, np.ascontiguousarray(scales.reshape(padded // 4, 4, -1).swapaxes(1, 2))
