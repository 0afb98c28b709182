"""Makes the fuzzers' first inputs from the project's own shaders, kernels and jobs.

Each function fills the folder `seeds`, and puts in `work` what those inputs refer to.
"""

import re
import shutil
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
SHADERS = ROOT / "tests/conformance/shaders"
SCALE = ROOT / "examples/scale"
SPIRV_MAGIC = struct.pack("<I", 0x07230203)
LARGEST_MODULE = 6000  # Validating takes most of the time, and grows with the size.


def pack(sources, *options):
    with TemporaryDirectory() as folder:
        output = Path(folder, "out.hyb")
        subprocess.run(
            ["halyard", "pack", "--no-cache", *sources, *options, "-o", output],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return output.read_bytes()


def pack_each(lists):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(pack, lists))


def shaders_in(*folders):
    endings = {".comp", ".vert", ".frag", ".task", ".mesh"}
    return sorted(it for folder in folders for it in folder.iterdir() if it.suffix in endings)


@cache
def kernel_bundles():
    kernels = shaders_in(ROOT / "tests/conformance/kernels", ROOT / "tests/support/kernels")
    return pack_each([[kernel] for kernel in kernels])


def write_all(seeds, contents):
    for index, each in enumerate(sorted(set(contents))):
        (seeds / f"{index:03}").write_bytes(each)


def bundle(seeds, _work):
    drawn = [
        ["quad.vert", "textured.frag"],
        ["placed.vert", "paint_three.frag"],
        ["tuned.vert", "retuned.frag"],
        ["rows.task", "row_tiles.mesh", "paint.frag"],
        ["probe_lists.comp"],
        ["probe_pair.comp"],
        ["probe_shadow.comp"],
        ["stamp.comp"],
    ]
    lists = [[SHADERS / name for name in names] for names in drawn]
    lists.append([ROOT / "examples/cube/cube.vert", ROOT / "examples/cube/cube.frag"])
    oldest = (ROOT / "tests/cli/version1.hyb").read_bytes()
    write_all(seeds, [oldest, *kernel_bundles(), *pack_each(lists)])


def modules_in(packed):
    """In a bundle, a payload follows its length."""
    for found in re.finditer(re.escape(SPIRV_MAGIC), packed):
        (size,) = struct.unpack_from("<I", packed, found.start() - 4)
        yield packed[found.start() : found.start() + size]


def spirv(seeds, _work):
    bundles = [*kernel_bundles(), pack(shaders_in(SHADERS), "--no-timed-variants")]
    if shutil.which("naga"):
        bundles.append(pack([ROOT / "tests/support/kernels/packed_bytes_wgsl.wgsl"]))
    modules = (module for packed in bundles for module in modules_in(packed))
    write_all(seeds, (module for module in modules if len(module) <= LARGEST_MODULE))


def cache_files(seeds, work):
    names = ["probe_2d.comp", "tiles.mesh", "plain.vert"]
    for name in [*names, "probe.glsl", "tile.glsl"]:
        shutil.copy(SHADERS / name, work)
    with TemporaryDirectory() as folder:
        command = ["halyard", "pack", *names, "--cache", folder, "-o", Path(folder, "out.hyb")]
        subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL)
        # The bundle that ends an entry is not read on loading it.
        write_all(seeds, (it.read_bytes()[:512] for it in Path(folder).rglob("*.hyc")))


def native(seeds, _work):
    include = f"-I{ROOT / 'include'}"
    small = ["-O1", "-s", "-fPIC", "-Wl,-z,noseparate-code,-z,norelro"]
    commands = {"scale.so": ["c++", "-std=c++20", "-shared", *small, SCALE / "scale.cpp"]}
    if shutil.which("nvcc"):
        for form in ["ptx", "cubin"]:
            commands[f"scale.{form}"] = ["nvcc", f"--{form}", "-arch=sm_75", SCALE / "scale.cu"]
    else:
        print("native: there is no nvcc to make seeds of PTX and cubins; ./dev cuda installs it")
    for name, command in commands.items():
        subprocess.run([*command, include, "-o", seeds / name], check=True)
