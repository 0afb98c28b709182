"""halyard_add_shaders, in a small project of its own whose program prints its bundle."""

import os
import shutil
from pathlib import Path

import pytest

MODULE = Path(__file__).resolve().parents[2] / "cmake" / "shaders.cmake"

PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)
include([[{MODULE}]])
add_executable(app app.cpp)
halyard_add_shaders(app NAME my::app::kernels SOURCES sized.comp sized.cpp
                    INCLUDE_DIRECTORIES "more files" DEFINES DEPTH=3)
"""
PROGRAM = """#include <cstdint>
#include <cstdio>
#include "kernels.hpp"
int main() {
  const auto bundle = my::app::kernels();
  for (const std::byte byte : bundle) std::printf("%02x", static_cast<int>(byte));
  return reinterpret_cast<std::uintptr_t>(bundle.data()) % 8;
}
"""
SHADER = """#version 450
#include "size.glsl"
layout(local_size_x = SIZE, local_size_y = DEPTH) in;
void main() {}
"""
KERNEL = """#include "halyard/cpu_kernel.h"
#include "size.glsl"
static_assert(DEPTH == 3);
HALYARD_CPU_KERNEL void sized(const HalyardCpuDispatch*, uint64_t, uint64_t, void*) {}
"""


@pytest.mark.parametrize(("generator", "tool"), [("Ninja", "ninja"), ("Unix Makefiles", "make")])
def test_shaders_are_packed_again_when_an_include_changes(work, generator, tool):
    if not shutil.which(tool):
        pytest.skip(f"there is no {tool} on PATH")

    def cmake(*arguments):
        return work.call(*arguments, program=os.environ.get("CMAKE_COMMAND", "cmake")).stdout

    def embedded_group_size():
        printed = work.call(program=work.folder / "build/app").stdout
        (work.folder / "embedded.hyb").write_bytes(bytes.fromhex(printed))
        entry = work.inspect("embedded.hyb")["sized"]
        assert entry["variants"][-1]["format"].startswith("elf-")
        return entry["group_size"]

    work.write("my app/CMakeLists.txt", PROJECT)
    work.write("my app/app.cpp", PROGRAM)
    work.write("my app/sized.comp", SHADER)
    work.write("my app/sized.cpp", KERNEL)
    work.write("my app/more files/size.glsl", "#define SIZE 2\n")
    cmake("-S", "my app", "-B", "build", "-G", generator, f"-DHALYARD_PACK_PROGRAM={work.binary}")
    cmake("--build", "build")
    assert embedded_group_size() == [2, 3, 1]
    assert "Packing" not in cmake("--build", "build")

    work.write("my app/more files/size.glsl", "#define SIZE 5\n")
    assert "app.cpp" not in cmake("--build", "build")
    assert embedded_group_size() == [5, 3, 1]
    assert not (work.folder / "xdg/halyard").exists()
