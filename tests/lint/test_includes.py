"""The check of includes, with the project's own table, on made-up files."""

import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))
from includes import PAGE, wrong_includes  # noqa: E402

HEADERS = [
    "include/halyard/backend.h",
    "include/halyard/device.hpp",
    "src/plan/work.hpp",
    "src/runtime/device/device.hpp",
    "src/runtime/submit/workspace.hpp",
    "src/runtime/loader/backend.hpp",
    "src/job/loading/loaded_job.hpp",
    "src/backends/cpu/backend.hpp",
    "src/backends/cpu/pool.hpp",
    "bench/must.hpp",
    "tests/support/expect.hpp",
]


@pytest.fixture
def complaints(tmp_path):
    def about(source, include, directive="include"):
        (tmp_path / PAGE).parent.mkdir(parents=True)
        shutil.copy(ROOT / PAGE, tmp_path / PAGE)
        file = tmp_path / source
        file.parent.mkdir(parents=True)
        file.write_text(f"#include <vector>\n#{directive} {include}\n")
        return list(wrong_includes(tmp_path, [file], [tmp_path / name for name in HEADERS]))

    return about


@pytest.mark.parametrize(
    ("source", "include"),
    [
        ("src/runtime/graph/a.cpp", '"plan/work.hpp"'),
        ("src/runtime/submit/a.cpp", '"runtime/device/device.hpp"'),
        ("src/os/posix/a.cpp", "<unistd.h>"),
        ("src/job/file/a.cpp", "<fmt/format.h>"),
        ("src/runtime/loader/a.cpp", '"backends/cpu/backend.hpp"'),
        ("src/backends/cpu/a.cpp", '"pool.hpp"'),
        ("plugins/cuda/src/a.cpp", "<halyard/backend.h>"),
        ("plugins/cuda/src/a.cpp", "<cuda.h>"),
        ("plugins/cuda/bench/a.cpp", '"must.hpp"'),
        ("tests/plan/a.cpp", '"plan/work.hpp"'),
        ("include/halyard/vulkan.hpp", "<vulkan/vulkan_core.h>"),
    ],
)
def test_a_right_include_passes(complaints, source, include):
    assert complaints(source, include) == []


@pytest.mark.parametrize(
    ("source", "include", "named"),
    [
        ("src/plan/a.cpp", '"runtime/device/device.hpp"', "src/runtime/device/device.hpp"),
        ("src/plan/a.cpp", '"../runtime/device/device.hpp"', "src/runtime/device/device.hpp"),
        ("src/runtime/loader/a.cpp", '"backends/cpu/pool.hpp"', "src/backends/cpu/pool.hpp"),
        ("src/backends/cpu/a.cpp", '"halyard/device.hpp"', "include/halyard/device.hpp"),
        ("src/runtime/device/a.cpp", '"runtime/submit/workspace.hpp"', "src/runtime/submit/"),
        ("src/runtime/rules/a.cpp", '"runtime/loader/backend.hpp"', "src/runtime/loader/"),
        ("src/runtime/graph/a.cpp", '"runtime/loader/backend.hpp"', "src/runtime/loader/"),
        ("src/runtime/graph/a.cpp", '"backends/cpu/backend.hpp"', "src/backends/cpu/"),
        ("src/job/file/a.cpp", '"job/loading/loaded_job.hpp"', "src/job/loading/"),
        ("src/cache/a.cpp", "<unistd.h>", "unistd.h"),
        ("src/backends/cpu/a.cpp", "<sys/mman.h>", "sys/mman.h"),
        ("plugins/gles/src/a.cpp", "<dlfcn.h>", "dlfcn.h"),
        ("src/job/file/a.cpp", "<plan/work.hpp>", "src/plan/work.hpp"),
        ("plugins/gles/src/a.cpp", '"must.hpp"', "bench/must.hpp"),
        ("examples/a.cpp", '"support/expect.hpp"', "tests/support/expect.hpp"),
        ("tests/compatibility/a.cpp", '"support/expect.hpp"', "tests/support/expect.hpp"),
        ("include/halyard/a.hpp", '"plan/work.hpp"', "src/plan/work.hpp"),
        ("include/halyard/a.hpp", "<vulkan/vulkan_core.h>", "vulkan/vulkan_core.h"),
    ],
)
def test_a_wrong_include_is_named_with_its_line(complaints, source, include, named):
    (complaint,) = complaints(source, include)
    assert complaint.startswith(f"{source}:2: ")
    assert f"may not include {named}" in complaint


def test_a_new_folder_needs_a_row(complaints):
    (complaint,) = complaints("src/novel/a.cpp", "<array>")
    assert "not in the table" in complaint


def test_only_the_os_layer_may_test_for_a_platform(complaints):
    (complaint,) = complaints("src/cache/a.cpp", "defined(__APPLE__)", "if")
    assert "src/cache/a.cpp:2: only src/os/ may test __APPLE__" in complaint


def test_the_os_layer_may_test_for_a_platform(complaints):
    assert complaints("src/os/a.cpp", "_WIN32", "ifdef") == []
