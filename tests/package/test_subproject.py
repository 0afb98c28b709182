"""The runtime's sources as a part of another project, under each of the oldest compilers.

To be quick it is not optimised, each target is one unit, and the archive's command packs shaders.
"""

import json
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# An engine's sort of project: an older standard, no exceptions, and names that Halyard might want.
PARENT = """cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/out)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/out)
option(BUILD_SHARED_LIBS "" ON)
add_compile_options(-fno-exceptions -fno-rtti)
include(FetchContent)
add_subdirectory(before)
get_directory_property(cached CACHE_VARIABLES)
file(WRITE ${PROJECT_BINARY_DIR}/cached "${cached}")

@ADD_HALYARD@

add_subdirectory(after)
foreach(name Vulkan::Headers flatbuffers::flatbuffers)
  add_library(${name} ALIAS before)
endforeach()
add_executable(first_program first_program.cpp)
target_compile_options(first_program PRIVATE -fexceptions)
target_link_libraries(first_program PRIVATE halyard::halyard)
halyard_add_shaders(first_program NAME example::shaders SOURCES square.comp)
"""
# In the cache: Halyard's own names, and what CMake notes when any project finds a dependency.
EXPECTED = r"HALYARD_|halyard_|FETCHCONTENT_|FIND_PACKAGE_|GIT_|_?CMAKE_|\w+(_DIR|-ADVANCED)$"


def build_parent(stranger, prefix, compiler, add_halyard):
    for name in "before", "after":
        (stranger.home / name).mkdir()
        (stranger.home / name / "own.cpp").write_text("int own() { return 0; }\n")
        (stranger.home / name / "CMakeLists.txt").write_text(f"add_library({name} own.cpp)\n")
    stranger.build(
        PARENT.replace("@ADD_HALYARD@", add_halyard),
        compiler,
        f"-DCMAKE_PREFIX_PATH={os.environ['HALYARD_ENV']}",
        f"-DHALYARD_PACK_PROGRAM={prefix}/bin/halyard",
        "-DHALYARD_BUILD_TOOLS=OFF",
        "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_UNITY_BUILD=ON",
        "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
    )
    assert stranger.run_on_lavapipe("build/out/first_program") == "1 16 81 256\n"
    check_undisturbed(stranger, stranger.home / "build")


def check_undisturbed(stranger, build):
    commands = json.loads((build / "compile_commands.json").read_text())
    by_target = {
        re.search(r"(\w+)\.dir/", each["command"])[1]: each["command"] for each in commands
    }
    assert by_target["after"].replace("after", "before") == by_target["before"]
    assert not re.search(r"-Wconversion|visibility|-DVK_|-DXXH", by_target["first_program"])
    others = set(by_target) - {"before", "after", "first_program"}
    assert others and all(name.startswith("halyard") for name in others)

    cache = re.findall(r"^([\w-]+):\w+=", (build / "CMakeCache.txt").read_text(), re.M)
    added = set(cache) - set((build / "cached").read_text().split(";"))
    assert [name for name in added if not re.match(EXPECTED, name)] == []
    assert re.search(r"^CMAKE_BUILD_TYPE:STRING=$", (build / "CMakeCache.txt").read_text(), re.M)

    assert list(build.glob("out/libhalyard.so"))
    assert not list(build.glob("CPack*")) and not list(build.rglob("CTestTestfile.cmake"))
    stranger.run("cmake", "--install", build, "--prefix", "installed")
    assert not (stranger.home / "installed").exists()


def test_add_subdirectory_with_gcc(stranger, prefix):
    build_parent(stranger, prefix, "g++", f"add_subdirectory([[{ROOT}]] halyard)")


def test_fetch_content_from_a_git_url_with_clang(stranger, prefix):
    stranger.needs("git")
    repository = stranger.home / "halyard.git"
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    stranger.run("git", "init", "--bare", "--initial-branch=main", repository)
    stranger.run(*git, "add", "--all", ROOT)
    stranger.run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All")
    fetch = f"""FetchContent_Declare(halyard GIT_REPOSITORY [[file://{repository}]] GIT_TAG main)
FetchContent_MakeAvailable(halyard)"""
    build_parent(stranger, prefix, "clang++-19", fetch)
