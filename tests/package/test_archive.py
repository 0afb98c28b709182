"""The archive, used outside the checkout. HALYARD_PLUGINS names the plugins that went into it."""

import json
import os
import re
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLUGINS = os.environ["HALYARD_PLUGINS"].split()
BACKENDS = [name for name in PLUGINS if name != "tracy"]

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
find_package(halyard 0.1 REQUIRED)
add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE halyard::halyard)
halyard_add_shaders(first_program NAME example::shaders SOURCES square.comp)
add_executable(packer packer.cpp)
target_link_libraries(packer PRIVATE halyard::compiler halyard::job halyard::profile)
target_compile_options(packer PRIVATE -Wall -Wextra -Werror -fno-exceptions -fno-rtti)
"""
PACKER = """#include <cstdio>
#include <halyard/compiler.hpp>
#include <halyard/halyard.hpp>
#include <halyard/job.hpp>
#include <halyard/profile_report.hpp>
int main() {
  const auto packed = halyard::compiler::pack({{{"square.comp"}}});
  const auto bundle = halyard::Bundle::from_memory(packed->bytes);
  const auto device = halyard::open_device({.name = "cpu"});
  std::printf("%s %s\\n", bundle->entry_points()[0].name.c_str(), device->info().backend.c_str());
  return !halyard::summarize({}) || halyard::load_job(*device, "absent.json");
}
"""
WEBGPU_PROJECT = """cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)
find_package(halyard 0.1 REQUIRED)
add_executable(program program.c)
target_link_libraries(program PRIVATE halyard::webgpu)
"""
WEBGPU_PROGRAM = """#include <halyard/webgpu.h>
#include <stdio.h>
#include <webgpu/webgpu.h>
#include <wgpu.h>
int main(void) {
  WGPUAdapter adapters[8];
  WGPUAdapterInfo info = {0};
  if (wgpuInstanceEnumerateAdapters(wgpuCreateInstance(NULL), NULL, adapters) == 0) return 1;
  wgpuAdapterGetInfo(adapters[0], &info);
  return puts(info.vendor.data) < 0;
}
"""


def files_in(prefix):
    return [path for path in prefix.rglob("*") if path.is_file() and not path.is_symlink()]


def binaries_in(prefix):
    return [path for path in files_in(prefix) if path.read_bytes().startswith(b"\x7fELF")]


def exports_of(stranger, library):
    table = stranger.run("nm", "--dynamic", "--defined-only", "--demangle", library)
    return [line.split(maxsplit=2)[2] for line in table.splitlines()]


def test_a_cmake_project_builds_with_the_systems_compiler(stranger, prefix):
    (stranger.home / "packer.cpp").write_text(PACKER)
    stranger.build(PROJECT, "g++", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert stranger.run("build/packer") == "square cpu\n"
    assert stranger.run_on_lavapipe("build/first_program") == "1 16 81 256\n"


def test_pkg_config_gives_all_that_clang_needs(stranger, prefix):
    stranger.needs("pkg-config", "clang++-19")
    (stranger.home / "packer.cpp").write_text(PACKER)
    (folder,) = prefix.glob("lib*/**/pkgconfig")
    # Versions of pkg-config differ in what they make of a space in a path.
    (stranger.home / "prefix").symlink_to(prefix)
    stranger.environment["PKG_CONFIG_PATH"] = str(
        stranger.home / "prefix" / folder.relative_to(prefix)
    )

    def ask(*question):
        return shlex.split(stranger.run("pkg-config", *question))

    flags = ask("--cflags", "--libs", "halyard-profile", "halyard-job")
    (libraries,) = ask("--variable=libdir", "halyard")
    stranger.run("clang++-19", "-std=c++23", "packer.cpp", *flags, f"-Wl,-rpath,{libraries}")
    assert stranger.run("./a.out") == "square cpu\n"
    (programs,) = ask("--variable=bindir", "halyard")
    assert ask("--modversion", "halyard")[0] in stranger.run(f"{programs}/halyard", "--version")


def test_a_webgpu_program_in_c_links_with_it(stranger, prefix):
    (stranger.home / "program.c").write_text(WEBGPU_PROGRAM)
    stranger.build(WEBGPU_PROJECT, "g++", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert stranger.run_on_lavapipe("build/program") == "llvmpipe\n"

    (folder,) = prefix.glob("lib*/**/pkgconfig")
    (stranger.home / "lib").symlink_to(folder.parent)
    flags = stranger.run(
        "pkg-config", "--cflags", "--libs", "halyard-webgpu", PKG_CONFIG_PATH="lib/pkgconfig"
    )
    stranger.run("clang-19", "program.c", *shlex.split(flags), f"-Wl,-rpath,{folder.parent}")
    assert stranger.run_on_lavapipe("./a.out") == "llvmpipe\n"


def test_a_program_needs_the_webgpu_library_by_the_name_it_was_linked_with(stranger, prefix):
    (library,) = prefix.rglob("libhalyard_webgpu.so")
    assert "SONAME" not in stranger.run("readelf", "--dynamic", library)


def test_the_webgpu_library_exports_only_its_c_functions(stranger, prefix):
    (library,) = prefix.rglob("libhalyard_webgpu.so")
    headers = "".join(path.read_text() for path in prefix.glob("include/webgpu/*.h"))
    declared = set(re.findall(r"^[\w ]+[ *]+(wgpu\w+)\(", headers, re.MULTILINE))
    assert len(declared) > 200
    assert set(exports_of(stranger, library)) == declared | {
        "wgpuDeviceSetLoggingCallback",
        "wgpuDeviceTick",
        "halyardWebGpuGetCounters",
    }


def test_it_needs_nothing_of_the_machine_that_built_it(stranger, prefix):
    places = {str(ROOT), os.environ["HALYARD_ENV"]}
    binaries = binaries_in(prefix)
    assert len(binaries) >= 4
    for path in files_in(prefix):
        if path in binaries:
            text = stranger.run("readelf", "--dynamic", path) + stranger.run("ldd", path)
            assert "not found" not in text
            assert " RWE " not in stranger.run("readelf", "--program-headers", "--wide", path), path
        else:
            text = path.read_text() if path.suffix != ".a" else ""
        assert not [place for place in places if place in text], path


def test_the_command_finds_the_plugins(stranger, prefix):
    listing = json.loads(stranger.run(prefix / "bin/halyard", "devices", "--json"))
    found = {each["backend"] for each in listing["devices"] + listing["unavailable"]}
    assert found == {"cpu", "vulkan", *BACKENDS}
    assert bool(list(prefix.rglob("halyard_tracy-config.cmake"))) == ("tracy" in PLUGINS)


def test_the_libraries_export_only_what_the_headers_declare(stranger, prefix):
    headers = "".join(path.read_text() for path in prefix.glob("include/halyard/*.hpp"))
    libraries = list(prefix.glob("lib*/**/libhalyard*.so.*"))
    assert len(libraries) == 4
    for library in libraries:
        symbols = exports_of(stranger, library)
        assert symbols
        for symbol in symbols:
            *scopes, name = re.split(r"[(\[]", symbol)[0].split("::")
            assert scopes[:1] == ["halyard"] and "detail" not in scopes, symbol
            assert f"{name}(" in headers, symbol
            scope = "::".join(scopes)
            assert f"namespace {scope} " in headers or f"HALYARD_API {scopes[-1]} " in headers, (
                symbol
            )


def test_a_plugin_exports_only_its_entry_point(stranger, prefix):
    plugins = prefix.rglob("libhalyard_backend_*.so")
    exports = {path.stem.rpartition("_")[2]: exports_of(stranger, path) for path in plugins}
    assert exports == {name: ["halyard_backend"] for name in BACKENDS}
