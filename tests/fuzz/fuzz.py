"""Runs the fuzzers, one after another, from seeds that it makes. Any finding is a failure."""

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import seeds


@dataclass(frozen=True)
class Target:
    make_seeds: Callable[[Path, Path], None]
    max_length: int
    short_run: int  # How many inputs.


TARGETS = {
    "bundle": Target(seeds.bundle, seeds.LARGEST_BUNDLE, 1500),
    "spirv": Target(seeds.spirv, 8192, 1500),
    "cache": Target(seeds.cache_files, 1024, 2000),
    "native": Target(seeds.native, 8192, 1000),
    "job": Target(seeds.job, 4096, 1500),
    "npy": Target(seeds.npy, 512, 10000),
}


def fuzz(name, build, seconds):
    target, folder = TARGETS[name], build / name
    given, work, corpus = folder / "seeds", folder / "work", folder / "corpus"
    for stale in [given, work] if seconds else [given, work, corpus]:
        shutil.rmtree(stale, ignore_errors=True)
    for each in [given, work, corpus]:
        each.mkdir(parents=True, exist_ok=True)
    target.make_seeds(given, work)

    length = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={target.short_run}"]
    caps = [f"-max_len={target.max_length}", "-timeout=60", "-rss_limit_mb=2048"]
    output = ["-print_funcs=0", f"-artifact_prefix={folder}/"]
    log = folder / "log.txt"
    with log.open("w") as file:
        command = [build / f"fuzz_{name}", corpus, given, *length, *caps, *output]
        status = subprocess.run(command, cwd=work, stderr=file, check=False).returncode
    lines = log.read_text(errors="replace").splitlines()
    if status == 0:
        print(f"{name}: {lines[-1]}", flush=True)
    else:
        print(*(line for line in lines if not re.match(r"#\d", line)), sep="\n")
        print(f"{name}: FAILED; to repeat it, give that input to {command[0]} in {work}")
    return status == 0


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "--seconds",
        type=int,
        help="run each so long, and keep its corpus for the next time; the default is a short run "
        "with a fixed seed",
    )
    parser.add_argument("targets", nargs="*", help=f"some of {', '.join(TARGETS)}")
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"there is no fuzzer called {min(unknown)}")
    programs = [f"fuzz_{name}" for name in names]
    build = arguments.build
    if subprocess.call(["cmake", "--build", build, "--target", *programs, "--", "--quiet"]):
        return 1
    passed = [fuzz(name, build, arguments.seconds) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
