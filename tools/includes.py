"""Checks includes against the table of folders in docs/internals/architecture.md.

It also keeps system headers and tests for a platform inside the OS layer.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

PAGE = "docs/internals/architecture.md"
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
PUBLIC = "include/halyard/"
# What the public headers take from outside, beside the C++ library.
OUTSIDE = {"stdint.h": PUBLIC, "vulkan/vulkan_core.h": PUBLIC + "vulkan.hpp"}
OS_LAYER = ("src/os/", PUBLIC + "os/")
PORTABLE = re.compile(r"src/|plugins/\w+/src/")
# Portable code takes the C++ library, these libraries and generated files, and no other header.
LIBRARIES = re.compile(
    r"(CLI|EGL|GLES\d|flatbuffers|fmt|glslang|nlohmann|spirv|spirv-tools|tracy|vulkan)/"
    r"|(cuda|png|simdutf|vk_mem_alloc|xxhash|\w+_generated)\.h$|\w+\.inc$|(?!csignal$)\w+$"
)
PLATFORM_TEST = re.compile(
    r"\s*#\s*(el)?if.*\b(__has_include|_WIN\d\d|_MSC_VER|_M_\w+|__(linux|unix|x86_64|aarch64)__"
    r"|__(APPLE|ANDROID|GLIBC|EMSCRIPTEN|MINGW\d\d)__)"
)


def rules_in(page: str) -> dict[str, list[str]]:
    """For each folder, the starts of the names that it may include. It always may its own.

    "Those above" in a row stands for the folders of the earlier rows in its table, and for what the
    table's first row may include, less any that follow "except".
    """
    rules: dict[str, list[str]] = {}
    for section in page.split("| Folder | Job | May include |\n")[1:]:
        above: list[str] = []
        for row in section.partition("\n\n")[0].splitlines()[1:]:
            folders, _, allowed = row.strip("|").split("|")
            allowed, _, excepted = allowed.partition("except")
            starts = [start.rstrip("*") for start in re.findall("`(.*?)`", allowed)]
            inherited = [start for start in above if f"`{start}`" not in excepted]
            for folder in re.findall("`(.*?)`", folders):
                rules[folder] = starts + (inherited if "Those above" in allowed else [])
                above = (above or starts) + [as_spelled(folder)]
    return rules


def meanings(name: str, source: str, files: set[str]) -> list[str]:
    """The project's files that an include may mean: none, if it is another project's."""
    beside = os.path.normpath(PurePosixPath(source).parent / name)
    if beside in files:
        return [beside]
    ending = "/" + os.path.normpath(name).removeprefix("../")
    found = (file for file in files if ("/" + file).endswith(ending))
    # A public header is named with its folder, so <webgpu.h> is not halyard/webgpu.h.
    return sorted(file for file in found if not file.endswith(PUBLIC + name))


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
        is_portable = bool(PORTABLE.match(source)) and not source.startswith(OS_LAYER)
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if is_portable and (test := PLATFORM_TEST.match(line)):
                yield f"{source}:{number}: only src/os/ may test {test[2]}; see {PAGE}"
            if not (include := INCLUDE.match(line)):
                continue
            name = include[1]
            if found := meanings(name, source, files):
                is_right = any(as_spelled(file).startswith(allowed) for file in found)
            elif is_portable:
                is_right = bool(LIBRARIES.match(name))
            else:
                is_standard = "." not in name or source.startswith(OUTSIDE.get(name, "/"))
                is_right = is_standard or folder != PUBLIC
            if not is_right:
                included = (found or [name])[0]
                yield f"{source}:{number}: {folder} may not include {included}; see {PAGE}"
