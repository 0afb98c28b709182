import os
import sys
from pathlib import Path


def use_in_wgpu() -> None:
    """Makes wgpu-py, and so pygfx, run on Halyard's `webgpu.h` library in place of wgpu-native.

    It sets the environment variable `WGPU_LIB_PATH`, so child processes follow. Raises
    `RuntimeError` if wgpu-py has loaded another library already.
    """
    library = Path(__file__).parent / "lib" / "libhalyard_webgpu.so"
    if not library.exists():
        raise RuntimeError("this build of Halyard has no webgpu.h library: run ./dev webgpu")
    loaded = sys.modules.get("wgpu.backends.wgpu_native")
    if loaded is not None and not library.samefile(loaded.lib_path):
        raise RuntimeError(
            f"wgpu-py has loaded {loaded.lib_path} already: "
            "call halyard.use_in_wgpu() before importing pygfx or requesting an adapter"
        )
    os.environ["WGPU_LIB_PATH"] = str(library)
