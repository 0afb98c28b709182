"""The installed package, used by other projects after its prefix has been moved."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CMAKE = os.environ["CMAKE_COMMAND"]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

CLIENT = f"""cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES CXX)
find_package(halyard 0.1 REQUIRED)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE halyard::profile halyard::compiler)
halyard_add_shaders(client NAME shaders SOURCES [[{EXAMPLES}/shaders/square.comp]])
"""
PROGRAM = """#include <cstdio>
#include <halyard/compiler.hpp>
#include <halyard/halyard.hpp>
#include <halyard/profile_report.hpp>
#include "shaders.hpp"
int main() {
  std::puts(halyard::Bundle::from_memory(shaders())->entry_points()[0].name.c_str());
  std::puts(halyard::compiler::pack({{{"a.comp", "nonsense"}}}).error().message.c_str());
  const auto list = halyard::list_devices({.plugins = {"libhalyard_backend_a.so"}});
  std::puts(list.error().message.c_str());
  return !halyard::summarize({});
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    first = tmp_path_factory.mktemp("install") / "first"
    subprocess.run([CMAKE, "--install", os.environ["HALYARD_BUILD"], "--prefix", first], check=True)
    return first.rename(first.with_name("moved here"))


@pytest.fixture
def plugin_folder(prefix):
    (library,) = prefix.glob("lib*/**/libhalyard.so")
    yield library.with_name("halyard")
    for plugin in library.with_name("halyard").glob("libhalyard_backend_*"):
        plugin.unlink()


def build(host, prefix, source):
    host.call(CMAKE, "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    host.call(CMAKE, "--build", "build")


def test_its_programs_use_its_own_libraries(host, prefix):
    for program, count in ("halyard", 3), ("halyard-conformance", 2):
        found = re.findall(
            r"libhalyard\S* => (.*) \(", host.call("ldd", prefix / "bin" / program).stdout
        )
        assert len(found) == count
        assert all(Path(library).resolve().is_relative_to(prefix) for library in found)


def test_its_plugin_folder_comes_after_the_variable(host, prefix, plugin_folder):
    host.binary = prefix / "bin/halyard"
    installed = host.plugin("twin", plugin_folder)
    assert host.devices()[0]["twin"] == str(installed)
    host.search(preferred := host.plugin("twin"))
    assert host.devices()[0]["twin"] == str(preferred)


def test_a_client_builds_against_it(host, prefix):
    (host.folder / "CMakeLists.txt").write_text(CLIENT)
    (host.folder / "client.cpp").write_text(PROGRAM)
    build(host, prefix, ".")
    printed = host.call(host.folder / "build/client").stdout
    assert printed.startswith("square\na.comp")
    assert "is not the absolute path" in printed


def test_the_example_backend_builds_against_it_and_conforms(host, prefix, plugin_folder):
    build(host, prefix, EXAMPLES / "backend")
    host.call(CMAKE, "--install", "build")
    assert (plugin_folder / "libhalyard_backend_serial.so").exists()
    report = host.call(prefix / "bin/halyard-conformance", "--device", "serial").stdout
    assert "OK ] RandomGraphs.ReplayedMatchTheInterpreter/serial" in report
    assert "the device lacks indirect-dispatch" in report


def test_the_suite_takes_a_bundle_and_names_a_missing_kernel(host, prefix):
    kernels = prefix / "share/halyard/conformance"
    suite = [prefix / "bin/halyard-conformance", "--device=cpu", "--kernels", "kernels.hyb"]
    suite.append("--gtest_filter=Graphs.OrderReadsAndWrites*")
    for sources, status, expected in [
        ([kernels / "advance.comp"], 1, 'no entry point "combine"'),
        ([*kernels.glob("*.comp")], 1, "it has spirv, and"),
        (
            [*kernels.glob("*.comp"), kernels / "native.cpp", "--cxx-flag=-O0"],
            0,
            "PASSED  ] 1 test",
        ),
    ]:
        host.call(prefix / "bin/halyard", "pack", *sources, "-o", "kernels.hyb")
        assert expected in host.call(*suite, status=status).stdout


def test_the_suite_expects_the_failures_in_a_table_and_no_others(host, prefix):
    test = "Graphs.OrderReadsAndWritesOfTheSameBytes"
    suite = [prefix / "bin/halyard-conformance", "--device=cpu", f"--gtest_filter={test}/*"]
    advance = prefix / "share/halyard/conformance/advance.comp"
    host.call(prefix / "bin/halyard", "pack", advance, "-o", "too-few.hyb")

    def outcome(table, *options, status):
        (host.folder / "table.txt").write_text(table, newline="")
        done = host.call(*suite, "--expect", "table.txt", *options, status=status)
        return done.stdout + done.stderr

    listed = f"# Ours.\r\n\r\nHalyard\r\n{test}\r\nIt lacks\r\na kernel.\r\n"
    broken = "--kernels=too-few.hyb"
    assert "expected failure: It lacks a kernel." in outcome(listed, broken, status=0)
    assert "it passes, but is listed" in outcome(listed, status=1)
    assert "no entry point" in outcome(listed.replace("Halyard", "Acme"), broken, status=1)
    assert "no such test" in outcome(listed.replace("Graphs", "Gone"), status=2)
    assert "needs a test and a reason" in outcome(f"Halyard\n{test}\n", status=2)
    assert "none.txt" in host.call(*suite, "--expect=none.txt", status=2).stderr


def test_the_suite_does_not_pass_without_running(host, prefix):
    def complaint(*options, status):
        return host.call(prefix / "bin/halyard-conformance", *options, status=status).stderr

    absent, broken = host.plugin("driverless"), host.plugin("broken")
    assert "no such driver" in complaint("--plugin", absent, "--device=driverless", status=77)
    assert "broken was chosen" in complaint("--plugin", broken, "--device=broken", status=1)
    assert "none.hyb" in complaint("--kernels", "none.hyb", status=2)
    assert "--devise" in complaint("--devise=cpu", status=2)
    assert "needs a value" in complaint("--device", status=2)
