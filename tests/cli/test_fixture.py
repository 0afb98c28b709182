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
    digest = "6cf3938bbe6fcc4323ac9105c0d46beb91757188ddbbc065b01b3a83f1dae8e0"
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
    assert scale["group_size"] == [{"scale": 1, "constant_id": 0}, 1, 1]
    assert scale["workgroup_memory"] == [{"scale": 4, "constant_id": 0}]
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
