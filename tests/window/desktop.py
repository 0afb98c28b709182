"""Runs programs on a window system, and looks at its screen."""

import ctypes
import os
import struct
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

PATIENCE = 120  # Seconds.


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@contextmanager
def running(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def read_png(path: Path) -> np.ndarray:
    """As (row, column, RGB), by libpng's simplified API."""
    libpng = ctypes.CDLL(f"{os.environ['HALYARD_ENV']}/lib/libpng16.so")
    image = (ctypes.c_uint32 * 26)(0, 0, 1)  # png_image: a pointer, version, width, height, format
    assert libpng.png_image_begin_read_from_file(image, bytes(path))
    image[5] = 3  # PNG_FORMAT_RGBA
    pixels = np.zeros((image[4], image[3], 4), np.uint8)
    assert libpng.png_image_finish_read(image, None, pixels.ctypes, 0, None)
    return pixels[..., :3].astype(int)


@dataclass
class Desktop:
    folder: Path
    variables: dict[str, str]

    def run(self, *command: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        options = {"cwd": self.folder, "env": self.variables, "timeout": PATIENCE}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def screen(self) -> np.ndarray:
        """As (row, column, RGB)."""
        if "WAYLAND_DISPLAY" in self.variables:
            self.run("weston-screenshooter")
            [file] = self.folder.glob("wayland-screenshot*.png")
            return read_png(file.replace(self.folder / "screen.png"))
        dump = (self.folder / "Xvfb_screen0").read_bytes()  # In xwd's format.
        width, height = struct.unpack_from(">II", dump, 16)
        pixels = np.frombuffer(dump[-width * height * 4 :], np.uint8).reshape(height, width, 4)
        return pixels[..., 2::-1].astype(int)
