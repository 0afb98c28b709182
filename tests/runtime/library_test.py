"""What the runtime library is made of. HALYARD_LIBRARY and HALYARD_COMPILER name the two files."""

import os
import re
import subprocess

RUNTIME = os.environ["HALYARD_LIBRARY"]
COMPILER = os.environ["HALYARD_COMPILER"]
SYSTEM = re.compile(r"(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi)|ld-linux[\w-]*)\.so")
SHADER_COMPILER = re.compile(r"glslang|spvtools|spv[A-Z]|shaderc|naga|tint::|halyard::compiler")


def readelf(option, library):
    return subprocess.check_output(["readelf", "--wide", "--demangle", option, library], text=True)


def needed(library):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", readelf("--dynamic", library))


def test_it_needs_only_the_c_and_cpp_libraries():
    assert needed(RUNTIME)
    assert [name for name in needed(RUNTIME) if not SYSTEM.match(name)] == []


def test_it_holds_no_shader_compiler():
    symbols = readelf("--syms", RUNTIME)
    assert "halyard::plan::schedule" in symbols, "hidden symbols are not being looked at"
    assert SHADER_COMPILER.findall(symbols) == []
    assert SHADER_COMPILER.search(readelf("--syms", COMPILER)), "the pattern finds no compiler"


def test_it_is_at_most_a_quarter_of_the_size_of_wgpu_native(tmp_path):
    stripped = tmp_path / "stripped.so"
    subprocess.run(["strip", "-o", stripped, RUNTIME], check=True)
    assert stripped.stat().st_size <= 7_676_000 // 4
