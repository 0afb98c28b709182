"""Turns a statically shaped ONNX or MLIR model into a job for `halyard run`. It needs no GPU."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

try:
    from importer.destination import replacing
    from importer.job import JOB_FILE, JobWriter
    from importer.onnx_model import Sizes
    from importer.pipeline import Options, import_model
    from importer.refusal import Refusal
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
    iree_flags = [each for each in given if each.startswith("--iree-")]
    arguments = parser.parse_args([each for each in given if each not in iree_flags])
    arguments.iree_flags = iree_flags
    return arguments


def describe(job: Path, writer: JobWriter) -> None:
    print(f"wrote {job}, with {len(writer.shaders)} kernels")
    for name, buffer in writer.buffers.items():
        if buffer.get("role") in ("input", "output"):
            print(f"  {buffer['role']:6} {name}: {buffer['dtype']} {buffer['shape']}")


def main(given: list[str]) -> int:
    arguments = parse_arguments(given)
    options = Options(
        Sizes(dict(arguments.dim), dict(arguments.shape)),
        arguments.target,
        arguments.bindings == "fused",
        arguments.function,
        arguments.iree_flags,
        arguments.keep,
    )
    try:
        if not arguments.model.is_file():
            raise Refusal("there is no such file")
        with (
            replacing(arguments.folder, arguments.model) as folder,
            tempfile.TemporaryDirectory() as scratch,
        ):
            writer = import_model(arguments.model, options, folder, Path(scratch))
    except Refusal as refusal:
        print(f"import: {arguments.model}: {refusal}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"import: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    describe(arguments.folder / JOB_FILE, writer)
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up then too.
    sys.exit(main(sys.argv[1:]))
