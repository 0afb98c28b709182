"""The public headers bear the macros of windows.h, Xlib and Qt, and their own macros work."""

import os
import re
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "include"

WINDOWS = {
    "min(a, b)": "((a) < (b) ? (a) : (b))",
    "max(a, b)": "((a) > (b) ? (a) : (b))",
    "interface": "struct",
    "small": "char",
    "CONST": "const",
    "VOID": "void",
    **dict.fromkeys(["near", "far", "pascal", "IN", "OUT", "OPTIONAL"], ""),
    **dict.fromkeys(["ERROR", "DELETE", "OPAQUE", "TRANSPARENT"], "0"),
}
XLIB = {
    "Bool": "int",
    "Status": "int",
    **dict.fromkeys(["None", "Always", "Success", "True", "False", "Above", "Below"], "0"),
}
QT = {
    "signals": "public",
    "slots": "",
    "emit": "",
    "foreach(variable, container)": "for (variable : container)",
    "forever": "for (;;)",
}


def compile_with_macros(headers):
    # Standard headers come first, as GCC's would undefine min and max.
    outside = {name for it in headers for name in re.findall(r"#include <.*?>", it.read_text())}
    lines = [
        *sorted(outside),
        *(f"#define {name} {value}" for name, value in (WINDOWS | XLIB | QT).items()),
        *(f'#include "{header}"' for header in headers),
    ]
    folders = [INCLUDE, *os.environ["VULKAN_INCLUDE"].split(":")]
    command = [os.environ["CXX"], "-std=c++2b", "-fsyntax-only", "-Werror", "-xc++", "-"]
    command += [f"-I{folder}" for folder in folders]
    return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)


def test_every_public_header_compiles():
    headers = sorted(file for file in INCLUDE.rglob("*") if file.is_file())
    assert INCLUDE / "halyard/halyard.hpp" in headers
    done = compile_with_macros(headers)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "code",
    [
        "#include <limits>\ninline int most = std::numeric_limits<int>::max();",
        "enum class Cull { None };",
        "struct Desc { int slots; };",
    ],
    ids=["windows", "xlib", "qt"],
)
def test_a_header_that_clashes_does_not(tmp_path, code):
    header = tmp_path / "clashes.hpp"
    header.write_text(code)
    done = compile_with_macros([header])
    assert done.returncode != 0
    assert "clashes.hpp" in done.stderr


@pytest.mark.parametrize("warn", [False, True])
def test_experimental_api_warns_only_on_request(warn):
    code = "#include <halyard/export.h>\nHALYARD_EXPERIMENTAL int novel();\nint used = novel();"
    command = [os.environ["CXX"], "-fsyntax-only", "-Werror", f"-I{INCLUDE}", "-xc++", "-"]
    command += ["-DHALYARD_WARN_EXPERIMENTAL"] * warn
    done = subprocess.run(command, input=code, capture_output=True, text=True)
    assert (done.returncode != 0, "experimental" in done.stderr) == (warn, warn)
