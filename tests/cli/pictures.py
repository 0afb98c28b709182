"""PNG files, read and written from the specification, and the parts of a job that draws."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # By the number of channels.
PALETTE = 3
# The first column and row of each of the interlaced passes, and the steps from there.
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]

PUSH = "layout(push_constant) uniform Push { vec4 rgba; float z; };"
COVER = f"""#version 450
{PUSH}
layout(location = 0) out vec2 uv;
void main() {{
  vec2 corner = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
  uv = vec2(0.5, -0.5) * corner + 0.5;
  gl_Position = vec4(corner, z, 1);
}}"""


def png_bytes(
    pixels: np.ndarray, interlaced: bool = False, bits: int = 0, **chunks: bytes
) -> bytes:
    """Of (height, width, channels) in uint8 or uint16. With a PLTE chunk, they are indices.

    `bits` defaults to those of the dtype.
    """
    bits = bits or 8 * pixels.itemsize
    height, width, channels = pixels.shape
    color_type = PALETTE if "PLTE" in chunks else COLOR_TYPES[channels]
    header = struct.pack(">2I5B", width, height, bits, color_type, 0, 0, interlaced)
    stored = pixels.astype(pixels.dtype.newbyteorder(">"))
    passes = [stored[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [stored]

    def packed(row: np.ndarray) -> bytes:
        return (np.packbits(np.unpackbits(row, axis=1)[:, -bits:]) if bits < 8 else row).tobytes()

    rows = b"".join(b"\0" + packed(row) for each in passes if each.size for row in each)
    result = SIGNATURE
    for name, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        tagged = name.encode() + body
        result += struct.pack(">I", len(body)) + tagged + struct.pack(">I", zlib.crc32(tagged))
    return result


def read_png(path: Path) -> np.ndarray:
    """One of 8 bits a channel, with no palette or interlacing."""
    data = path.read_bytes()
    assert data.startswith(SIGNATURE)
    width, height, bits, color_type = struct.unpack_from(">2I2B", data, 16)
    assert bits == 8
    channels = {value: key for key, value in COLOR_TYPES.items()}[color_type]
    compressed, at = b"", len(SIGNATURE)
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        compressed += data[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(compressed), np.uint8).reshape(height, -1)
    pixels = np.zeros((height + 1, width + 1, channels), int)
    for y, x, c in np.ndindex(height, width, channels):
        left, up, corner = pixels[y + 1, x, c], pixels[y, x + 1, c], pixels[y, x, c]
        paeth = [left, up, corner][
            np.abs(left + up - corner - np.array([left, up, corner])).argmin()
        ]
        predicted = [0, left, up, (left + up) // 2, paeth][rows[y, 0]]
        pixels[y + 1, x + 1, c] = (predicted + int(rows[y, 1 + x * channels + c])) % 256
    return pixels[1:, 1:].astype(np.uint8)


def fragment(color: str, declarations: str = "") -> str:
    """A shader to follow COVER. It gives the expression `color`, in which `uv` may be used."""
    return f"""#version 450
    {PUSH}
    {declarations}
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    void main() {{ color = {color}; }}"""


def draw(rgba: tuple[float, ...] = (1, 0, 0, 1), z: float = 0.5, **keys: Any) -> dict[str, Any]:
    """A counter-clockwise triangle that covers the target."""
    push = {"rgba": rgba, "z": z}
    return {"vertex": "cover", "fragment": "paint", "count": 3, "push": push} | keys
