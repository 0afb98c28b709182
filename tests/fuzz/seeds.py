"""Makes the fuzzers' first inputs from the project's own shaders, kernels and jobs.

Each function fills the folder `seeds`, and puts in `work` what those inputs refer to.
"""

import io
import json
import re
import shutil
import struct
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests/conformance/kernels"
SHADERS = ROOT / "tests/conformance/shaders"
SCALE = ROOT / "examples/scale"
SPIRV_MAGIC = struct.pack("<I", 0x07230203)
LARGEST_BUNDLE = 20000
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
    kernels = shaders_in(KERNELS, ROOT / "tests/support/kernels")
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
    bundles = [oldest, *kernel_bundles(), *pack_each(lists)]
    write_all(seeds, (it for it in bundles if len(it) <= LARGEST_BUNDLE))


def modules_in(packed):
    """In a bundle, a payload follows its length."""
    for found in re.finditer(re.escape(SPIRV_MAGIC), packed):
        (size,) = struct.unpack_from("<I", packed, found.start() - 4)
        yield packed[found.start() : found.start() + size]


def spirv(seeds, _work):
    bundles = [*kernel_bundles(), pack(shaders_in(SHADERS), "--no-timed-variants")]
    bundles.append(pack([ROOT / "tests/support/kernels/packed_bytes_wgsl.wgsl"]))
    modules = (module for packed in bundles for module in modules_in(packed))
    write_all(seeds, (module for module in modules if len(module) <= LARGEST_MODULE))
    rarities = [ROOT / "tests/fuzz/rarities.spvasm", "-o", seeds / "rarities"]
    subprocess.run(["spirv-as", "--target-env", "spv1.3", *rarities], check=True)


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


def halyard_output(*arguments, cwd):
    return subprocess.run(["halyard", *arguments], cwd=cwd, check=True, capture_output=True).stdout


def example_job(path, work):
    """With each shader as a bundle in `work`, so that no run compiles anything."""
    example = json.loads(re.sub("//.*", "", path.read_text()))
    for name, files in example["shaders"].items():
        sources = [path.parent / it for it in ([files] if isinstance(files, str) else files)]
        shaders = [it for it in sources if it.suffix not in {".cpp", ".cu"}]
        (work / f"{name}.hyb").write_bytes(pack(shaders))
        example["shaders"][name] = f"{name}.hyb"
    del example["commands"][4:]
    return json.dumps(example)


def job(seeds, work):
    jobs = [example_job(path, work) for path in sorted(ROOT.glob("examples/*/job.json"))]
    jobs.append((ROOT / "tests/fuzz/every_key.json").read_text())
    for source in [KERNELS / "sized_arrays.comp", SHADERS / "probe_lists.comp"]:
        (work / f"{source.stem}.hyb").write_bytes(pack([source]))
    interfaces = [
        halyard_output("inspect", "--json", f"{name}.hyb", cwd=work)
        for name in ["scale", "cube", "sized_arrays", "probe_lists"]
    ]
    (work / "interface.json").write_bytes(interfaces[0])
    np.save(work / "words.npy", np.arange(64, dtype=np.uint32).reshape(4, 4, 4))
    (work / "photo.png").write_bytes(grey_png(2, 2))

    manual = (ROOT / "docs/reference/job-file.md").read_text() + b"".join(interfaces).decode()
    words = {f'"{word}"' for word in re.findall(r'[`"]([a-z0-9][\w-]*)[`"]', manual)}
    (work / "words.txt").write_text("\n".join(sorted(words)))
    compact = [json.dumps(json.loads(it)).encode() for it in interfaces]
    write_all(seeds, [*(it.encode() for it in jobs), jobs[-1].encode("utf-16"), *compact])


def grey_png(width, height):
    def chunk(kind, data):
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes((1 + width) * height)))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def npy(seeds, _work):
    def saved(array, version):
        file = io.BytesIO()
        np.lib.format.write_array(file, array, version)
        return file.getvalue()

    numbers = np.arange(12).reshape(2, 3, 2)
    arrays = [numbers.astype(dtype) for dtype in ["<f4", ">i2", "?", ">c8", "U1", "i1,f2"]]
    arrays += [np.asfortranarray(arrays[1]), np.array(1.5), np.zeros((0, 3), "u1", order="F")]
    write_all(seeds, (saved(it, (major, 0)) for it in arrays for major in [1, 2, 3]))
