"""Runs the linters over the checkout, or over the named files. Any warning is a failure."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from includes import wrong_includes
from tidy import ROOT, tidy


def project_files() -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    return [ROOT / name for name in listing.split("\0") if (ROOT / name).is_file()]


def run(command: list[str | Path], files: list[Path]) -> bool:
    """Runs a tool over `files`, if there are any, and shows its output if it fails."""
    if not files:
        return True
    done = subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def run_cargo(cargo: Path, arguments: list[str], manifests: list[Path]) -> bool:
    """Runs a subcommand on each crate, with the tools that are beside that cargo."""
    path = os.pathsep.join([str(cargo.parent), os.environ["PATH"]])
    command: list[str | Path] = ["env", f"PATH={path}", f"CARGO_TARGET_DIR={ROOT}/build/clippy"]
    command += [cargo, *arguments, "--manifest-path"]
    return all(run(command, [manifest]) for manifest in manifests)


def shell_scripts(files: list[Path]) -> list[Path]:
    """The scripts among `files`. The parts of `dev` share variables, so `dev` stands for them."""
    dev = ROOT / "dev"
    scripts = (file for file in files if file.suffix == ".sh" or file in {dev, ROOT / ".ci/run"})
    return sorted({dev if file.parent == ROOT / "tools/dev" else file for file in scripts})


def includes_are_right(files: list[Path]) -> bool:
    complaints = list(wrong_includes(ROOT, files, project_files()))
    for complaint in complaints:
        print(complaint)
    return not complaints


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="the folder with the linters")
    parser.add_argument("--cargo", type=Path, required=True, help="Rust's build tool")
    parser.add_argument("--build", type=Path, action="append", default=[], help="a build folder")
    parser.add_argument("--fix", action="store_true", help="only format, in place")
    parser.add_argument("files", type=Path, nargs="*")
    arguments = parser.parse_args()
    tools: Path = arguments.tools

    files = [file.resolve() for file in arguments.files] or project_files()
    cpp = [file for file in files if file.suffix in {".cpp", ".hpp", ".c", ".h", ".cu", ".cuh"}]
    units = [file for file in cpp if file.suffix in {".cpp", ".c"}]
    python = [file for file in files if file.suffix == ".py"]
    typed = [file for file in python if "tests" not in file.relative_to(ROOT).parts]
    scripts = [file for file in files if file.suffix in {".js", ".ts"}]
    javascript = [file for file in scripts if file.suffix == ".js"]
    project = [ROOT / "tsconfig.json"] if scripts else []
    npm = ROOT / "node_modules/.bin"
    crates = sorted({file.parents[1] / "Cargo.toml" for file in files if file.suffix == ".rs"})

    if arguments.fix:
        done = [run([tools / "clang-format", "-i"], cpp), run([tools / "ruff", "format"], python)]
        done.append(run([npm / "prettier", "--write"], scripts))
        done.append(run_cargo(arguments.cargo, ["fmt"], crates))
        return 0 if all(done) else 1

    checks: dict[str, Callable[[], bool]] = {
        "clang-format": lambda: run([tools / "clang-format", "--dry-run", "--Werror"], cpp),
        "includes": lambda: includes_are_right(cpp),
        "ruff format": lambda: run([tools / "ruff", "format", "--check"], python),
        "ruff check": lambda: run([tools / "ruff", "check"], python),
        "mypy": lambda: run([tools / "mypy", "--python-executable", sys.executable], typed),
        "prettier": lambda: run([npm / "prettier", "--check"], scripts),
        "eslint": lambda: run([npm / "eslint", "--max-warnings=0"], javascript),
        "tsc": lambda: run([npm / "tsc", "--project"], project),
        "rustfmt": lambda: run_cargo(arguments.cargo, ["fmt", "--check"], crates),
        "clippy": lambda: run_cargo(arguments.cargo, ["clippy", "--locked"], crates),
        "shellcheck": lambda: run(
            [tools / "shellcheck", "--external-sources", "--check-sourced"], shell_scripts(files)
        ),
        "clang-tidy": lambda: tidy(tools / "clang-tidy", arguments.build, units),
    }
    failed = False
    for name, check in checks.items():
        passed = check()
        print(f"{name}: {'ok' if passed else 'FAILED'}", flush=True)
        failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
