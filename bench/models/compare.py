"""Runs models on Halyard and on IREE's Vulkan runtime, and compares outputs, counts and times."""

import argparse
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from case import Case
from measure import Comparison

MODELS = ("resnet18", "minilm", "tiny")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="*", metavar="MODEL", help=f"{', '.join(MODELS)}; by default the first two")
    add("--target", help="IREE's name for the GPU, such as ampere (default: any device)")
    add("--random-weights", action="store_true", help="the same shapes, in a far smaller --pack")
    add("--small", action="store_true", help="a 64x64 image and 16 tokens, for a software device")
    add("--device", default="vulkan", help="a Vulkan device, as `halyard run` takes it")
    add("--repeat", type=int, default=200, metavar="N", help="inferences for each median")
    split = parser.add_mutually_exclusive_group().add_argument
    split("--pack", type=Path, metavar="FILE.tar.xz", help="only compile; needs no device")
    split("--unpack", type=Path, metavar="FILE.tar.xz", help="only measure; needs no compiler")
    arguments = parser.parse_args()
    if unknown := set(arguments.models) - set(MODELS):
        parser.error(f"unknown model {min(unknown)}; choose from {', '.join(MODELS)}")
    if arguments.repeat < 1:
        parser.error("--repeat has to be at least 1")
    compiling = (arguments.models, arguments.target, arguments.random_weights, arguments.small)
    if arguments.unpack and any(compiling):
        parser.error("with --unpack, the models and how they are compiled come from the file")
    return arguments


def compile_models(arguments: argparse.Namespace, folder: Path) -> None:
    # A machine that only measures does not have what these import.
    from networks import NETWORKS, randomise
    from prepare import prepare

    for name in dict.fromkeys(arguments.models or MODELS[:2]):
        network = NETWORKS[name](arguments.small)
        if arguments.random_weights:
            randomise(network.model)
        print(f"compiling {name}", file=sys.stderr)
        prepare(network, arguments.target, Case(folder / name))


def compare(arguments: argparse.Namespace, folder: Path) -> bool:
    if arguments.unpack:
        with tarfile.open(arguments.unpack) as archive:
            archive.extractall(folder, filter="data")
    else:
        compile_models(arguments, folder)
    cases = sorted(folder.iterdir())
    if arguments.pack:
        with tarfile.open(arguments.pack, "w:xz", preset=1) as archive:
            for case in cases:
                archive.add(case, case.name)
        return True
    results = [Comparison(Case(case), arguments.repeat, arguments.device).run() for case in cases]
    return all(results)


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if compare(arguments, Path(scratch)):
                return 0
        print("compare: some outputs are wrong", file=sys.stderr)
    except (OSError, LookupError, subprocess.CalledProcessError, tarfile.TarError) as error:
        print(f"compare: {error}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
