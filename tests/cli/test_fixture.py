"""A bundle of format version 1, which every later release has to load and run.

Never make version1.hyb again: if a test here fails, the reader is at fault. A new format version
gets a fixture of its own.
"""

import hashlib
from pathlib import Path

import pytest

FIXTURE = Path(__file__).resolve().with_name("version1.hyb")


def keys(items, *names):
    return [tuple(item[name] for name in names) for item in items]


@pytest.fixture
def old(work):
    work.shaders["add"] = str(FIXTURE)
    work.dispatch.update(groups=[1], push=[])
    return work


def test_it_is_the_original():
    digest = "60e35e152446c4dbde7a8a76b44c69184a2376775ee6dedd29638f5b1a2070b9"
    assert hashlib.sha256(FIXTURE.read_bytes()).hexdigest() == digest


def test_interfaces_and_variants(work):
    entries = work.inspect(FIXTURE)
    assert keys(entries.values(), "name", "stage") == [
        ("scale", "compute"),
        ("dot_self", "compute"),
        ("count_up", "compute"),
        ("corner", "vertex"),
    ]
    scale = entries["scale"]
    assert keys(scale["bindings"], "names", "kind", "access", "set", "binding", "min_size") == [
        (["x", "X"], "storage_buffer", "read", 1, 2, 0),
        (["spare", "Spare"], "uniform_buffer", "none", 1, 3, 4),
        (["y", "Y"], "storage_buffer", "write", 3, 0, 0),
    ]
    assert scale["push_size"] == 8
    assert keys(scale["push_members"], "name", "type", "offsets") == [("amounts", "int32", [0, 4])]
    assert keys(scale["constants"], "name", "id", "type", "default_bits") == [
        ("", 0, "uint32", 4),
        ("times", 7, "int32", 2),
    ]
    width = [{"constant": 0}]
    longer = [{"constant": 7}, 1, "add"]
    assert scale["group_size"] == [width, 1, 1]
    assert scale["array_lengths"] == [width, longer]
    assert scale["workgroup_memory"] == [{"bytes": 4, "lengths": [width]}]
    assert scale["private_memory"] == [{"bytes": 4, "lengths": [longer]}]
    assert [tuple(each.values()) for each in entries["corner"]["inputs"]] == [
        ("position", 0, "float32", 3, 0),
        ("cell", 2, "uint32", 2, 1),
    ]
    assert keys(scale["variants"], "name", "format", "symbol", "capabilities") == [
        ("scale.acme", "acme-isa", "go", ["acme-tensor"]),
        ("default", "spirv", "main", ["spirv-1.5"]),
    ]
    assert keys(entries["dot_self"]["variants"], "name", "capabilities") == [
        ("native-dot", ["packed-dot", "spirv-1.4"]),
        ("portable-dot", ["spirv-1.4"]),
    ]


def test_kernel_with_constants_and_renumbered_bindings_runs(old):
    old.dispatch.update(entry="scale", bind=["x", None, "y"], push=[[100, 200]])
    old.dispatch["constants"] = {"times": 3}
    assert old.result().tolist() == [112, 209, 106, 203]


@pytest.mark.parametrize("options", [[], ["--disable", "packed-dot"]])
def test_both_variants_and_a_shared_module_run(old, options):
    old.buffers["x"].update(dtype="uint32", data=[0x7F7F7F7F, 0x80808080, 0xFFFFFFFF, 0x01020304])
    old.dispatch["entry"] = "dot_self"
    old.commands.append({"dispatch": "add", "entry": "count_up", "groups": [1], "bind": ["y"]})
    assert old.result(*options).tolist() == [64516, 65536 + 1, 4 + 2, 30 + 3]


def test_inspect_shows_sizes_and_vertex_inputs(work):
    lines = [" ".join(line.split()) for line in work.call("inspect", FIXTURE).stdout.splitlines()]
    assert "array lengths constant 0, add(constant 7, 1)" in lines
    assert "private arrays 4 * add(constant 7, 1) bytes" in lines
    assert "input 2.1 cell: uint32 x 2" in lines


@pytest.mark.parametrize("name", ["scale", "corner"])
def test_its_interfaces_survive_an_interface_file(work, name):
    work.write("all.json", work.call("inspect", FIXTURE, "--json").stdout)
    settings = f"format=acme,interface=all.json,entry={name}"
    work.call("pack", "--payload", "all.json", settings, "-o", "stated.hyb")
    stated, packed = work.inspect("stated.hyb")[name], work.inspect(FIXTURE)[name]
    assert stated | {"variants": []} == packed | {"variants": []}
