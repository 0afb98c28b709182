"""Turns a statically shaped ONNX or MLIR model into a job for `halyard run`. It needs no GPU."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

try:
    import numpy as np
    from importer.check import WrongResults
    from importer.destination import replacing
    from importer.job import JOB_FILE
    from importer.onnx_model import Sizes
    from importer.pipeline import files_read, import_model
    from importer.refusal import Refusal
    from importer.source import Imported, Options
except ModuleNotFoundError as missing:
    sys.exit(f"import: {missing}; use ./dev import, or pip install -r environments/models.txt")


def shape(text: str) -> tuple[str, list[int]]:
    name, _, sizes = text.rpartition("=")
    if not name or not all(size.isdecimal() and 0 < int(size) < 2**31 for size in sizes.split(",")):
        raise argparse.ArgumentTypeError(f'"{text}" is not a name, "=" and sizes above 0')
    return name, [int(size) for size in sizes.split(",")]


def dimension(text: str) -> tuple[str, int]:
    name, sizes = shape(text)
    if len(sizes) != 1:
        raise argparse.ArgumentTypeError(f'"{text}" gives more than one size')
    return name, sizes[0]


def sample(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if not name or not file:
        raise argparse.ArgumentTypeError(f'"{text}" is not a name, "=" and a file')
    return name, Path(file)


def parse_arguments(given: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Options that start with --iree- go to IREE's compiler.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("model", type=Path, help="an ONNX file, or MLIR (.mlir, .mlirbc) that IREE takes")
    add("-o", dest="folder", type=Path, required=True, metavar="DIR", help="the job's folder")
    add("--dim", type=dimension, action="append", default=[], metavar="NAME=N",
        help="fixes a named dynamic dimension")  # fmt: skip
    add("--shape", type=shape, action="append", default=[], metavar="INPUT=N,N,...",
        help="fixes an input's whole shape")  # fmt: skip
    add("--target", help="IREE's name for a GPU, such as ampere or rdna3 (default: any device)")
    add("--bindings", choices=("fused", "ranges"), default="fused",
        help="bind whole buffers (the default), or each tensor's own range")  # fmt: skip
    add("--function", help="the function to import, if MLIR has several")
    add("--keep", action="store_true", help="keeps IREE's input, flags and module in DIR/iree")
    add = parser.add_argument_group("checking the job against ONNX Runtime").add_argument
    add("--device", metavar="vulkan:N", help="where to run it (default: the best that can)")
    add("--sample", type=sample, action="append", default=[], metavar="INPUT=FILE.npy",
        help="an input's values, in place of seeded ones")  # fmt: skip
    add("--no-check", dest="check", action="store_false", help="trusts the compiler")
    iree_flags = [each for each in given if each.startswith("--iree-")]
    arguments = parser.parse_args([each for each in given if each not in iree_flags])
    arguments.iree_flags = iree_flags
    return arguments


def bounds_text(bounds: tuple[int, int] | None, dtype: str) -> str:
    if bounds is None or bounds == (np.iinfo(dtype).min, np.iinfo(dtype).max):
        return ""
    return f", from {bounds[0]} to {bounds[1]}"


def describe(file: Path, imported: Imported) -> None:
    if imported.cause:
        fault = "gave wrong results" if isinstance(imported.cause, WrongResults) else "failed"
        for each in imported.given_up:
            print(f"import: warning: IREE {fault} with {each}, and went without", file=sys.stderr)
    job = imported.job
    print(f"wrote {file}, with {len(job.shaders)} kernels")
    for name, buffer in job.buffers.items():
        if buffer.get("role") in ("input", "output"):
            bounds = bounds_text(job.bounds.get(name), str(buffer["dtype"]))
            print(f"  {buffer['role']:6} {name}: {buffer['dtype']} {buffer['shape']}{bounds}")
    print(imported.verdict)


def main(given: list[str]) -> int:
    arguments = parse_arguments(given)
    options = Options(
        Sizes(dict(arguments.dim), dict(arguments.shape)),
        arguments.target,
        arguments.bindings == "fused",
        arguments.function,
        arguments.iree_flags,
        arguments.keep,
        arguments.check,
        arguments.device,
        dict(arguments.sample),
    )
    try:
        if not arguments.model.is_file():
            raise Refusal("there is no such file")
        with (
            replacing(arguments.folder, files_read(arguments.model, options)) as folder,
            tempfile.TemporaryDirectory() as scratch,
        ):
            imported = import_model(arguments.model, options, folder, Path(scratch))
    except Refusal as refusal:
        print(f"import: {arguments.model}: {refusal}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"import: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    describe(arguments.folder / JOB_FILE, imported)
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up then too.
    sys.exit(main(sys.argv[1:]))
