"""Runs clang-tidy, on several files at a time.

Most of its time goes into parsing the same headers for each file. So the files that one target has
in one folder are checked as one text. If that finds anything, each half is checked again, and so
every finding that is shown comes from a real file, checked alone.
"""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 16
INCLUDE = re.compile(r'#include [<"](?!.*\.inc")')


@dataclass(frozen=True)
class Recipe:
    """How files are compiled."""

    target: str
    flags: tuple[str, ...]


# Kernels are in no target: `halyard pack` compiles them like this.
KERNEL = ("-std=c++20", f"-I{ROOT / 'include'}")


def recipes_in(build: Path) -> dict[Path, Recipe]:
    recipes: dict[Path, Recipe] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        output = words.index("-o")
        recipe = Recipe(words[output + 1].partition(".dir/")[0], tuple(words[1:output]))
        files = [entry["file"]]
        if Path(entry["file"]).parent.name == "Unity":
            files = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        for file in files:
            recipes.setdefault(Path(file).resolve(), recipe)
    return recipes


def joined(files: list[Path]) -> str:
    """Their texts, less the includes that only joining them would repeat."""
    included: set[str] = set()
    kept: list[str] = []
    for file in files:
        lines = file.read_text().splitlines()
        kept += [line for line in lines if line not in included or lines.count(line) > 1]
        included |= set(filter(INCLUDE.match, lines))
    return "\n".join(kept) + "\n"


def toolchain_flags() -> list[str]:
    """Clang has to read the headers of the g++ that the build uses, not the system's."""
    environment = Path(os.environ["HALYARD_ENV"])
    triple = "x86_64-conda-linux-gnu"
    return [
        f"--target={triple}",
        f"--gcc-toolchain={environment}",
        f"--sysroot={environment / triple / 'sysroot'}",
        f"-isystem{environment / 'include'}",
        "-Wno-unknown-warning-option",
        "-Wno-unused-command-line-argument",
    ]


def check(program: Path, recipe: Recipe, files: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # The text stands in for the first file, so that all of it is "the main file" to the checks
        # that look only there, and includes and settings are found as usual.
        text, overlay = Path(folder, "text"), Path(folder, "overlay.json")
        text.write_text(joined(files))
        roots = [{"type": "file", "name": str(files[0]), "external-contents": str(text)}]
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": roots}))
        command = [program, "--quiet", f"--vfsoverlay={overlay}", files[0], "--", *recipe.flags]
        done = subprocess.run(
            [*map(str, command), *toolchain_flags()], capture_output=True, text=True, check=False
        )
    if done.returncode == 0:
        return True
    if len(files) == 1:
        print(done.stdout + done.stderr, end="", flush=True)
        return False
    middle = len(files) // 2
    halves = [check(program, recipe, half) for half in (files[:middle], files[middle:])]
    if all(halves):
        finding = next((line for line in done.stdout.splitlines() if "error: " in line), "")
        cause = finding.partition("error: ")[2]
        print(f"note: files in {files[0].parent} clash, which slows this: {cause}", flush=True)
    return all(halves)


def tidy(program: Path, builds: list[Path], files: list[Path]) -> bool:
    recipes = {file: recipe for build in builds for file, recipe in recipes_in(build).items()}
    groups: dict[tuple[Recipe, Path], list[Path]] = defaultdict(list)
    for file in files:
        groups[recipes.get(file, Recipe(str(file), KERNEL)), file.parent].append(file)

    batches: list[tuple[Recipe, list[Path]]] = []
    for (recipe, _), group in groups.items():
        count = -(-len(group) // BATCH_SIZE)
        batches += [(recipe, group[first::count]) for first in range(count)]
    batches.sort(key=lambda batch: -len(batch[1]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda batch: check(program, *batch), batches))
    return all(results)
