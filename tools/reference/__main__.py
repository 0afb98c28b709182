"""Writes the API reference from the headers and the Python docstrings."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from lint import project_files
from tidy import ROOT, toolchain_flags

from .docstrings import read_package
from .headers import read_headers
from .links import broken_links
from .pages import CPP_FOLDER, render_all


def stale_pages(root: Path, wanted: dict[str, str]) -> Iterator[str]:
    """The pages that are missing or out of date, or whose header is gone."""
    present = {path.relative_to(root).as_posix() for path in (root / CPP_FOLDER).rglob("*.md")}
    for name in sorted(present | wanted.keys()):
        if not (root / name).exists() or (root / name).read_text() != wanted.get(name):
            yield name


def update(root: Path, *, check: bool) -> list[str]:
    """Writes the pages, or with `check` only compares them. Returns the problems found."""
    headers, package = read_headers(root, toolchain_flags()), read_package(root)
    wanted = render_all(headers, package)
    problems = [problem for page in [*headers, package] for problem in page.undocumented()]
    for name in stale_pages(root, wanted):
        if check:
            problems.append(f"{name}: out of date; run ./dev docs")
        elif name in wanted:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(wanted[name])
        else:
            (root / name).unlink()
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev docs", description=__doc__)
    parser.add_argument(
        "--check",
        action="store_true",
        help="write nothing, and fail on a stale page, a missing doc comment or a broken link",
    )
    check = parser.parse_args().check
    problems = update(ROOT, check=check)
    if check:
        problems += broken_links(ROOT, project_files())
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(check and bool(problems))


if __name__ == "__main__":
    sys.exit(main())
