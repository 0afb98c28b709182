"""Shaders and paths as editors, shells and Windows write them."""

import codecs
import json

import numpy as np
import pytest
from conftest import ADD

# A byte-order mark, an encoding and a line end.
FORMS = {
    "utf-8-mark-crlf": (codecs.BOM_UTF8, "utf-8", "\r\n"),
    "utf-16-crlf": (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    "utf-16-be": (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    "cr": (b"", "utf-8", "\r"),
    "cp1252-crlf": (b"", "cp1252", "\r\n"),
}
NOTE = "// Größe, in €\n"

GLSL = ADD.replace("void main", NOTE + '#include "parts\\extra.glsl"\nvoid main').replace(
    "+ amount", "+ amount + EXTRA"
)
INCLUDE = NOTE + "#define EXTRA \\\n  100\n"
WGSL = f"""{NOTE}@group(0) @binding(0) var<storage, read_write> y: array<i32>;
@compute @workgroup_size(1) fn main() {{ y[0] = 1; }}
"""
CPP = NOTE + "#include <halyard/cpu_kernel.h>\nHALYARD_CPU_KERNEL void add() {}\n"
CUDA = NOTE + 'extern "C" __global__ void add(int* x) { *x = 1; }\n'
PTX = ".version 7.0\n// A note\n.target sm_75\n.entry add(.param .u64 x) { ret; }\n"


def save(work, name, text, form):
    mark, encoding, line_end = FORMS[form]
    work.write(name, "").write_bytes(mark + text.replace("\n", line_end).encode(encoding))


def packed(work, *sources):
    work.call("pack", *sources, "--no-cache", "-o", "packed.hyb")
    return (work.folder / "packed.hyb").read_bytes()


def assert_same_bundle(work, name, text, forms, *others):
    work.write(name, text)
    expected = packed(work, *others, name)
    for form in forms:
        save(work, name, text, form)
        assert packed(work, *others, name) == expected, form


@pytest.mark.parametrize("form", FORMS)
def test_a_job_its_glsl_and_an_include(work, form):
    save(work, "add.comp", GLSL, form)
    save(work, "parts/extra.glsl", INCLUDE, form)
    save(work, "job.json", NOTE + json.dumps(work.job, indent=2), form)
    work.call("run", "job.json", "--out", "out")
    assert np.load(work.folder / "out/y.npy").tolist() == [111, 112, 113, 114]


def test_errors_are_on_the_line_that_the_editor_shows(work):
    save(work, "job.json", '{\n"commands": [],\n}', "cr")
    assert "job.json:3:1: " in work.call("run", "job.json", status=2).stderr
    save(work, "add.comp", f"#version 450\n{NOTE}\nfloat x = nope;\n", "cr")
    assert "add.comp:4: 'nope'" in work.refusal()


def test_wgsl(work, naga):
    assert_same_bundle(work, "k.wgsl", WGSL, FORMS.keys() - {"cp1252-crlf"})
    save(work, "k.wgsl", WGSL, "cp1252-crlf")
    message = work.call("pack", "k.wgsl", "-o", "k.hyb", status=2).stderr
    assert "k.wgsl: is in a legacy encoding, and WGSL has to be UTF-8" in message


def test_cpp(work):
    assert_same_bundle(work, "add.cpp", CPP, ["utf-16-crlf", "cr", "cp1252-crlf"], "add.comp")


def test_cuda(work, nvcc):
    assert_same_bundle(work, "add.cu", CUDA, ["utf-16-crlf"], "add.comp")


def test_ptx(work):
    assert_same_bundle(work, "add.ptx", PTX, FORMS, "add.comp")
    expected = packed(work, "add.comp", "add.ptx")
    work.write("add.ptx", PTX + "\0")
    assert packed(work, "add.comp", "add.ptx") == expected


def test_an_include_that_the_cpp_compiler_cannot_read_is_named(work):
    work.write("add.cpp", '#include "extra.h"\nstatic_assert(EXTRA == 100);\n' + CPP)
    save(work, "extra.h", INCLUDE, "utf-8-mark-crlf")
    packed(work, "add.comp", "add.cpp")
    save(work, "extra.h", INCLUDE, "utf-16-crlf")
    message = work.call("pack", "add.comp", "add.cpp", "-o", "k.hyb", status=2).stderr
    assert "add.cpp: extra.h is UTF-16" in message


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-32", "is UTF-32"), ("utf-16-le", "has a zero byte, so it is not text, or is UTF-16")],
)
def test_a_shader_that_cannot_be_decoded_is_named(work, encoding, cause):
    (work.folder / "add.comp").write_bytes(ADD.encode(encoding))
    assert f"add.comp: {cause}" in work.refusal()


def test_characters_that_only_look_right_are_explained(work):
    work.buffers["caf\u00e9"] = work.buffers.pop("x")
    work.dispatch["bind"] = ["cafe\u0301", "y"]
    assert "One has an accent as a character of its own" in work.refusal()
    work.shader("add", ADD.replace("void main", "void\u00a0main"))
    assert "no-break spaces" in work.refusal()


def test_paths_with_spaces_accents_dashes_and_backslashes(work):
    home = "-mes données"
    work.write(f"{home}/sh aders/-déjà vu.comp", ADD)
    np.save(work.folder / home / "sh aders/-é.npy", np.full(4, 100, np.int32))
    work.shaders["add"] = "sh aders\\-déjà vu.comp"
    work.buffers["y"] = {"file": ".\\sh aders\\-é.npy", "role": "output"}
    work.write(f"{home}/-tâche.json", json.dumps(work.job))
    work.call("run", "--out=-é out", "--", f"{home}/-tâche.json")
    assert np.load(work.folder / "-é out/y.npy").tolist() == [111, 112, 113, 114]

    work.call("pack", "--output=-é.hyb", "--", f"{home}/sh aders/-déjà vu.comp")
    assert work.inspect("./-é.hyb").keys() == {"-déjà vu"}
    assert "put -- before it" in work.call("run", f"{home}/-tâche.json", status=2).stderr


def test_a_backslash_that_json_takes_for_an_escape_is_explained(work):
    job = rb'{"buffers": {"x": {"file": "data\new.npy"}}, "commands": []}'
    message = work.refusal(contents=job)
    assert r'buffers.x.file: the path "data\new.npy" has a control character' in message
    assert r"write paths with / or \\" in message
