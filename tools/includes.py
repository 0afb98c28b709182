"""Checks that includes point only as the table of folders in docs/internals/architecture.md allows."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

PAGE = "docs/internals/architecture.md"
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
PUBLIC = "include/halyard/"
# What the public headers take from outside, beside the C++ library.
OUTSIDE = {"stdint.h": PUBLIC, "vulkan/vulkan_core.h": PUBLIC + "vulkan.hpp"}


def rules_in(page: str) -> dict[str, list[str]]:
    """For each folder, the starts of the names that it may include. It always may its own."""
    table = page.partition("| Folder | Job | May include |\n")[2].partition("\n\n")[0]
    rules: dict[str, list[str]] = {}
    for row in table.splitlines()[1:]:
        folders, _, allowed = row.strip("|").split("|")
        for folder in re.findall("`(.*?)`", folders):
            rules[folder] = [start.rstrip("*") for start in re.findall("`(.*?)`", allowed)]
    return rules


def meanings(name: str, source: str, files: set[str]) -> list[str]:
    """The project's files that an include may mean: none, if it is another project's."""
    beside = os.path.normpath(PurePosixPath(source).parent / name)
    if beside in files:
        return [beside]
    ending = "/" + os.path.normpath(name).removeprefix("../")
    return sorted(file for file in files if ("/" + file).endswith(ending))


def as_spelled(file: str) -> str:
    return re.sub("^(include|src)/", "", file)


def wrong_includes(root: Path, sources: list[Path], project: list[Path]) -> Iterator[str]:
    """A message for each include in `sources` that points the wrong way within `project`."""
    rules = rules_in((root / PAGE).read_text())
    files = {file.relative_to(root).as_posix() for file in project}
    for path in sources:
        source = path.relative_to(root).as_posix()
        folder = max(filter(source.startswith, rules), key=len, default=None)
        if folder is None:
            yield f"{source}: its folder is not in the table of {PAGE}"
            continue
        allowed = (as_spelled(folder), *rules[folder])
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if not (include := INCLUDE.match(line)):
                continue
            name = include[1]
            if found := meanings(name, source, files):
                is_right = any(as_spelled(file).startswith(allowed) for file in found)
            else:
                is_standard = "." not in name or source.startswith(OUTSIDE.get(name, "/"))
                is_right = is_standard or folder != PUBLIC
            if not is_right:
                included = (found or [name])[0]
                yield f"{source}:{number}: {folder} may not include {included}; see {PAGE}"
